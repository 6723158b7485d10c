import type { QueueRow } from '../../shared/api/inbox'
import { searchFor } from '../components/search'
import { channelLabel } from '../review/wording'
import { badgesOf, summaryOf } from './wording'

/** An empty string lets everything through. `risk` is a kind of risk, `any` or `none`. */
export type Filters = { search: string; sender: string; channel: string; action: string; risk: string }

export const NO_FILTERS: Filters = { search: '', sender: '', channel: '', action: '', risk: '' }

export const isFiltering = (filters: Filters): boolean => Object.values(filters).some((value) => value.trim() !== '')

const searchedText = (row: QueueRow): string =>
  [
    row.name,
    row.sender.name,
    channelLabel(row.channel),
    summaryOf(row),
    ...badgesOf(row).map(({ label }) => label),
  ].join(' ')

function hasRisk({ risks }: QueueRow, wanted: string): boolean {
  if (wanted === 'none') return risks.length === 0
  return risks.some((risk) => wanted === 'any' || risk === wanted)
}

/** The function that it gives remembers each row's answer, so a new arrival costs one search and not thousands. */
export function filterFor(filters: Filters): (rows: QueueRow[]) => QueueRow[] {
  if (!isFiltering(filters)) return (rows) => rows
  const { sender, channel, action, risk } = filters
  const matches = searchFor(filters.search)
  const answers = new WeakMap<QueueRow, boolean>()
  const passes = (row: QueueRow): boolean =>
    (!sender || row.sender.pubkey === sender) &&
    (!channel || row.channel.id === channel) &&
    (!action || row.action === action) &&
    (!risk || hasRisk(row, risk)) &&
    matches(() => searchedText(row), row.sender.pubkey)
  return (rows) =>
    rows.filter((row) => {
      if (!answers.has(row)) answers.set(row, passes(row))
      return answers.get(row)
    })
}
