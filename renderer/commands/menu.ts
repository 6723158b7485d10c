import type { Command } from '../../shared/protocol/commands'
import type { BotView, RecentCommand } from '../../shared/api/chat'

export type Entry = { key: string; bot: BotView; command: Command }
/** The section without a bot holds the recent commands. */
export type Section = { bot: BotView | null; entries: Entry[] }

/** The menu is open while the text is a slash and the start of a word. */
export const queryOf = (text: string): string | null => /^\s*\/(\S*)$/.exec(text)?.[1]?.toLowerCase() ?? null

/** More would slow each keystroke, and typing narrows the list anyway. */
export const MOST_ENTRIES = 100
const NO_MATCH = 3

function rank({ name }: Command, query: string): number {
  if (name === query) return 0
  if (name.startsWith(query)) return 1
  return name.includes(query) ? 2 : NO_MATCH
}

/** Recent commands, then a section for each bot in manifest order, with the closest match at the very top. */
export function menuSections(bots: BotView[], recents: RecentCommand[], query: string): Section[] {
  const matches = (section: string, entries: Omit<Entry, 'key'>[]): Entry[] =>
    entries
      .filter(({ command }) => rank(command, query) < NO_MATCH)
      .sort((a, b) => rank(a.command, query) - rank(b.command, query))
      .map((entry) => ({ ...entry, key: `${section}-${entry.bot.pubkey}-${entry.command.name}` }))
  const entriesOf = (bot: BotView): Omit<Entry, 'key'>[] => bot.commands.map((command) => ({ bot, command }))
  const recent = recents.flatMap((used) =>
    bots
      .flatMap((bot) => (bot.pubkey === used.bot ? entriesOf(bot) : []))
      .filter(({ command }) => command.name === used.command),
  )
  const sections = [
    { bot: null, entries: query === '' ? matches('recent', recent) : [] },
    ...bots.map((bot) => ({ bot, entries: matches('bot', entriesOf(bot)) })),
  ]
  const closestFirst = sections
    .flatMap(({ entries }) => entries)
    .sort((a, b) => rank(a.command, query) - rank(b.command, query))
  const shown = new Set(closestFirst.slice(0, MOST_ENTRIES))
  return sections
    .map(({ bot, entries }) => ({ bot, entries: entries.filter((entry) => shown.has(entry)) }))
    .filter(({ entries }) => entries.length > 0)
    .sort((a, b) => rank(a.entries[0]!.command, query) - rank(b.entries[0]!.command, query))
}
