import { useEffect, useRef, useState } from 'react'
import type { ConversationView } from '../../shared/api/chat'
import { fail, messageOf } from '../../shared/protocol/base/result'
import { Banner } from '../components/Banner'
import { ConfirmDialog } from '../components/Dialog'
import { Icon } from '../components/Icon'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { ArgumentForm } from './ArgumentForm'
import { editUnsent, useUnsent } from './unsent'
import { MessageBox } from './MessageBox'

type Outgoing = { text: string; to: string | null }

export function Composer({ view }: { view: ConversationView }) {
  const { id, audience } = view
  const { text, form } = useUnsent(id)
  const field = useRef<HTMLTextAreaElement>(null)
  const [error, setError] = useState<string | null>(null)
  const [unconfirmed, setUnconfirmed] = useState<Outgoing | null>(null)
  // The command is looked up on each render, so that a form follows a manifest that changes while it is open.
  const bot = view.bots.find(({ pubkey }) => pubkey === form?.bot)
  const command = bot?.commands.find(({ name }) => name === form?.command)

  const hadForm = useRef(false)
  useEffect(() => {
    if (hadForm.current && !command) field.current?.focus()
    hadForm.current = command !== undefined
  }, [command])

  function startCommand(): void {
    if (text === '') editUnsent(id, { text: '/' })
    field.current?.focus()
  }
  useShortcuts('Conversation', [
    { key: '/', label: 'Pick a command', pace: 'instant', run: startCommand },
    { key: 'm', label: 'Write a message', pace: 'instant', run: () => field.current?.focus() },
  ])

  /** The field is cleared first, so that a second Enter has nothing to send. It comes back if storing fails. */
  async function send(outgoing: Outgoing): Promise<void> {
    setUnconfirmed(null)
    editUnsent(id, command ? { form: null } : { text: '', form: null })
    const result = await bridge.sendMessage({ id, ...outgoing }).catch((cause: unknown) => fail(messageOf(cause)))
    setError(result.ok ? null : result.error)
    if (!result.ok) editUnsent(id, { text, form })
  }
  const request = (outgoing: Outgoing): void =>
    audience && !view.hasSent ? setUnconfirmed(outgoing) : void send(outgoing)

  return (
    <div className="chat-composer">
      {error && (
        <Banner tone="danger" role="alert" title="Not sent.">
          {error}
        </Banner>
      )}
      {form && !command && <Banner role="status">The bot no longer offers /{form.command}.</Banner>}
      {form && bot && command ? (
        <ArgumentForm
          key={form.serial}
          {...{ view, form, bot, command }}
          onSend={(text) => request({ text, to: bot.pubkey })}
        />
      ) : (
        <MessageBox {...{ view, field }} onSend={(text, to) => request({ text, to })} />
      )}
      {audience && (
        <p className="chat-audience small">
          <Icon name="warning" /> Not encrypted. {audience}
        </p>
      )}
      {unconfirmed && (
        <ConfirmDialog
          title="Send where others can read?"
          confirmLabel="Send"
          onClose={() => setUnconfirmed(null)}
          onConfirm={() => void send(unconfirmed)}
        >
          <p>{audience} That goes for the reply too, so keep secrets to a private conversation.</p>
          <p className="chat-text chat-quote">
            <AgentText text={unconfirmed.text} />
          </p>
          <p className="muted">You are asked once for each channel.</p>
        </ConfirmDialog>
      )}
    </div>
  )
}
