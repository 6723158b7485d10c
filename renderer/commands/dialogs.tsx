import { useId, useState, type FormEvent, type ReactNode } from 'react'
import type { ChatOverview } from '../../shared/api/chat'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Dialog } from '../components/Dialog'
import { Radio, Select, TextArea, TextField } from '../components/fields'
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
  const listId = useId()
  const inDrafts = new Map(useTopic('queue')?.rows.map(({ channel }) => [channel.id, channel.name]))
  const submit = (): Promise<Result<string>> =>
    isChannel ? bridge.addChannel({ channel, relay }) : bridge.addBot({ publicKey, relay: botRelay })

  return (
    <FormDialog title="New conversation" action="Open" submit={submit} {...ends}>
      <div role="radiogroup" aria-label="Kind" className="stack">
        <Radio
          name="kind"
          label="With a bot"
          description="End-to-end encrypted."
          checked={!isChannel}
          onChange={() => setChannel(false)}
        />
        <Radio
          name="kind"
          label="In a channel"
          description="Others can read it. Buzz's own agents listen only here."
          checked={isChannel}
          onChange={() => setChannel(true)}
        />
      </div>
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
          description="Needed only if the bot is on none of your relays or indexers."
          value={botRelay}
          onChange={setBotRelay}
        />
      </div>
      <div className="stack" hidden={!isChannel}>
        <TextField
          label="Channel id"
          description="On Buzz, the channel's UUID. On the built-in relay, any id that the bot also uses."
          list={listId}
          autoFocus={startsAsChannel}
          value={channel}
          onChange={setChannelId}
        />
        <datalist id={listId}>
          {[...inDrafts].slice(0, 50).map(([id, name]) => (
            <option key={id} value={id} label={name ? spellOut(name) : undefined} />
          ))}
        </datalist>
        <Select label="Relay" value={relay} onChange={setRelay}>
          {overview.relays.map((url) => (
            <option key={url}>{url}</option>
          ))}
        </Select>
      </div>
    </FormDialog>
  )
}

export function IndexersDialog({ overview, onClose }: { overview: ChatOverview; onClose(): void }) {
  const [text, setText] = useState(overview.indexers.join('\n'))
  const submit = (): Promise<Result<null>> => bridge.setIndexers({ urls: text.split(/[\s,]+/).filter(Boolean) })
  return (
    <FormDialog title="Indexers" action="Save" submit={submit} onDone={onClose} onClose={onClose}>
      <p>
        An indexer is a public relay that keeps bots' command lists, which Buzz's relay does not. It sees your network
        address and which bots you look up, so none is used until you name one.
      </p>
      <TextArea
        label="Indexer addresses"
        description="One on each line."
        placeholder="wss://indexer.example.com"
        rows={3}
        autoFocus
        value={text}
        onChange={setText}
      />
    </FormDialog>
  )
}
