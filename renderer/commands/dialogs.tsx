import { useId, useState, type FormEvent, type ReactNode } from 'react'
import type { ChatOverview } from '../../shared/api/chat'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { ComboBox } from '../components/ComboBox'
import { Dialog } from '../components/Dialog'
import { TextArea, TextField } from '../components/fields'
import { RadioGroup } from '../components/RadioGroup'
import { Select } from '../components/Select'
import { bridge } from '../state/bridge'
import { useTopic } from '../state/topics'

type FormDialogProps<Value> = {
  title: string
  action: string
  submit(): Promise<Result<Value>>
  onDone(value: Value): void
  onClose(): void
  children: ReactNode
}

function FormDialog<Value>({ title, action, submit, onDone, onClose, children }: FormDialogProps<Value>) {
  const id = useId()
  const [error, setError] = useState<string | null>(null)
  async function onSubmit(event: FormEvent): Promise<void> {
    event.preventDefault()
    const result = await submit().catch((cause: unknown) => fail(messageOf(cause)))
    if (result.ok) onDone(result.value)
    else setError(result.error)
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary">
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...{ title, actions, onClose }}>
      <form id={id} className="stack" onSubmit={onSubmit}>
        {children}
        {error && (
          <Banner tone="danger" role="alert">
            {error}
          </Banner>
        )}
      </form>
    </Dialog>
  )
}

type NewProps = { overview: ChatOverview; isChannel: boolean; onDone(id: string): void; onClose(): void }

export function NewConversationDialog({ overview, isChannel: startsAsChannel, ...ends }: NewProps) {
  const [isChannel, setChannel] = useState(startsAsChannel)
  const [publicKey, setPublicKey] = useState('')
  const [botRelay, setBotRelay] = useState('')
  const [channel, setChannelId] = useState('')
  const [relay, setRelay] = useState(overview.relays[0] ?? '')
  const inDrafts = new Map(useTopic('queue')?.rows.map(({ channel }) => [channel.id, channel.name]))
  const suggestions = [...inDrafts].map(([id, name]) => ({ value: id, label: spellOut(name ?? id) }))
  const submit = (): Promise<Result<string>> =>
    isChannel ? bridge.addChannel({ channel, relay }) : bridge.addBot({ publicKey, relay: botRelay })

  return (
    <FormDialog title="New conversation" action="Open" submit={submit} {...ends}>
      <RadioGroup
        label="Kind"
        isLabelHidden
        value={isChannel ? 'channel' : 'bot'}
        onChange={(kind) => setChannel(kind === 'channel')}
        options={[
          { value: 'bot', label: 'With a bot', description: 'End-to-end encrypted.' },
          {
            value: 'channel',
            label: 'In a channel',
            description: 'Others can read it. Buzz’s own agents listen only here.',
          },
        ]}
      />
      <div className="stack" hidden={isChannel}>
        <TextField
          label="Public key"
          placeholder="npub1…"
          autoFocus={!startsAsChannel}
          value={publicKey}
          onChange={setPublicKey}
        />
        <TextField
          label="Bot's relay (optional)"
          placeholder="wss://relay.example.com"
          description="Needed only if the bot uses none of your relays."
          value={botRelay}
          onChange={setBotRelay}
        />
      </div>
      <div className="stack" hidden={!isChannel}>
        <ComboBox
          label="Channel id"
          description="On Buzz, the channel’s UUID. On the built-in relay, any id that the bot also uses."
          allowsCustomValue
          options={suggestions}
          autoFocus={startsAsChannel}
          value={channel}
          onChange={setChannelId}
        />
        <Select
          label="Relay"
          options={overview.relays.map((url) => ({ value: url, label: url }))}
          value={relay}
          onChange={setRelay}
        />
      </div>
    </FormDialog>
  )
}

export const LOOKUP_TITLE = 'Where to look bots up'

export function IndexersDialog({ overview, onClose }: { overview: ChatOverview; onClose(): void }) {
  const [text, setText] = useState(overview.indexers.join('\n'))
  const submit = (): Promise<Result<null>> => bridge.setIndexers({ urls: text.split(/[\s,]+/).filter(Boolean) })
  return (
    <FormDialog title={LOOKUP_TITLE} action="Save" submit={submit} onDone={onClose} onClose={onClose}>
      <p>
        Countersign looks for a bot’s commands on your own relays. Some, such as Buzz’s, do not store them, so you can
        name public relays to ask as well. Each sees your network address and which bots you look up.
      </p>
      <TextArea
        label="Other relays to ask"
        description="One on each line."
        placeholder="wss://relay.example.com"
        rows={3}
        autoFocus
        value={text}
        onChange={setText}
      />
    </FormDialog>
  )
}
