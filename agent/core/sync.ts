import type { PageSource } from '../../shared/node/relay/paging'
import { chunks } from '../../shared/protocol/base/collections'
import { nowSeconds, pause } from '../../shared/protocol/base/time'
import { APP_DATA_KIND } from '../../shared/protocol/control/app-data'
import { revocationSlot } from '../../shared/protocol/control/notes'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../shared/protocol/drafts/envelope'
import { DELETION_KIND, type Filter, type NostrEvent } from '../../shared/protocol/events/event'
import { lastRank } from '../../shared/protocol/settings/fold'
import { eventsIn } from '../state/indexed-journal'
import { catchUp, FIRST_PAGE_SIZE, readPages, type Stream } from './catch-up'
import { stateOf } from './describe'
import type { DraftEntry } from './draft-book'
import type { Memory } from './memory'
import type { Patience, RelayClient } from './relay-client'
import type { DraftRef } from './types'
import { batched } from './waiting'

/** No relay in use caps a page, or a list in a filter, lower than this. */
const IDS_PER_FILTER = 99
/** A relay may take a moment to serve what it has just acknowledged. */
const JUST_SENT = { withinSeconds: 60, askAgainAfterMs: 1200 }

/** Fills the memory from the relay, fetching no more than each question needs. */
export class Sync {
  /** The relay last served none of the answers that the journal has. It may be a new one at the old address. */
  hasRelayLostAnswers = false
  readonly #answers: Filter
  readonly #drafts: Filter
  readonly #revocation?: Filter
  /** Accepted drafts that the relay was asked for, since the answers were last read. */
  readonly #askedFor = new Set<string>()

  constructor(
    readonly relay: RelayClient,
    readonly memory: Memory,
    readonly owner?: string,
  ) {
    const { pubkey } = memory.signer
    // Without an owner, this may be the owner's own key, which reads the drafts of every agent.
    this.#answers = { kinds: [RESOLUTION_KIND], '#p': [pubkey], ...(owner && { authors: [owner] }) }
    this.#drafts = { kinds: [DRAFT_KIND], '#p': [pubkey], ...(owner && { authors: [pubkey] }) }
    if (owner)
      this.#revocation = { kinds: [APP_DATA_KIND], authors: [owner], '#p': [pubkey], '#d': [revocationSlot(pubkey)] }
  }

  /** Matches every event that can change a verdict or a setting. */
  get liveFilters(): Filter[] {
    const parties = this.owner && { authors: [this.owner, this.memory.signer.pubkey] }
    return [this.#answers, { kinds: [DELETION_KIND], ...parties }, ...(this.#revocation ? [this.#revocation] : [])]
  }

  /** The owner's answers, and their revocation of this key if there is one. */
  readAnswers(patience: Patience): Promise<void> {
    return this.#asking(patience, async (source) => {
      const stream = { name: `answers ${this.relay.access.url}`, filter: this.#answers }
      const [held] = await Promise.all([catchUp(source, this.memory, stream), this.#readRevocation(source)])
      this.hasRelayLostAnswers = held === 0 && lastRank(this.memory.folded) !== undefined
      this.memory.noteAnswersRead()
      this.#askedFor.clear()
      // The journal must hold an acceptance's draft before the relay can lose it.
      if (this.memory.hasJournal) await this.#readLacking(source)
    })
  }

  /** The accepted drafts that are not known yet. It makes no request when there are none. */
  readLacking(patience: Patience): Promise<void> {
    return this.relay.ask(patience, (source) => this.#readLacking(source))
  }

  async readDrafts(signal?: AbortSignal, isEnough?: Stream['isEnough']): Promise<void> {
    const stream = { name: `drafts ${this.relay.access.url}`, filter: this.#drafts, shrinks: true, isEnough }
    await this.#asking({ signal }, (source) => catchUp(source, this.memory, stream))
  }

  /** From the newest back, until `isEnough`, whether or not they were read before. */
  async readNewestDrafts(isEnough: Stream['isEnough'], signal?: AbortSignal): Promise<void> {
    await this.#asking({ signal }, (source) => readPages(source, this.memory, this.#drafts, isEnough))
  }

  async find(ref: DraftRef, signal?: AbortSignal): Promise<DraftEntry | undefined> {
    const { book } = this.memory
    if (typeof ref === 'string') {
      // Past the first page it pays to read to the end, since the journal then spares every later call the walk.
      const mayStop = (read: number): boolean => read <= FIRST_PAGE_SIZE || !this.memory.hasJournal
      await this.readDrafts(signal, (served) => mayStop(served.size) && served.has(book.newestWith(ref)?.id ?? ''))
      return book.newestWith(ref)
    }
    if (!book.draft(ref.eventId)) await this.#asking({ signal }, (source) => this.#readById(source, [ref.eventId]))
    return book.draft(ref.eventId)
  }

  /** Learns what became of these drafts. Of those that are still unanswered, it gives the ids that the relay serves. */
  readonly lookUp = batched(async (drafts: DraftEntry[], signal): Promise<Set<string>> => {
    if (drafts.length === 0) return new Set()
    await this.readAnswers({ signal })
    const isOpen = (draft: DraftEntry): boolean => stateOf(this.memory.book, draft) === 'pending'
    return this.#asking({ signal }, async (source) => {
      const open = [...new Set(drafts)].filter(isOpen)
      const served = await this.#readById(source, idsOf(open))
      // After the drafts, so that one that has just been withdrawn is not taken for lost.
      await this.readWithdrawals(source, idsOf(open))
      const isJustSent = ({ created_at }: DraftEntry): boolean => nowSeconds() - created_at < JUST_SENT.withinSeconds
      const doubted = open.filter((draft) => !served.has(draft.id) && isOpen(draft) && isJustSent(draft))
      if (doubted.length > 0) await pause(JUST_SENT.askAgainAfterMs, signal)
      return new Set([...served, ...(await this.#readById(source, idsOf(doubted)))])
    })
  })

  /** Gives the ids of the withdrawals that the relay serves. */
  readWithdrawals(source: PageSource, draftIds: string[]): Promise<Set<string>> {
    return this.#readEach(source, draftIds, (ids) => ({ kinds: [DELETION_KIND], '#e': ids }))
  }

  async #asking<T>(patience: Patience, work: (source: PageSource) => Promise<T>): Promise<T> {
    this.memory.readJournal()
    return this.relay.ask(patience, work).finally(() => this.memory.save())
  }

  async #readRevocation(source: PageSource): Promise<void> {
    if (this.#revocation) await this.#readPage(source, this.#revocation)
  }

  async #readLacking(source: PageSource): Promise<void> {
    // More answers may arrive while a request is under way.
    for (;;) {
      const ids = this.memory.lackingDraftIds.filter((id) => !this.#askedFor.has(id))
      if (ids.length === 0) return
      await this.#readById(source, ids)
      for (const id of ids) this.#askedFor.add(id)
    }
  }

  /** Some relays never answer a filter with both ids and a tag, and one that gates drafts refuses their kind without. */
  async #readById(source: PageSource, ids: string[]): Promise<Set<string>> {
    const served = new Set<string>()
    // A page may have been cut short, so what it lacked is asked for again, until a request brings nothing.
    for (let sought = ids; sought.length > 0;) {
      for (const id of await this.#readEach(source, sought, (some) => ({ ids: some }))) served.add(id)
      const rest = sought.filter((id) => !served.has(id))
      sought = rest.length < sought.length ? rest : []
    }
    return served
  }

  async #readEach(source: PageSource, ids: string[], filterFor: (ids: string[]) => Filter): Promise<Set<string>> {
    const served = new Set<string>()
    for (const some of chunks(ids, IDS_PER_FILTER))
      for (const { id } of await this.#readPage(source, filterFor(some))) served.add(id)
    return served
  }

  async #readPage(source: PageSource, filter: Filter): Promise<NostrEvent[]> {
    const page: unknown[] = []
    await source.query([{ ...filter, limit: 500 }], (raw) => page.push(raw))
    const events = eventsIn(page)
    this.memory.keep(events)
    return events
  }
}

const idsOf = (drafts: DraftEntry[]): string[] => drafts.map(({ id }) => id)
