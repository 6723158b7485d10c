import { VERDICTS, type Verdict } from '../../shared/drafts/fields'
import type { HistoryPage, HistoryRow, Week } from '../../shared/ipc/history'

const WEEKS = { fewest: 12, most: 53 }

/** By the calendar and not by seconds, since a week with a change of clocks is an hour longer or shorter. */
function mondayBefore(at: number, weeksBack: number): number {
  const date = new Date(at * 1000)
  date.setDate(date.getDate() - ((date.getDay() + 6) % 7) - 7 * weeksBack)
  return date.setHours(0, 0, 0, 0) / 1000
}

/** `rows` come newest first. The chart ends with the week of the newest decision; the waits cover every row. */
export function statisticsOf(rows: readonly HistoryRow[]): Pick<HistoryPage, 'weeks' | 'waits'> {
  const decided = rows.filter((row): row is HistoryRow & { decidedAt: number; outcome: Verdict } =>
    VERDICTS.includes(row.outcome as Verdict),
  )
  const [newest] = decided
  if (!newest) return { weeks: [], waits: null }

  const weeks: Week[] = []
  let next = 0
  while (weeks.length < WEEKS.fewest || (next < decided.length && weeks.length < WEEKS.most)) {
    const week = { start: mondayBefore(newest.decidedAt, weeks.length), accepted: 0, declined: 0, superseded: 0 }
    for (let row; (row = decided[next]) && row.decidedAt >= week.start; next++) week[row.outcome]++
    weeks.unshift(week)
  }

  // Two clocks are involved, so a decision can be dated before its draft.
  const waits = new Float64Array(decided.map(({ decidedAt, sentAt }) => Math.max(0, decidedAt - sentAt))).sort()
  const within = (share: number): number => waits[Math.ceil(share * waits.length) - 1]!
  return { weeks, waits: { median: within(0.5), ninetieth: within(0.9), longest: within(1) } }
}
