import type { HistoryPage, Week } from '../../../../shared/review/history/search'
import type { Case } from './cases'

const WEEKS = { fewest: 12, most: 53 }

/** By the calendar and not by seconds, since a week with a change of clocks is an hour longer or shorter. */
function mondayBefore(at: number, weeksBack: number): number {
  const date = new Date(at * 1000)
  date.setDate(date.getDate() - ((date.getDay() + 6) % 7) - 7 * weeksBack)
  return date.setHours(0, 0, 0, 0) / 1000
}

/** `cases` come newest first. The chart ends with the week of the newest decision; the waits cover them all. */
export function statisticsOf(cases: readonly Case[]): Pick<HistoryPage, 'weeks' | 'waits'> {
  const decided = cases.filter(({ decisions }) => decisions.length > 0)
  const standing = decided.map(({ decisions }) => decisions[0]!)
  const [newest] = standing
  const weeks: Week[] = []
  let next = 0
  while (newest && (weeks.length < WEEKS.fewest || (next < standing.length && weeks.length < WEEKS.most))) {
    const week = { start: mondayBefore(newest.created_at, weeks.length), accepted: 0, declined: 0, superseded: 0 }
    for (let each; (each = standing[next]) && each.created_at >= week.start; next++) week[each.payload.status]++
    weeks.unshift(week)
  }

  // Two clocks are involved, so a decision can be dated before its draft.
  const waits = new Float64Array(
    decided
      .filter(({ row }) => row)
      .map(({ row, decisions }) => Math.max(0, decisions[0]!.created_at - row!.created_at)),
  ).sort()
  const within = (share: number): number => waits[Math.ceil(share * waits.length) - 1]!
  return { weeks, waits: waits.length > 0 ? { median: within(0.5), ninetieth: within(0.9), longest: within(1) } : null }
}
