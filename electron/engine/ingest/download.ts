import { DRAFT_KIND, DRAFT_KINDS } from '../../../shared/protocol/drafts/envelope'
import { isRecord } from '../../../shared/protocol/base/json'
import type { EventListener, RelayConnection } from '../../../shared/node/relay/connection'
import { DELETION_KIND, PUBLISH_WINDOW_SECONDS, type Filter } from '../../../shared/protocol/events/event'
import { pageToEnd } from '../../../shared/node/relay/paging'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { RECORD_KINDS } from '../../../shared/review/agents/buzz-records'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { RelayProgress } from '../store/relays'
import type { Store } from '../store/store'
import type { Source } from './arrival'
import type { Intake } from './intake'
import type { Strangers } from './strangers'

export type SyncParts = { store: Store; intake: Intake; strangers: Strangers }

/** Covers a relay that gave no Date header, whose clock can be a minute off and still sign us in. */
const CLOCK_MARGIN_SECONDS = 120

/** A relay that does not carry some kind refuses to be asked for it, and then has none. */
export async function unlessRefused<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request
  } catch (error) {
    if (error instanceof RelayError && error.fault === 'refused') return undefined
    throw error
  }
}

/** No relay advertises NIP-AD, but one that enforces it refuses to list drafts without the reader's own `#p`. */
export async function enforcesDrafts(connection: RelayConnection): Promise<boolean> {
  try {
    await connection.query([{ kinds: [DRAFT_KIND], limit: 0 }], () => {})
    return false
  } catch (error) {
    if (error instanceof RelayError && error.fault === 'refused') return /^restricted:.*(p-gated|#p)/.test(error.reply)
    throw error
  }
}

/** Reads the owner's drafts, resolutions and Buzz records over one connection. */
export class Download {
  /** Seconds that hold more events than this relay can be made to send. */
  crowdedSeconds: number[] = []
  readonly #drafts: Filter
  readonly #records: Filter
  readonly #url: string

  constructor(
    readonly connection: RelayConnection,
    readonly source: Source,
    readonly parts: SyncParts,
  ) {
    const owner = parts.store.owner.pubkey
    this.#url = connection.options.url
    this.#drafts = { kinds: DRAFT_KINDS, '#p': [owner] }
    this.#records = { kinds: [...RECORD_KINDS, DELETION_KIND], authors: [owner] }
  }

  readonly take: EventListener = (raw) => this.parts.intake.add(raw, this.source)

  /** Without `since`, because a draft can be dated a quarter of an hour before the relay accepts it. */
  async listen(): Promise<void> {
    await Promise.all([
      this.connection.subscribe([{ ...this.#drafts, limit: 0 }], this.take),
      unlessRefused(this.connection.subscribe([{ ...this.#records, limit: 0 }], this.take)),
    ])
  }

  async page(filter: Filter, listener = this.take): Promise<void> {
    const betweenPages = (): Promise<void> => this.parts.intake.room(this.connection.signal)
    const { crowdedSeconds } = await pageToEnd(this.connection, filter, listener, { betweenPages })
    if (filter.kinds?.includes(DRAFT_KIND)) this.crowdedSeconds.push(...crowdedSeconds)
  }

  /** Fetches what came since the last completed sync. Says whether the older history is known to be complete too. */
  async catchUp(): Promise<boolean> {
    const { synced_at, uncounted } = this.parts.store.relays.progress(this.#url)
    if (synced_at === null) return this.readWhole()
    const startedAt = nowSeconds()
    const { skew } = await this.connection.info
    const since = Math.max(0, Math.min(synced_at, startedAt + skew) - PUBLISH_WINDOW_SECONDS - CLOCK_MARGIN_SECONDS)
    await this.#read({ ...this.#drafts, since }, this.take)
    const count = await this.connection.count(this.#drafts)
    await this.parts.intake.idle(this.connection.signal)
    if (count !== null && uncounted !== null && count !== this.#sightings + uncounted) return this.readWhole()
    if (this.crowdedSeconds.length === 0) this.#save({ synced_at: startedAt + skew })
    return count !== null && uncounted !== null
  }

  /** Buzz ends a replay that its database failed with a normal EOSE, so the result is held against a COUNT. */
  async readWhole(): Promise<true> {
    const startedAt = nowSeconds()
    const refusalsBefore = this.parts.strangers.refusals
    const seen = new Set<unknown>()
    const listener: EventListener = (raw) => {
      seen.add(isRecord(raw) ? raw.id : raw)
      this.take(raw)
    }
    let count: number | null = null
    for (let tries = 0; tries < 2 && (tries === 0 || seen.size < (count ?? 0)); tries++) {
      this.crowdedSeconds = []
      await this.#read(this.#drafts, listener)
      count = await this.connection.count(this.#drafts)
    }
    const { skew } = await this.connection.info
    await this.parts.intake.idle(this.connection.signal)
    const keptAll = count !== null && seen.size >= count && this.parts.strangers.refusals === refusalsBefore
    const uncounted = keptAll && count !== null ? count - this.#sightings : null
    this.#save({ synced_at: this.crowdedSeconds.length > 0 ? null : startedAt + skew, uncounted })
    return true
  }

  get #sightings(): number {
    return this.parts.store.relays.sightingCount(this.#url)
  }

  async #read(drafts: Filter, listener: EventListener): Promise<void> {
    const release = this.parts.intake.hold()
    await Promise.all([this.page(drafts, listener), unlessRefused(this.page(this.#records))]).finally(release)
  }

  #save(progress: Partial<RelayProgress>): void {
    const { store } = this.parts
    try {
      store.writeReplaceable(() => store.relays.saveProgress(this.#url, progress))
    } catch (error) {
      // An older cursor only means a longer download next time.
      if (!isWriteFailure(error)) throw error
    }
  }
}
