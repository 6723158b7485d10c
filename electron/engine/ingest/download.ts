import { isRecord } from '../../../shared/protocol/base/json'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { APP_DATA_KIND } from '../../../shared/protocol/control/app-data'
import { reportSlot } from '../../../shared/protocol/control/report'
import { DRAFT_KINDS } from '../../../shared/protocol/drafts/envelope'
import { DELETION_KIND, PUBLISH_WINDOW_SECONDS, type Filter } from '../../../shared/protocol/events/event'
import { RECORD_KINDS } from '../../../shared/review/agents/buzz-records'
import type { Holding } from '../store/relays'
import type { Store } from '../store/store'
import { unlessRefused, writeIfPossible, type RelayReader } from './reader'

/** Both bounds are included, and a missing one is open. */
type Range = Pick<Filter, 'since' | 'until'>

/** Covers a relay's own clock being adjusted, and one that gave no Date header and let ours be a minute off. */
const CLOCK_MARGIN_SECONDS = 120
/** Narrowing a range down further would cost more requests than the events that it spares. */
const MOST_READ_PER_DIFFERENCE = 32

/** The event is unchecked, so either field can be anything, and a forgery can bear a real event's id. */
const keyOf = ({ id, created_at }: { id?: unknown; created_at?: unknown }): string => JSON.stringify([id, created_at])

/** Reads the owner's drafts, resolutions, notes and Buzz records from one relay, and holds them against its count. */
export class Download {
  /** Seconds that hold more events than this relay can be made to send. */
  crowdedSeconds: number[] = []
  /** How many more events the relay counts than it will send. */
  missingCount = 0
  readonly #drafts: Filter
  readonly #ownEvents: Filter

  constructor(
    readonly reader: RelayReader,
    readonly store: Store,
    readonly owner: string,
  ) {
    this.#drafts = { kinds: DRAFT_KINDS, '#p': [owner] }
    this.#ownEvents = { kinds: [...RECORD_KINDS, DELETION_KIND, APP_DATA_KIND], authors: [owner] }
  }

  /** The owner's notes come before any draft, so that a revoked key's drafts are never stored as pending. */
  async listen(): Promise<void> {
    const { connection, take, intake, source } = this.reader
    // The relay may have lost notes while it was out of reach. Those that it still holds are about to be read.
    writeIfPossible(this.store, () => this.store.notes.forgetHolder(this.reader.url))
    await unlessRefused(connection.subscribe([{ ...this.#ownEvents, limit: 0 }], take))
    await this.readOwnEvents()
    const reports = { kinds: [APP_DATA_KIND], '#p': [this.owner], '#d': [reportSlot(this.owner)] }
    // The newest stored draft comes with the subscription, and its resolution only with the download that follows.
    const release = intake.hold(source)
    await Promise.all([
      // Without `since`, because a draft can be dated a quarter of an hour before the relay accepts it.
      connection.subscribe([{ ...this.#drafts, limit: 0 }], take),
      // One page, since strangers can write any number. The reports of known agents are also looked up by author.
      unlessRefused(connection.subscribe([{ ...reports, limit: 1000 }], take)),
    ]).finally(release)
  }

  async readOwnEvents(): Promise<void> {
    await unlessRefused(this.reader.page(this.#ownEvents))
  }

  /**
   * Reads what came since the last completed sync, and all else that the relay's count shows to be missing. Says whether
   * `reconcile` is still to do: because the relay has dropped events, or because it cannot count.
   */
  async catchUp(): Promise<'done' | 'dropped' | 'uncounted'> {
    const { url, connection } = this.reader
    const syncedAt = this.store.relays.syncedAt(url)
    const [startedAt, steadyMs] = [nowSeconds(), performance.now()]
    this.crowdedSeconds = []
    this.missingCount = 0
    const margin = PUBLISH_WINDOW_SECONDS + CLOCK_MARGIN_SECONDS
    const since = syncedAt === null ? undefined : Math.max(0, Math.min(syncedAt, startedAt) - margin)
    this.crowdedSeconds = await this.reader.page({ ...this.#drafts, since })
    const count = await this.#count({})
    const surplus = (count ?? 0) - this.store.relays.holdingCount(url)
    if (count !== null && surplus > 0) await this.#narrow({}, count, this.#holdings({}))

    const { outranksRecords, clockOriginMs } = await connection.info
    // A late cursor would skip drafts. So our own clock, which may be ahead, serves only where a count would show that.
    const cursor = clockOriginMs ? Math.floor((clockOriginMs + steadyMs) / 1000) : count === null ? syncedAt : startedAt
    writeIfPossible(this.store, () => {
      this.store.relays.setSyncedAt(url, this.crowdedSeconds.length > 0 ? null : cursor)
      if (outranksRecords !== undefined) this.store.records.setOutranked(url, outranksRecords)
    })
    if (count === null) return syncedAt === null ? 'done' : 'uncounted'
    return surplus < 0 ? 'dropped' : 'done'
  }

  /** Makes what the relay is known to hold agree with what it does hold, over the whole history. */
  async reconcile(): Promise<void> {
    await this.#narrow({}, await this.#count({}), this.#holdings({}))
  }

  /** Halves a range until the part whose count differs is small, and reads only that part. */
  async #narrow(range: Range, count: number | null, known: Holding[]): Promise<void> {
    if (count === known.length) return
    const middle = known[known.length >> 1]?.created_at ?? 0
    const older = known.filter(({ created_at }) => created_at < middle)
    const newer = known.filter(({ created_at }) => created_at > middle)
    if (count === null || known.length <= MOST_READ_PER_DIFFERENCE * Math.abs(count - known.length))
      return this.#readAgain(range, known)
    if (older.length + newer.length === 0) return this.#readAgain(range, known)

    const until = older.length > 0 ? middle - 1 : middle
    const split = older.length > 0 ? older.length : known.length - newer.length
    const olderCount = await this.#count({ ...range, until })
    if (olderCount === null) return this.#readAgain(range, known)
    await this.#narrow({ ...range, since: until + 1 }, count - olderCount, known.slice(split))
    await this.#narrow({ ...range, until }, olderCount, known.slice(0, split))
  }

  /** Buzz ends a replay that its database failed with a normal EOSE, so an event counts as gone only if COUNT agrees. */
  async #readAgain(range: Range, known: Holding[]): Promise<void> {
    const { reader, store } = this
    const seen = new Set<string>()
    const crowded = await reader.page({ ...this.#drafts, ...range }, (raw) => {
      if (isRecord(raw)) seen.add(keyOf(raw))
      reader.take(raw)
    })
    this.crowdedSeconds.push(...crowded)
    const count = await this.#count(range)
    const gone = known.filter((holding) => !seen.has(keyOf(holding)))
    // An event that arrived live, between the last page and the count, is held without having been seen.
    const heldCount = count !== null && seen.size < count ? this.#holdings(range).length : seen.size + gone.length
    if (count === null ? crowded.length === 0 : heldCount - gone.length >= count)
      writeIfPossible(store, () => gone.forEach((holding) => store.relays.forget(reader.url, holding)))
    else this.missingCount += Math.max(0, (count ?? 0) - Math.max(heldCount, seen.size))
  }

  /** Resolves once all that came before the count is stored, so that the two can be compared. */
  async #count(range: Range): Promise<number | null> {
    const count = await this.reader.connection.count({ ...this.#drafts, ...range })
    await this.reader.settled()
    return count
  }

  #holdings({ since = 0, until = Number.MAX_SAFE_INTEGER }: Range): Holding[] {
    return this.store.relays.holdings(this.reader.url, since, until)
  }
}
