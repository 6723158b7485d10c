import { chunks } from '../../shared/protocol/base/collections'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../shared/protocol/drafts/envelope'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { DELETION_KIND, type Filter, type NostrEvent } from '../../shared/protocol/events/event'
import type { Journal } from './journal'
import { Ledger, type AnswerEntry, type DraftEntry } from './ledger'
import type { Link } from './link'
import { canonicalUuid } from './proposal'
import type { Draft, DraftRef } from './types'

/** Most questions are about a recent draft, so the first page is small. */
const FIRST_PAGE_SIZE = 50
const IDS_PER_FILTER = 400

/** The drafts that the relay served during one call. The ledger also knows drafts that it no longer serves. */
export type Served = Set<string>

/** Fills the ledger from the journal and the relay, fetching no more than each question needs. */
export class Records {
  readonly ledger: Ledger
  readonly #mine: Filter

  constructor(
    readonly link: Link,
    readonly journal?: Journal,
  ) {
    this.ledger = new Ledger(link.options)
    this.#mine = { '#p': [link.options.identity.pubkey] }
    for (const raw of journal?.read() ?? []) this.ledger.add(raw)
  }

  get answersFilter(): Filter {
    return { kinds: [RESOLUTION_KIND], ...this.#mine }
  }

  keep(events: NostrEvent[]): void {
    for (const event of events) this.ledger.add(event)
    this.journal?.keep(events)
  }

  /** Reads drafts, newest first, until `isEnough` or the end. */
  async readDrafts(isEnough: (served: Served) => boolean, signal?: AbortSignal): Promise<Served> {
    const served: Served = new Set()
    for await (const page of this.link.pages({ kinds: [DRAFT_KIND], ...this.#mine }, signal, FIRST_PAGE_SIZE)) {
      for (const event of page) {
        this.ledger.add(event)
        served.add(event.id)
      }
      if (isEnough(served)) break
    }
    return served
  }

  async find(ref: DraftRef, signal?: AbortSignal): Promise<[DraftEntry | undefined, Served]> {
    if (typeof ref !== 'string') {
      const served = await this.readDraftsById([ref.eventId], signal)
      return [this.ledger.draft(ref.eventId), served]
    }
    // Other writers may use any text as an id.
    const spelling = (id: string): string => canonicalUuid(id) ?? id.trim()
    const sought = spelling(ref)
    const isSought = ({ requestId }: DraftPayload): boolean => spelling(requestId) === sought
    const newest = (): DraftEntry | undefined => this.ledger.drafts(isSought).next().value
    const served = await this.readDrafts((ids) => ids.has(newest()?.id ?? ''), signal)
    return [newest(), served]
  }

  async readDraftsById(ids: string[], signal?: AbortSignal): Promise<Served> {
    const filters = chunks(ids, IDS_PER_FILTER).map((some) => ({ kinds: [DRAFT_KIND], ...this.#mine, ids: some }))
    return this.#read(filters, signal)
  }

  /** Asks what became of these drafts, and journals the answers. */
  async describe(drafts: DraftEntry[], served: Served, signal?: AbortSignal): Promise<Draft[]> {
    const naming = (some: DraftEntry[], filter: Filter): Filter[] =>
      chunks(some, IDS_PER_FILTER).map((chunk) => ({ ...filter, '#e': chunk.map(({ id }) => id) }))

    await this.#read(naming(drafts, this.answersFilter), signal)
    const open = drafts.filter((draft) => !this.ledger.answerTo(draft))
    // An answer to any other draft may carry the same requestId.
    if (open.length > 0) await this.#read([this.answersFilter, ...naming(open, { kinds: [DELETION_KIND] })], signal)
    this.#journalAnswers(drafts.flatMap((draft) => this.ledger.answerTo(draft) ?? []))
    return drafts.map((draft) => this.ledger.describe(draft, served.has(draft.id)))
  }

  /** The standing answers to this agent, with the drafts that they accept. */
  async readAnswers(owner: string, fromRelay: boolean, signal?: AbortSignal): Promise<AnswerEntry[]> {
    if (fromRelay) await this.#read([{ ...this.answersFilter, authors: [owner] }], signal)
    const answers = this.ledger.standingAnswers(owner, this.link.options.identity.pubkey)
    const unread = answers.filter(
      ({ payload, draftId }) => payload.status === 'accepted' && !this.ledger.draft(draftId),
    )
    await this.readDraftsById(
      unread.map(({ draftId }) => draftId),
      signal,
    )
    this.#journalAnswers(answers)
    return answers
  }

  #journalAnswers(answers: AnswerEntry[]): void {
    const withDraft = ({ event, draftId, payload }: AnswerEntry): NostrEvent[] => {
      const draft = payload.status === 'accepted' ? this.ledger.draft(draftId) : undefined
      return draft ? [draft.event, event] : [event]
    }
    this.journal?.keep(answers.flatMap(withDraft))
  }

  async #read(filters: Filter[], signal?: AbortSignal): Promise<Served> {
    const served: Served = new Set()
    for (const filter of filters)
      for await (const page of this.link.pages(filter, signal))
        for (const event of page) {
          this.ledger.add(event)
          served.add(event.id)
        }
    return served
  }
}
