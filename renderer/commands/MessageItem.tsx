import { parseErrorText, type CommandError } from '../../shared/protocol/commands'
import type { ConversationView, MessageView } from '../../shared/api/chat'
import type { Person } from '../../shared/api/inbox'
import { parsePublicKey } from '../../shared/protocol/events/keys'
import { Avatar } from '../components/Avatar'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { bridge } from '../state/bridge'
import { openForm } from './unsent'
import { MessageText } from './MessageText'
import { Name, nameOf } from './Name'
import { readTyped, type Reading } from './typed'

const readAs = (view: ConversationView, { text }: MessageView, bot: string | null): Reading | undefined =>
  readTyped(bot ? view.bots.filter(({ pubkey }) => pubkey === bot) : view.bots, text)[0]

function Value({ text, people }: { text: string; people: Person[] }) {
  const key = people.length > 0 ? parsePublicKey(text) : undefined
  const person = key?.ok && people.find(({ pubkey, name }) => pubkey === key.value && name !== null)
  return person ? <Name person={person} /> : <AgentText text={text} />
}

type InvocationProps = { view: ConversationView; message: MessageView; reading: Reading; blamed?: string }

/** Text that the manifest does not wholly account for is shown as it was sent. */
function Invocation({ view, message, reading, blamed }: InvocationProps) {
  const { bot, command, values, problem } = reading
  if (problem && !blamed) return <MessageText text={message.text} isFormatted={false} />
  return (
    <div className="cluster chat-invocation">
      <Button
        size="small"
        title="Use this command again"
        onClick={() => openForm(view.id, bot.pubkey, command, values)}
      >
        <code>/{command.name}</code>
      </Button>
      {command.args.map(
        ({ name, type }, index) =>
          (index < values.length || name === blamed) && (
            <span key={name} className="chat-text" data-blamed={name === blamed || undefined}>
              <span className="muted">{name}: </span>
              <Value text={values[index] ?? '(missing)'} people={type === 'user' ? view.people : []} />
            </span>
          ),
      )}
      {message.bot && view.address.kind === 'channel' && (
        <span className="muted">
          to <AgentText text={nameOf(bot)} />
        </span>
      )}
    </div>
  )
}

function Refusal({ view, error, reading }: { view: ConversationView; error: CommandError; reading?: Reading }) {
  const fix = reading?.command.name === error.command && (
    <Button
      size="small"
      onClick={() => openForm(view.id, reading.bot.pubkey, reading.command, reading.values, [error])}
    >
      Fix {error.argument}
    </Button>
  )
  return (
    <Banner tone="danger" title={`${error.argument}:`} actions={fix}>
      <AgentText text={error.reason} />
      <br />
      <code>usage: {error.usage}</code>
    </Banner>
  )
}

type Props = { view: ConversationView; message: MessageView; parent?: MessageView; replies?: MessageView[] }

export function MessageItem({ view, message, parent, replies = [] }: Props) {
  const { id: messageId, author, isOwn, state, text } = message
  const reading = readAs(view, message, message.bot)
  const error = parseErrorText(text)
  const objections = replies.filter(
    (reply) => reply.parent === messageId && reply.author.pubkey === reading?.bot.pubkey,
  )
  const blamed = objections.map((reply) => parseErrorText(reply.text)?.argument).find(Boolean)
  return (
    <div className="chat-message">
      <Avatar name={isOwn ? 'You' : author.name} pubkey={author.pubkey} size={parent && 'small'} />
      <div>
        <p>
          <strong>{isOwn ? 'You' : <Name person={author} />}</strong>
          <span className="muted small">
            {' · '}
            <RelativeTime at={message.at} />
            {state === 'sending' && ' · Sending…'}
            {state === 'sent' && ' · Sent'}
          </span>
        </p>
        {reading && <Invocation {...{ view, message, reading, blamed }} />}
        {error && <Refusal {...{ view, error }} reading={parent && readAs(view, parent, author.pubkey)} />}
        {!reading && !error && <MessageText text={text} isFormatted={!isOwn} />}
        {state === 'failed' && (
          <Banner
            tone="danger"
            title="Not sent."
            actions={
              <>
                <Button size="small" onClick={() => void bridge.retryMessage({ messageId })}>
                  Retry
                </Button>
                <Button size="small" onClick={() => void bridge.discardMessage({ messageId })}>
                  Discard
                </Button>
              </>
            }
          >
            <AgentText text={message.problem ?? ''} />
          </Banner>
        )}
      </div>
    </div>
  )
}
