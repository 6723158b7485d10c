import { argumentUsage, type Command } from '../../shared/protocol/commands'
import type { ConversationView } from '../../shared/api/chat'
import { counted } from '../../shared/protocol/base/text'
import { AgentText } from '../components/text/AgentText'
import { MOST_ENTRIES, type Entry, type Section } from './menu'
import { Name, nameOf } from './Name'
import type { Highlight } from './useHighlight'

export function Signature({ command, at }: { command: Command; at?: number }) {
  return (
    <code className="chat-signature">
      <strong>/{command.name}</strong>
      {command.args.map((argument, index) => (
        <span key={argument.name} data-current={index === at || undefined}>
          {` ${argumentUsage(argument)}`}
        </span>
      ))}
    </code>
  )
}

function footnote({ bots, isRefreshing }: ConversationView, matches: number): string {
  if (isRefreshing) return 'Looking for commands…'
  if (bots.every(({ commands }) => commands.length === 0))
    return "No commands are published here. Buzz's relay does not store them: add an indexer that the bot uses, or type the command by hand."
  if (matches === MOST_ENTRIES) return `The closest ${MOST_ENTRIES} are shown. Type more of the name.`
  if (matches === 0) return 'No command matches. Enter sends this as a message.'
  const hidden = bots.flatMap((bot) => bot.hidden).length
  const keys = '↑↓ move · Enter or Tab picks · Esc closes'
  return hidden > 0 ? `${keys} · ${counted(hidden, 'command')} for a newer Countersign not shown` : keys
}

type Props = { view: ConversationView; sections: Section[]; highlight: Highlight<Entry>; onPick(entry: Entry): void }

export function CommandMenu({ view, sections, highlight, onPick }: Props) {
  return (
    <div className="chat-popup">
      {sections.length > 0 && (
        <div id={highlight.listId} role="listbox" aria-label="Commands" className="chat-options">
          {sections.map(({ bot, entries }) => (
            <div key={bot?.pubkey ?? 'recent'} role="group" aria-label={bot ? nameOf(bot) : 'Recent'}>
              <div className="chat-section" aria-hidden>
                {bot ? <Name person={bot} /> : 'Recent'}
              </div>
              {entries.map((entry) => (
                <div key={entry.key} {...highlight.optionProps(entry, onPick)}>
                  <Signature command={entry.command} />
                  <span className="muted small">
                    {!bot && view.bots.length > 1 && <AgentText text={`${nameOf(entry.bot)} · `} />}
                    <AgentText text={entry.command.description} />
                  </span>
                </div>
              ))}
            </div>
          ))}
        </div>
      )}
      <p className="chat-footnote muted small" role="status">
        {footnote(view, sections.flatMap(({ entries }) => entries).length)}
      </p>
    </div>
  )
}
