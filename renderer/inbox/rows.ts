import type { QueueRow } from '../../shared/api/inbox'

export const idOf = (row: QueueRow): string => row.id

/** The row of a draft, or of the newer revision that it is stacked under; -1 without one. */
export const indexOfDraft = (rows: QueueRow[], id: string | null): number =>
  id === null ? -1 : rows.findIndex((row) => row.id === id || row.older.includes(id))

/** What to open once `decided` have left the list: the next row down from `index`, or else the nearest above. */
export function nextDraft(rows: QueueRow[], index: number, decided: ReadonlySet<string>): string | null {
  const remains = (row: QueueRow): boolean => !decided.has(row.id)
  const from = Math.max(0, index)
  return (rows.slice(from).find(remains) ?? rows.slice(0, from).findLast(remains))?.id ?? null
}

export const idsBetween = (rows: QueueRow[], from: number, to: number): string[] =>
  rows.slice(Math.max(0, Math.min(from < 0 ? to : from, to)), Math.max(from, to) + 1).map(idOf)
