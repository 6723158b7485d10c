import { pagesOf, type PageSource } from '../../shared/node/relay/paging'
import { AUTH_WINDOW_SECONDS, type Filter } from '../../shared/protocol/events/event'
import { nowSeconds } from '../../shared/protocol/base/time'
import { eventsIn } from '../state/indexed-journal'
import type { Cursor, Memory } from './memory'

/** The events of one kind on one relay. */
export type Stream = {
  name: string
  filter: Filter
  /** Drafts leave a relay whenever they are withdrawn or expire. An answer that leaves is worth a second look. */
  shrinks?: boolean
  /** Ends a read from the start early. It gets the ids served so far. */
  isEnough?(served: ReadonlyMap<string, number>): boolean
}

/** Two clocks that a relay lets sign in differ by no more. An event dated earlier still is found by the count. */
const OVERLAP_SECONDS = 2 * AUTH_WINDOW_SECONDS
/** A deletion and a backdated event can cancel out in a count. */
const READ_WHOLE_EVERY_SECONDS = 86_400
/** A relay that cannot count may just stay silent, which costs a wait each time that it is asked. */
const TRY_COUNTING_EVERY_SECONDS = 3600
/** Most questions are about a recent draft. */
export const FIRST_PAGE_SIZE = 50

const isWithin = (seconds: number, time = -Infinity): boolean => Math.abs(nowSeconds() - time) < seconds

/** Gives the date of each event served, by id, or nothing if it stopped early. */
export async function readPages(
  source: PageSource,
  memory: Memory,
  filter: Filter,
  isEnough?: Stream['isEnough'],
): Promise<Map<string, number> | undefined> {
  const served = new Map<string, number>()
  for await (const page of pagesOf(source, filter, { firstPageSize: isEnough && FIRST_PAGE_SIZE })) {
    const events = eventsIn(page)
    memory.keep(events)
    for (const { id, created_at } of events) served.set(id, created_at)
    if (isEnough?.(served)) return undefined
  }
  return served
}

/**
 * Reads what is dated after the cursor, and has the relay count the rest. If the count has changed, or the relay cannot
 * count, all is read again. So a wrong clock, here or at the owner's, costs time and never hides an event. It gives
 * how many events the relay holds, unless it stopped early.
 */
export async function catchUp(source: PageSource, memory: Memory, stream: Stream): Promise<number | undefined> {
  const { name, filter, shrinks, isEnough } = stream
  const startedAt = nowSeconds()
  const until = startedAt - OVERLAP_SECONDS
  const countIn = (served: Map<string, number> | undefined, after: number): number =>
    [...(served?.values() ?? [])].filter((time) => time > after && time <= until).length
  const cursor: Cursor | undefined = memory.cursors[name]
  let failedToCountAt = cursor?.failedToCountAt

  const mayResume = cursor && isWithin(READ_WHOLE_EVERY_SECONDS, cursor.readWholeAt)
  if (mayResume && !isWithin(TRY_COUNTING_EVERY_SECONDS, failedToCountAt)) {
    const [count, recent] = await Promise.all([
      source.count({ ...filter, until: cursor.until }),
      readPages(source, memory, { ...filter, since: cursor.until + 1 }),
    ])
    if (count !== null && (count === cursor.count || (shrinks && count < cursor.count))) {
      const added = countIn(recent, cursor.until)
      if (added > 0 || count !== cursor.count)
        memory.moveCursor(name, { ...cursor, until: Math.max(until, cursor.until), count: count + added })
      return count + (recent?.size ?? 0)
    }
    failedToCountAt = count === null ? startedAt : undefined
  }
  const served = await readPages(source, memory, filter, isEnough)
  if (served) memory.moveCursor(name, { until, count: countIn(served, -1), readWholeAt: startedAt, failedToCountAt })
  return served?.size
}
