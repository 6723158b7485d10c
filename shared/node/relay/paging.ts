import { isRecord } from '../../protocol/base/json'
import { pause } from '../../protocol/base/time'
import { isHex64, newestFirst, type Filter } from '../../protocol/events/event'
import type { HttpBridge } from './bridge'
import type { EventListener } from './connection'
import type { RelayInfo } from './info'
import { RelayError } from './relay-error'

const PAGE_SIZE = 1000
/** No relay in use caps a page lower than this without saying so in NIP-11. */
const LOWEST_SILENT_CAP = 100
const LONGEST_WALK_MS = 30 * 60_000

/** A `RelayConnection` or an `HttpBridge`. */
export type PageSource = {
  query(filters: Filter[], listener: EventListener): Promise<void>
  count(filter: Filter): Promise<number | null>
  readonly info: Promise<RelayInfo>
  /** Its filters take `before_id`. */
  readonly hasCursor?: boolean
  readonly bridge?: HttpBridge
}

export type PagingOptions = {
  /** For a reader that will probably stop early. */
  firstPageSize?: number
  /** The longest that the relay may take over all pages together. */
  deadlineMs?: number
  /** Gets each event as it arrives, before its page is complete. */
  onEvent?: EventListener
  /** Told of a second that holds more events than the relay offers any way to read. Without it, that is an error. */
  onCrowdedSecond?: (second: number) => void
}

type Position = { id: string; created_at: number }

function refuseCrowdedSecond(): never {
  throw new RelayError('refused', 'The relay holds more events from one second than it offers a way to read.')
}

/**
 * Every stored event that matches, newest first, unchecked; some come twice. Relays clamp the limit silently, and some
 * drop deleted events after applying it, so only an empty page that was asked for at full size ends the walk.
 */
export async function* pagesOf(
  source: PageSource,
  filter: Filter,
  options: PagingOptions = {},
): AsyncGenerator<unknown[], void> {
  const { firstPageSize, deadlineMs = LONGEST_WALK_MS, onEvent, onCrowdedSecond = refuseCrowdedSecond } = options
  const since = filter.since ?? 0
  let { until } = filter
  let beforeId: string | undefined
  let fullSize = PAGE_SIZE
  let spentMs = 0
  /** A second that made up a whole page by itself, and so may hold more than was sent. */
  let suspect: { second: number; page: unknown[] } | undefined

  async function read(limit: number): Promise<unknown[]> {
    if (until !== undefined && until < since) return []
    if (spentMs > deadlineMs) throw new RelayError('no-answer', 'The relay keeps sending pages, with no end in sight.')
    const startedAt = performance.now()
    const asked = { ...filter, until, limit, before_id: beforeId } as Filter
    const page = await readPage(source, asked, onEvent).catch((error: unknown) => {
      // Buzz drops frames, and then the EOSE, when a page overruns its send queue.
      if (source.hasCursor || !(error instanceof RelayError) || error.fault !== 'no-answer' || limit < 250) throw error
    })
    spentMs += performance.now() - startedAt
    return page ?? read((fullSize = Math.floor(limit / 2)))
  }

  for (let limit = firstPageSize ?? fullSize; ; limit = fullSize) {
    const page = await read(limit)
    if (page.length > 0) yield page
    const positions = positionsIn(page, since, until ?? Infinity)
    const last = positions.at(-1)
    if (limit < fullSize && (!last || last.created_at === until)) continue

    if (suspect) {
      const { second, page: crowd } = suspect
      const size = sizeOf(crowd)
      // An older event proves that the page before was cut short.
      const isFull = last !== undefined || size >= Math.min(fullSize, (await source.info).maxLimit ?? LOWEST_SILENT_CAP)
      if (isFull || size >= LOWEST_SILENT_CAP) {
        const { events, isWhole } = await readSecond(
          source,
          { ...filter, since: second, until: second },
          crowd,
          onEvent,
        )
        if (events.length > 0) yield events
        if (isFull && !isWhole) onCrowdedSecond(second)
      }
      suspect = undefined
    }
    if (!last) return

    const next = source.hasCursor ? last : await lastWithoutGap(source, positions, Math.min(limit, fullSize))
    const hasMoved = next.created_at !== until || (source.hasCursor && next.id > (beforeId ?? ''))
    if (!hasMoved) suspect = { second: next.created_at, page }
    until = hasMoved ? next.created_at : next.created_at - 1
    beforeId = hasMoved && source.hasCursor ? next.id : undefined
  }
}

/** Gives each event of `pagesOf` to the listener, and lists the seconds that could not be read whole. */
export async function pageToEnd(
  source: PageSource,
  filter: Filter,
  onEvent: EventListener,
  /** `betweenPages` lets a slow consumer hold the download back. */
  { betweenPages }: { betweenPages?: () => Promise<void> | void } = {},
): Promise<{ crowdedSeconds: number[] }> {
  const crowdedSeconds: number[] = []
  const pages = pagesOf(source, filter, { onEvent, onCrowdedSecond: (second) => crowdedSeconds.push(second) })
  while (!(await pages.next()).done) await betweenPages?.()
  return { crowdedSeconds }
}

async function readPage(source: PageSource, filter: Filter, onEvent?: EventListener): Promise<unknown[]> {
  const page: unknown[] = []
  await source.query([filter], (raw) => {
    page.push(raw)
    onEvent?.(raw)
  })
  return page
}

/**
 * On a socket, a backdated live event can arrive inside a page. Only as many as the relay sends from its store are
 * sure to have no gap between them, so the walk moves no further than that.
 */
async function lastWithoutGap(source: PageSource, positions: Position[], limit: number): Promise<Position> {
  const { maxLimit = Math.max(LOWEST_SILENT_CAP, Math.floor(positions.length * 0.9)) } = await source.info
  return positions.slice(0, Math.min(limit, maxLimit)).at(-1) as Position
}

const fieldOf = (page: unknown[], name: string): unknown[] => page.map((raw) => (isRecord(raw) ? raw[name] : undefined))

/** A live event can arrive in the middle of a page, and again as part of it. */
const sizeOf = (page: unknown[]): number => new Set(fieldOf(page, 'id')).size

/** Newest first. Times outside the range asked for are left out, so that a faulty relay cannot turn the walk back. */
function positionsIn(page: unknown[], since: number, until: number): Position[] {
  const times = new Map(
    page.filter(isRecord).map(({ id, created_at }) => [typeof id === 'string' ? id : '', created_at]),
  )
  return [...times]
    .flatMap(([id, time]) => (Number.isInteger(time) ? { id, created_at: time as number } : []))
    .filter(({ created_at }) => created_at >= since && created_at <= until)
    .sort(newestFirst)
}

/** Reads one second that overflows a page, and says whether all of it is known to have been read. */
async function readSecond(
  source: PageSource,
  second: Filter,
  fullPage: unknown[],
  onEvent?: EventListener,
): Promise<{ events: unknown[]; isWhole: boolean }> {
  const bridged = source.bridge && (await readOverBridge(source.bridge, second, onEvent))
  if (bridged) return { events: bridged, isWhole: true }

  // Without a cursor, narrower filters reach further in: by kind, and by each author met so far.
  let events: unknown[] = []
  const fits = async (narrower: Filter): Promise<boolean> => {
    const page = await readPage(source, { ...second, ...narrower, limit: PAGE_SIZE }, onEvent)
    events = events.concat(page)
    return sizeOf(page) < sizeOf(fullPage)
  }
  let isWhole = true
  for (const kinds of second.kinds?.map((kind) => [kind]) ?? [undefined]) {
    if (await fits({ kinds })) continue
    isWhole &&= second.authors !== undefined
    for (const author of new Set(second.authors ?? fieldOf(fullPage.concat(events), 'pubkey').filter(isHex64)))
      isWhole = (await fits({ kinds, authors: [author] })) && isWhole
  }
  isWhole ||= sizeOf(fullPage.concat(events)) >= ((await source.count(second)) ?? Infinity)
  return { events, isWhole }
}

/** Buzz's HTTP bridge has a cursor inside a second, which its socket lacks. Gives nothing where that does not work. */
async function readOverBridge(
  bridge: HttpBridge,
  second: Filter,
  onEvent?: EventListener,
): Promise<unknown[] | undefined> {
  for (let tries = 0; tries < 20; tries++) {
    try {
      const pages: unknown[][] = []
      for await (const page of pagesOf(bridge, second, { onEvent })) pages.push(page)
      return pages.flat()
    } catch (error) {
      if (!(error instanceof RelayError) || error.fault !== 'rate-limited') break
      await pause(error.retryAfterMs, bridge.options.signal)
    }
  }
  return undefined
}
