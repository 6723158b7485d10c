import { CHANNEL_DETAILS_KIND, CHANNELS_PER_REQUEST } from '../../../shared/protocol/drafts/channel'
import type { Subscription } from '../../../shared/node/relay/connection'
import { chunks } from '../../../shared/protocol/base/collections'
import { APP_DATA_KIND } from '../../../shared/protocol/control/app-data'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND } from '../../../shared/protocol/events/event'
import type { Store } from '../store/store'
import { unlessRefused, writeIfPossible, type RelayReader } from './reader'
import type { Strangers } from './strangers'

/** Ten filters of this many keys fit in one frame, which is also as many filters as Buzz takes. */
const KEYS_PER_FILTER = 500
const MOST_FILTERS = 10

type LookupSetup = { store: Store; strangers: Strangers; owner: string; channels: ReadonlySet<string> }

/** Asks one relay about the senders and channels that drafts name: profiles, withdrawals, reports, names. */
export class Lookups {
  /** For each sender asked about, whether it was verified at the time. */
  readonly #asked = new Map<string, boolean>()
  readonly #askedChannels = new Set<string>()
  #watchedCount = 0
  #watching?: Subscription
  #dueSenders?: string[]
  #running = Promise.resolve()

  constructor(
    readonly reader: RelayReader,
    readonly setup: LookupSetup,
  ) {}

  /** A sender has not been asked about since its standing changed. */
  get isSenderDue(): boolean {
    return this.#due.length > 0
  }

  get isAnythingDue(): boolean {
    return this.isSenderDue || this.#askedChannels.size < this.setup.channels.size
  }

  storeChanged(): void {
    this.#dueSenders = undefined
  }

  askAgain(): void {
    this.#asked.clear()
    this.#askedChannels.clear()
    this.storeChanged()
  }

  /** Asks about all that is due, after any run that is under way. */
  run(): Promise<void> {
    return (this.#running = this.#running.then(() => this.#askAboutSenders()).then(() => this.#askAboutChannels()))
  }

  get #due(): string[] {
    const { store, strangers } = this.setup
    const isDue = (sender: string): boolean => this.#asked.get(sender) !== strangers.isVerified(sender)
    return (this.#dueSenders ??= [
      ...new Set([
        ...[...store.senders.all.keys()].filter(isDue),
        ...this.#leftOut.filter((sender) => isDue(sender) || strangers.isVerified(sender)),
      ]),
    ])
  }

  get #leftOut(): string[] {
    return this.setup.store.relays.leftOut(this.reader.url).map(({ sender }) => sender)
  }

  async #askAboutSenders(): Promise<void> {
    const { reader } = this
    const { strangers } = this.setup
    const due = this.#due
    if (due.length === 0) return
    const verified = new Set(due.filter((sender) => strangers.isVerified(sender)))
    const unverified = due.filter((sender) => !verified.has(sender))
    await this.#watch()
    await this.#fetchLeftOut(new Set(due))
    for (const authors of chunks([...verified], KEYS_PER_FILTER))
      await unlessRefused(reader.page({ kinds: [PROFILE_KIND, DELETION_KIND, APP_DATA_KIND], authors }))
    for (const authors of chunks(unverified, KEYS_PER_FILTER)) {
      await unlessRefused(reader.page({ kinds: [PROFILE_KIND], authors }))
      // One page only: a stranger can have any number of deletions.
      await unlessRefused(reader.connection.query([{ kinds: [DELETION_KIND], authors, limit: 1000 }], reader.take))
    }
    for (const sender of due) this.#asked.set(sender, verified.has(sender))
    this.storeChanged()
  }

  async #fetchLeftOut(due: Set<string>): Promise<void> {
    const { reader } = this
    const { store, strangers, owner } = this.setup
    strangers.recount()
    const leftOut = store.relays.leftOut(reader.url).filter(({ sender }) => due.has(sender))
    const wanted = leftOut.flatMap(({ sender, count }) =>
      strangers.isVerified(sender) || (count > 0 && strangers.hasRoomFor(sender)) ? [sender] : [],
    )
    for (const authors of chunks(wanted, KEYS_PER_FILTER)) {
      // If this download is cut short, the relay's count shows what is missing.
      writeIfPossible(store, () => authors.forEach((sender) => store.relays.takeBack(reader.url, sender)))
      await reader.page({ kinds: [DRAFT_KIND], authors, '#p': [owner] })
    }
  }

  async #askAboutChannels(): Promise<void> {
    const { connection, source, take } = this.reader
    const due = [...this.setup.channels].filter((id) => !this.#askedChannels.has(id))
    for (const ids of chunks(due, CHANNELS_PER_REQUEST)) {
      source.self = (await connection.info).self
      const filter = { kinds: [CHANNEL_DETAILS_KIND], '#d': ids, limit: ids.length }
      if (source.self) await unlessRefused(connection.query([filter], take))
      for (const id of ids) this.#askedChannels.add(id)
    }
  }

  /** The new subscription opens before the old one closes, so nothing falls between them. */
  async #watch(): Promise<void> {
    const { connection, take } = this.reader
    const senders = [...this.setup.store.senders.all.keys()]
    if (senders.length === this.#watchedCount) return
    const groups = chunks(senders, KEYS_PER_FILTER).slice(-MOST_FILTERS)
    const filters = groups.map((authors) => ({ kinds: [PROFILE_KIND, DELETION_KIND], authors, limit: 0 }))
    const watching = await unlessRefused(connection.subscribe(filters, take))
    this.#watching?.close()
    this.#watching = watching
    this.#watchedCount = senders.length
  }
}
