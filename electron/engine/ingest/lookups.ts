import { CHANNEL_DETAILS_KIND, DEVELOPMENT_RELAY_KEY } from '../../../shared/node/chat/channels'
import { chunks } from '../../../shared/protocol/base/collections'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Subscription } from '../../../shared/node/relay/connection'
import { DELETION_KIND, PROFILE_KIND } from '../../../shared/protocol/events/event'
import { unlessRefused, type Download } from './download'

/** Ten filters of this many keys fit in one frame, which is also as many filters as Buzz takes. */
const KEYS_PER_FILTER = 500
const MOST_FILTERS = 10

/** Asks one relay about the senders and channels that drafts name: profiles, attestations, withdrawals, names. */
export class Lookups {
  /** For each sender asked about, whether it was verified at the time. */
  readonly #asked = new Map<string, boolean>()
  readonly #askedChannels = new Set<string>()
  #watching?: Subscription

  constructor(
    readonly download: Download,
    readonly channelsInQueue: () => Iterable<string>,
  ) {}

  /** A sender whose drafts are stored has not been asked about since its standing changed. */
  get isSenderDue(): boolean {
    return this.#due(this.download.parts.store.senders.all.keys()).length > 0
  }

  get isAnythingDue(): boolean {
    return (
      this.isSenderDue || this.#due(this.download.parts.strangers.leftOut.keys()).length + this.#dueChannels.length > 0
    )
  }

  askAgain(): void {
    this.#asked.clear()
    this.#askedChannels.clear()
  }

  hasAsked(senders: string[]): boolean {
    return senders.every((sender) => this.#asked.has(sender))
  }

  async run(): Promise<void> {
    const { download } = this
    const { connection, parts, take } = download
    const { strangers, store } = parts
    const due = this.#due(new Set([...store.senders.all.keys(), ...strangers.leftOut.keys()]))
    const verified = new Set(due.filter((sender) => strangers.isVerified(sender)))
    if (due.some((sender) => store.senders.all.has(sender))) await this.#watch()

    for (const authors of chunks([...verified], KEYS_PER_FILTER)) {
      const cutShort = authors.filter((sender) => strangers.leftOut.has(sender))
      if (cutShort.length > 0)
        await download.page({ kinds: [DRAFT_KIND], authors: cutShort, '#p': [store.owner.pubkey] })
      await unlessRefused(download.page({ kinds: [PROFILE_KIND, DELETION_KIND], authors }))
    }
    for (const authors of chunks(
      due.filter((sender) => !verified.has(sender)),
      KEYS_PER_FILTER,
    )) {
      await unlessRefused(download.page({ kinds: [PROFILE_KIND], authors }))
      // One page only: a stranger can have any number of deletions.
      await unlessRefused(connection.query([{ kinds: [DELETION_KIND], authors, limit: 1000 }], take))
    }
    for (const sender of due) this.#asked.set(sender, verified.has(sender))

    for (const ids of chunks(this.#dueChannels, KEYS_PER_FILTER)) {
      download.source.self = (await connection.info).self ?? DEVELOPMENT_RELAY_KEY
      await unlessRefused(connection.query([{ kinds: [CHANNEL_DETAILS_KIND], '#d': ids, limit: ids.length }], take))
      for (const id of ids) this.#askedChannels.add(id)
    }
  }

  #due(senders: Iterable<string>): string[] {
    const { strangers } = this.download.parts
    return [...senders].filter((sender) => this.#asked.get(sender) !== strangers.isVerified(sender))
  }

  get #dueChannels(): string[] {
    return [...this.channelsInQueue()].filter((id) => !this.#askedChannels.has(id))
  }

  /** The new subscription opens before the old one closes, so nothing falls between them. */
  async #watch(): Promise<void> {
    const { connection, parts, take } = this.download
    const groups = chunks([...parts.store.senders.all.keys()], KEYS_PER_FILTER).slice(-MOST_FILTERS)
    const filters = groups.map((authors) => ({ kinds: [PROFILE_KIND, DELETION_KIND], authors, limit: 0 }))
    const watching = await unlessRefused(connection.subscribe(filters, take))
    this.#watching?.close()
    this.#watching = watching
  }
}
