import { SquareSlash } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type RefObject } from 'react'
import { Autocomplete } from 'react-aria-components/Autocomplete'
import { TextArea } from 'react-aria-components/TextArea'
import { TextField } from 'react-aria-components/TextField'
import { formatInvocation, trimWhiteSpace } from '../../shared/protocol/commands'
import type { ConversationView } from '../../shared/api/chat'
import { shortNpub } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { leaveOnEscape } from '../components/fields'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { CommandMenu, Signature } from './CommandMenu'
import { editUnsent, openForm, useUnsent } from './unsent'
import { menuSections, queryOf, type Entry } from './menu'
import { nameOf } from './Name'
import { readTyped, type Reading } from './typed'

/** The command's signature while it is typed by hand, with the choices of the argument that comes next. */
function Hint({ reading, text, onChange }: { reading: Reading; text: string; onChange(text: string): void }) {
  const { command, values } = reading
  const isGreedy = command.args.at(-1)?.type === 'string'
  const typing = /\s$/.test(text) ? values.length : values.length - 1
  const at = isGreedy ? Math.min(typing, command.args.length - 1) : typing
  const argument = command.args[at]
  return (
    <div className="cluster small">
      <Signature command={command} at={at} />
      <span className="muted">
        <AgentText text={argument?.description ?? ''} />
      </span>
      {[...new Set(argument?.choices)].map((choice) => (
        <Button
          key={choice}
          size="small"
          onClick={() => onChange(`${formatInvocation(command, [...values.slice(0, at), choice])} `)}
        >
          <AgentText text={choice} />
        </Button>
      ))}
    </div>
  )
}

type Props = {
  view: ConversationView
  field: RefObject<HTMLTextAreaElement | null>
  onSend(text: string, to: string | null): void
}

export function MessageBox({ view, field, onSend }: Props) {
  const { text, to } = useUnsent(view.id)
  const [closedAt, setClosedAt] = useState<string | null>(null)
  const [stoppedAt, setStoppedAt] = useState<string | null>(null)
  const [movedAt, setMovedAt] = useState<string | null>(null)
  const box = useRef<HTMLDivElement>(null)
  if (movedAt !== null && movedAt !== text) setMovedAt(null)
  if (closedAt !== null && closedAt !== text) setClosedAt(null)
  const query = text === closedAt ? null : queryOf(text)
  const sections = query === null ? [] : menuSections(view.bots, view.recents, query)
  const entries = sections.flatMap((section) => section.entries)

  const message = trimWhiteSpace(text)
  const readings = readTyped(to ? view.bots.filter(({ pubkey }) => pubkey === to) : view.bots, message)
  const reading = readings.find(({ problem }) => !problem) ?? readings[0]
  // A name that two bots share goes out untagged, and either may answer.
  const sendAsTyped = (): void => onSend(message, to || (readings.length === 1 ? readings[0]!.bot.pubkey : null))

  function write(next: string): void {
    editUnsent(view.id, { text: next })
    field.current?.focus()
  }

  function submit(): void {
    if (reading?.problem) setStoppedAt(text)
    else if (message !== '' && message !== '/') sendAsTyped()
  }

  /** A command without arguments goes at once, unless it is only our guess at a half-typed word. */
  function pick({ bot, command }: Entry, isDeliberate = true): void {
    if (command.args.length === 0 && isDeliberate) return onSend(formatInvocation(command, []), bot.pubkey)
    editUnsent(view.id, { text: '' })
    openForm(view.id, bot.pubkey, command)
  }

  /** It runs before `Autocomplete`, which would take the arrow keys from the text even while no menu is open. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    if (entries.length > 0 && ['ArrowUp', 'ArrowDown'].includes(event.key)) return setMovedAt(text)
    event.stopPropagation()
    if (event.shiftKey) return
    const focusedKey = box.current?.querySelector<HTMLElement>('[role=option][data-focused]')?.dataset.key
    const active = entries.find(({ key }) => key === focusedKey) ?? entries[0]
    const isOnlyExactMatch = entries.filter(({ command }) => command.name === query).length === 1
    if (event.key === 'Escape' && query !== null) setClosedAt(text)
    else if (event.key === 'Tab' && active) pick(active, false)
    else if (event.key !== 'Enter') return leaveOnEscape(event)
    else if (!event.repeat && active)
      pick(active, movedAt === text || (isOnlyExactMatch && active.command.name === query))
    else if (!event.repeat) submit()
    event.preventDefault()
  }

  const mentions = view.agents.map((agent) => ({
    value: agent.pubkey,
    label: spellOut(`@${nameOf(agent)}`),
    description: shortNpub(agent.pubkey),
  }))

  return (
    <>
      {query === null && reading && <Hint {...{ reading, text }} onChange={write} />}
      {stoppedAt === text && reading?.problem && (
        <Banner
          tone="danger"
          role="alert"
          title="Not sent."
          actions={
            <Button size="small" onClick={sendAsTyped}>
              Send as typed
            </Button>
          }
        >
          <span className="chat-text">
            <AgentText text={reading.problem} />
          </span>
        </Banner>
      )}
      <div ref={box} className="chat-box">
        <Button
          icon={SquareSlash}
          aria-label="Show commands"
          title="Show commands"
          disabled={message !== ''}
          onClick={() => write('/')}
        />
        <Autocomplete inputValue={text} onInputChange={write}>
          {query !== null && <CommandMenu key={query} {...{ view, sections }} onPick={pick} />}
          <TextField className="field" aria-label="Message">
            <TextArea
              ref={field}
              className="input"
              dir="auto"
              placeholder="Write a message, or / for commands"
              onKeyDownCapture={onKeyDown}
            />
          </TextField>
        </Autocomplete>
        {mentions.length > 0 && (
          <Select
            label="Mention"
            isLabelHidden
            options={[{ value: '', label: 'Mention nobody' }, ...mentions]}
            value={to}
            onChange={(next) => editUnsent(view.id, { to: next })}
          />
        )}
        <Button variant="primary" onClick={submit}>
          Send
        </Button>
      </div>
    </>
  )
}
