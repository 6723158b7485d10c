import { useState, type KeyboardEvent, type RefObject } from 'react'
import { formatInvocation, trimWhiteSpace } from '../../shared/protocol/commands'
import type { ConversationView } from '../../shared/api/chat'
import { shortNpub } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Select, TextArea } from '../components/fields'
import { AgentText } from '../components/text/AgentText'
import { CommandMenu, Signature } from './CommandMenu'
import { editDraft, openForm, useDraft } from './drafts'
import { closestEntry, menuSections, queryOf, type Entry } from './menu'
import { readTyped, type Reading } from './typed'
import { useHighlight } from './useHighlight'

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
  const { text, to } = useDraft(view.id)
  const [closedAt, setClosedAt] = useState<string | null>(null)
  const [stoppedAt, setStoppedAt] = useState<string | null>(null)
  if (closedAt !== null && closedAt !== text) setClosedAt(null)
  const query = text === closedAt ? null : queryOf(text)
  const sections = query === null ? [] : menuSections(view.bots, view.recents, query)
  const entries = sections.flatMap((section) => section.entries)
  const highlight = useHighlight(entries, text, closestEntry(entries, query ?? ''))

  const message = trimWhiteSpace(text)
  const readings = readTyped(to ? view.bots.filter(({ pubkey }) => pubkey === to) : view.bots, message)
  const reading = readings.find(({ problem }) => !problem) ?? readings[0]
  // A name that two bots share goes out untagged, and either may answer.
  const sendAsTyped = (): void => onSend(message, to || (readings.length === 1 ? readings[0]!.bot.pubkey : null))

  function write(next: string): void {
    editDraft(view.id, { text: next })
    field.current?.focus()
  }

  function submit(): void {
    if (reading?.problem) setStoppedAt(text)
    else if (message !== '' && message !== '/') sendAsTyped()
  }

  /** A command without arguments goes at once, unless it is only our guess at a half-typed word. */
  function pick({ bot, command }: Entry, isDeliberate = true): void {
    if (command.args.length === 0 && isDeliberate) return onSend(formatInvocation(command, []), bot.pubkey)
    editDraft(view.id, { text: '' })
    openForm(view.id, bot.pubkey, command)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.shiftKey || highlight.move(event)) return
    const { active, wasMoved } = highlight
    const isOnlyExactMatch = entries.filter(({ command }) => command.name === query).length === 1
    if (event.key === 'Escape' && query !== null) setClosedAt(text)
    else if (event.key === 'Tab' && active) pick(active, false)
    else if (event.key !== 'Enter') return
    else if (!event.repeat && active) pick(active, wasMoved || isOnlyExactMatch)
    else if (!event.repeat) submit()
    event.preventDefault()
  }

  return (
    <>
      {query !== null && <CommandMenu {...{ view, sections, highlight }} onPick={pick} />}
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
      <div className="chat-box">
        <Button aria-label="Show commands" title="Show commands" disabled={message !== ''} onClick={() => write('/')}>
          /
        </Button>
        <TextArea
          ref={field}
          label="Message"
          isLabelHidden
          rows={1}
          placeholder="Write a message, or / for commands"
          value={text}
          onChange={write}
          onKeyDown={onKeyDown}
          {...highlight.fieldProps}
        />
        {view.agents.length > 0 && (
          <Select label="Mention" isLabelHidden value={to} onChange={(next) => editDraft(view.id, { to: next })}>
            <option value="">Mention nobody</option>
            {view.agents.map(({ name, pubkey }) => (
              <option key={pubkey} value={pubkey}>
                {spellOut(`@${name ?? ''} ${shortNpub(pubkey)}`)}
              </option>
            ))}
          </Select>
        )}
        <Button variant="primary" onClick={submit}>
          Send
        </Button>
      </div>
    </>
  )
}
