import { isRecord } from '../../protocol/base/json'
import { pause } from '../../protocol/base/time'
import { postToBridge } from './bridge'
import type { EventListener, RelayConnection } from './connection'
import { isHex64, type Filter } from '../../protocol/events/event'
import { refusal, RelayError } from './relay-error'

const PAGE_SIZE = 1000
/** No relay in use caps a page lower than this without saying so in NIP-11. */
const LOWEST_SILENT_CAP = 100

export type PagingOptions = {
  /** Awaited between pages, so that a slow consumer can hold the download back. */
  betweenPages?: () => Promise<void> | void
}

/** `crowdedSeconds` lists the seconds that hold more events than the relay offers any way to read. */
export type Paged = { crowdedSeconds: number[] }

/**
 * Reads every stored event that matches, newest first; some arrive twice. A short page proves nothing, since relays
 * clamp the limit silently: only an empty one ends the walk.
 */
export async function pageToEnd(
  connection: RelayConnection,
  filter: Filter,
  listener: EventListener,
  { betweenPages }: PagingOptions = {},
): Promise<Paged> {
  const crowdedSeconds: number[] = []
  let { until } = filter
  let limit = PAGE_SIZE
  /** A second that filled a whole page by itself, and so may hold more than was sent. */
  let suspect: { second: number; page: unknown[] } | undefined

  for (;;) {
    const page: unknown[] = []
    try {
      const isPastTheStart = until !== undefined && until < (filter.since ?? 0)
      if (!isPastTheStart)
        await connection.query([{ ...filter, until, limit }], (raw) => {
          page.push(raw)
          listener(raw)
        })
    } catch (error) {
      // Buzz drops frames, and then the EOSE, when a page overruns its send queue.
      if (!(error instanceof RelayError) || !connection.isOpen || error.fault !== 'no-answer' || limit < 250)
        throw error
      limit = Math.floor(limit / 2)
      continue
    }
    const times = timesIn(page, filter.since ?? 0, until ?? Infinity)
    const { maxLimit } = times.length > 0 || suspect ? await connection.info : {}
    // A backdated live event can arrive inside a page. Only as many as the relay sends from its store are sure to have
    // no gap between them, so the cursor moves no further than that.
    const gapless = Math.min(limit, maxLimit ?? Math.max(LOWEST_SILENT_CAP, Math.floor(times.length * 0.9)))
    const oldest = times.slice(0, gapless).at(-1)
    if (suspect) {
      const size = sizeOf(suspect.page)
      // An older event proves that the page before was cut short.
      const isFull = oldest !== undefined || size >= Math.min(limit, maxLimit ?? LOWEST_SILENT_CAP)
      const second = { ...filter, since: suspect.second, until: suspect.second }
      const isWhole =
        (!isFull && size < LOWEST_SILENT_CAP) || (await readSecond(connection, second, suspect.page, listener))
      if (isFull && !isWhole) crowdedSeconds.push(suspect.second)
      suspect = undefined
    }
    if (oldest === undefined) return { crowdedSeconds }
    if (oldest === until) {
      suspect = { second: oldest, page }
      until = oldest - 1
    } else until = oldest
    await betweenPages?.()
  }
}

const fieldOf = (page: unknown[], name: string): unknown[] => page.map((raw) => (isRecord(raw) ? raw[name] : undefined))

/** A live event can arrive in the middle of a page, and again as part of it. */
const sizeOf = (page: unknown[]): number => new Set(fieldOf(page, 'id')).size

/** Newest first. Times outside the range asked for are left out, so that a faulty relay cannot keep the walk going. */
function timesIn(page: unknown[], since: number, until: number): number[] {
  const byId = new Map(page.filter(isRecord).map(({ id, created_at }) => [id, created_at]))
  const times = [...byId.values()].filter((time): time is number => Number.isInteger(time))
  return times.filter((time) => time >= since && time <= until).sort((a, b) => b - a)
}

/** Reads one second that overflows a page, and says whether all of it is known to have been read. */
async function readSecond(
  connection: RelayConnection,
  second: Filter,
  fullPage: unknown[],
  listener: EventListener,
): Promise<boolean> {
  if (await readOverBridge(connection, second, listener)) return true

  // Without the bridge, narrower filters reach further in: by kind, and by each author met so far.
  const ids = new Set(fieldOf(fullPage, 'id'))
  const authors = new Set(second.authors ?? fieldOf(fullPage, 'pubkey').filter(isHex64))
  const read = async (narrower: Filter): Promise<boolean> => {
    const page: unknown[] = []
    await connection.query([{ ...second, ...narrower, limit: PAGE_SIZE }], (raw) => {
      page.push(raw)
      listener(raw)
    })
    for (const id of fieldOf(page, 'id')) ids.add(id)
    for (const author of fieldOf(page, 'pubkey').filter(isHex64)) authors.add(author)
    return sizeOf(page) < sizeOf(fullPage)
  }
  let isWhole = true
  for (const kinds of second.kinds?.map((kind) => [kind]) ?? [undefined]) {
    if (await read({ kinds })) continue
    let everyAuthorFits = true
    for (const author of [...authors]) everyAuthorFits = (await read({ kinds, authors: [author] })) && everyAuthorFits
    isWhole &&= everyAuthorFits && second.authors !== undefined
  }
  return isWhole || ids.size >= ((await connection.count(second)) ?? Infinity)
}

/** Buzz's HTTP bridge has a cursor inside a second, `before_id`, which its socket lacks. */
async function readOverBridge(connection: RelayConnection, second: Filter, listener: EventListener): Promise<boolean> {
  let cursor: string | undefined
  for (;;) {
    const filter = { ...second, limit: PAGE_SIZE, before_id: cursor }
    const { signal, options } = connection
    const reply = await postToBridge(options, '/query', [filter], { signal }).catch(() => undefined)
    if (reply?.status === 429 && isRecord(reply.body)) {
      await pause(refusal(reply.body.error).retryAfterMs, signal)
      continue
    }
    if (reply?.status !== 200 || !Array.isArray(reply.body)) return false
    if (reply.body.length === 0) return true
    for (const raw of reply.body) listener(raw)
    const last = fieldOf(reply.body, 'id').filter(isHex64).sort().at(-1)
    if (last === undefined || last <= (cursor ?? '')) return false
    cursor = last
  }
}
