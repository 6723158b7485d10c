import type { ReactNode } from 'react'
import { Header } from 'react-aria-components/Header'
import { ListBox, ListBoxItem, ListBoxSection } from 'react-aria-components/ListBox'
import { argumentUsage, type Command } from '../../shared/protocol/commands'
import type { ConversationView } from '../../shared/api/chat'
import { counted } from '../../shared/protocol/base/text'
import { KeyLegend } from '../components/Key'
import { AgentText } from '../components/text/AgentText'
import { MOST_ENTRIES, type Entry, type Section } from './menu'
import { Name, nameOf } from './Name'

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

function footnote({ bots, isRefreshing }: ConversationView, matches: number): ReactNode {
  if (isRefreshing) return 'Looking for commands…'
  if (bots.every(({ commands }) => commands.length === 0))
    return 'No commands were found. Some relays do not store them: add one that the bot uses under “Where to look bots up”, or type the command by hand.'
  if (matches === MOST_ENTRIES) return `The closest ${MOST_ENTRIES} are shown. Type more of the name.`
  if (matches === 0) return 'No command matches. Enter sends this as a message.'
  const hidden = bots.flatMap((bot) => bot.hidden).length
  return (
    <>
      <KeyLegend meanings={{ 'ArrowUp+ArrowDown': 'move', Enter: 'pick', Escape: 'close' }} />
      {hidden > 0 && `${counted(hidden, 'command')} for a newer Countersign not shown`}
    </>
  )
}

type Props = { view: ConversationView; sections: Section[]; onPick(entry: Entry): void }

/** It belongs inside the message field's `Autocomplete`, which moves through it while the field keeps the focus. */
export function CommandMenu({ view, sections, onPick }: Props) {
  return (
    <div className="chat-popup">
      {sections.length > 0 && (
        // What scrolls must take the focus, and a list that can take it would take it from the field.
        <div className="chat-options" tabIndex={0}>
          <ListBox className="options" aria-label="Commands" autoFocus="first">
            {sections.map(({ bot, entries }) => (
              <ListBoxSection key={bot?.pubkey ?? 'recent'} id={bot?.pubkey ?? 'recent'}>
                <Header className="options-header">{bot ? <Name person={bot} /> : 'Recent'}</Header>
                {entries.map((entry) => (
                  <ListBoxItem
                    key={entry.key}
                    id={entry.key}
                    className="option"
                    textValue={entry.command.name}
                    onAction={() => onPick(entry)}
                  >
                    <span className="option-text">
                      <Signature command={entry.command} />
                      <span className="muted small">
                        {!bot && view.bots.length > 1 && <AgentText text={`${nameOf(entry.bot)} · `} />}
                        <AgentText text={entry.command.description} />
                      </span>
                    </span>
                  </ListBoxItem>
                ))}
              </ListBoxSection>
            ))}
          </ListBox>
        </div>
      )}
      <p className="options-foot" role="status">
        {footnote(view, sections.flatMap(({ entries }) => entries).length)}
      </p>
    </div>
  )
}
