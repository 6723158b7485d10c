import { addTo, groupBy } from '../../shared/protocol/base/collections'
import { fail, type Result } from '../../shared/protocol/base/result'
import { canonicalId } from '../../shared/protocol/drafts/channel'
import { DRAFT_KIND, DRAFT_KINDS, readEnvelope, type Envelope } from '../../shared/protocol/drafts/envelope'
import { mayWithdraw } from '../../shared/protocol/drafts/lifecycle'
import type { DraftPayload, ResolutionPayload } from '../../shared/protocol/drafts/payloads'
import { openDraft, openResolution } from '../../shared/protocol/drafts/sealing'
import { DELETION_KIND, newestFirst, tagValues, type NostrEvent } from '../../shared/protocol/events/event'
import { eventId, isSigned, sha256Hex, verifyEvent } from '../../shared/protocol/events/signatures'
import type { Signer } from '../../shared/protocol/events/signer'

/** An event that passed every check. */
export type Entry<Payload> = NostrEvent & Envelope & { payload: Payload }
export type DraftEntry = Entry<DraftPayload>
export type AnswerEntry = Entry<ResolutionPayload>

/** An event that the book took. `keys` lists what it is looked up by, and is empty if it fails a check. */
export type Filed = { draftIds: string[]; keys(): string[] }

const requestKey = (kind: 'draft' | 'answer', requestId: string): string => sha256Hex(kind + canonicalId(requestId))

/** Decrypting and verifying are put off until an event matters, and done once. */
class Sealed<Payload extends { requestId: string }> {
  #opened?: Result<Payload>
  #entry?: Entry<Payload> | null

  constructor(
    readonly event: NostrEvent,
    readonly envelope: Envelope,
    readonly open: () => Result<Payload>,
  ) {}

  get unverifiedPayload(): Payload | undefined {
    this.#opened ??= this.open()
    return this.#opened.ok ? this.#opened.value : undefined
  }

  /** The entry, if its payload is the one sought and its signature holds. */
  checked(isSought: (payload: Payload) => boolean = () => true): Entry<Payload> | undefined {
    const { event, envelope, unverifiedPayload: payload } = this
    if (!payload || !isSought(payload)) return undefined
    if (this.#entry === undefined) this.#entry = isSigned(event) ? { ...event, ...envelope, payload } : null
    return this.#entry ?? undefined
  }
}

/** The drafts, or the answers. A relay may send several copies of one event, of which some are forged. */
class Shelf<Payload extends { requestId: string }> {
  readonly byDraftId = new Map<string, Sealed<Payload>[]>()
  readonly #byRequest = new Map<string, Sealed<Payload>[]>()
  /** A request id is inside the ciphertext, so these wait until one is sought. */
  readonly #unopened: Sealed<Payload>[] = []

  constructor(readonly kind: 'draft' | 'answer') {}

  add(copy: Sealed<Payload>): Filed {
    const { draftId } = copy.envelope
    addTo(this.byDraftId, draftId, copy)
    this.#unopened.push(copy)
    const keys = (): string[] => {
      const entry = copy.checked()
      return entry ? [draftId, requestKey(this.kind, entry.payload.requestId)] : []
    }
    return { draftIds: [draftId], keys }
  }

  withRequestKey(key: string): Sealed<Payload>[] {
    for (const copy of this.#unopened.splice(0))
      if (copy.unverifiedPayload) addTo(this.#byRequest, requestKey(this.kind, copy.unverifiedPayload.requestId), copy)
    return this.#byRequest.get(key) ?? []
  }
}

const checkedBetween = (copies: Sealed<ResolutionPayload>[], { owner, agent }: Envelope): AnswerEntry[] =>
  copies.flatMap((copy) => (copy.envelope.owner === owner && copy.envelope.agent === agent && copy.checked()) || [])

/** The drafts, answers and withdrawals of one key. It trusts no relay, and forgets nothing. */
export class DraftBook {
  readonly #filed = new Map<string, Filed>()
  readonly #recalled = new Set<string>()
  readonly #drafts = new Shelf<DraftPayload>('draft')
  readonly #answers = new Shelf<ResolutionPayload>('answer')
  readonly #withdrawn = new Set<string>()

  /** `recall` gives the events that earlier runs kept under a key, so that only those that matter are loaded. */
  constructor(
    readonly reader: Signer,
    readonly owner: string | undefined,
    readonly recall: (key: string) => NostrEvent[],
  ) {}

  /** Gives nothing for an event that does not concern this key. */
  add(event: NostrEvent): Filed | undefined {
    if (eventId(event) !== event.id) return undefined
    const filed =
      this.#filed.get(event.id + event.sig) ??
      (event.kind === DELETION_KIND ? this.#addDeletion(event) : this.#addSealed(event))
    if (filed) this.#filed.set(event.id + event.sig, filed)
    return filed
  }

  draft(id: string, isSought?: (payload: DraftPayload) => boolean): DraftEntry | undefined {
    this.#recall(id)
    for (const copy of this.#drafts.byDraftId.get(id) ?? []) {
      const entry = copy.checked(isSought)
      if (entry) return entry
    }
    return undefined
  }

  /** Those that are loaded, newest first. Only as many as the caller goes on to ask for are opened. */
  drafts(isSought?: (payload: DraftPayload) => boolean): Generator<DraftEntry, undefined> {
    return this.#newestFirst([...this.#drafts.byDraftId.values()].flat(), isSought)
  }

  newestWith(requestId: string): DraftEntry | undefined {
    const key = requestKey('draft', requestId)
    this.#recall(key)
    return this.#newestFirst(this.#drafts.withRequestKey(key)).next().value
  }

  answersTo(draft: Envelope): AnswerEntry[] {
    this.#recall(draft.draftId)
    return checkedBetween(this.#answers.byDraftId.get(draft.draftId) ?? [], draft)
  }

  /** The drafts to which an answer is loaded, whether or not the draft itself is known. */
  answeredIds(): string[] {
    return [...this.#answers.byDraftId.keys()]
  }

  isRequestIdAnswered(draft: DraftEntry): boolean {
    const key = requestKey('answer', draft.payload.requestId)
    this.#recall(key)
    return checkedBetween(this.#answers.withRequestKey(key), draft).length > 0
  }

  isWithdrawn({ id }: DraftEntry): boolean {
    this.#recall(id)
    return this.#withdrawn.has(id)
  }

  #recall(key: string): void {
    if (this.#recalled.has(key)) return
    this.#recalled.add(key)
    for (const event of this.recall(key)) this.add(event)
  }

  *#newestFirst(
    copies: Sealed<DraftPayload>[],
    isSought?: (payload: DraftPayload) => boolean,
  ): Generator<DraftEntry, undefined> {
    const sorted = copies.toSorted((a, b) => newestFirst(a.event, b.event))
    // Within one second, the time in the payload tells which came last.
    const writtenAt = (copy: Sealed<DraftPayload>): number => Date.parse(copy.unverifiedPayload?.timestamp ?? '') || 0
    for (const second of groupBy(sorted, ({ event }) => event.created_at).values())
      for (const id of new Set(second.sort((a, b) => writtenAt(b) - writtenAt(a)).map(({ event }) => event.id))) {
        const entry = this.draft(id, isSought)
        if (entry) yield entry
      }
  }

  #addDeletion(event: NostrEvent): Filed | undefined {
    const draftIds = tagValues(event, 'e').filter((id) => {
      const draft = this.draft(id)
      return draft && mayWithdraw(event.pubkey, draft)
    })
    if (draftIds.length === 0 || !verifyEvent(event).ok) return undefined
    for (const id of draftIds) this.#withdrawn.add(id)
    return { draftIds, keys: () => draftIds }
  }

  #addSealed(event: NostrEvent): Filed | undefined {
    const read = DRAFT_KINDS.includes(event.kind) ? readEnvelope(event) : undefined
    if (!read?.ok) return undefined
    const envelope = read.value
    const { reader, owner = envelope.owner } = this
    const isAgent = envelope.agent === reader.pubkey && envelope.owner === owner
    if (!isAgent && envelope.owner !== reader.pubkey) return undefined
    const opener =
      <Payload>(open: (content: string, key: Uint8Array) => Result<Payload>) =>
      (): Result<Payload> => {
        try {
          return open(event.content, reader.keyWith(isAgent ? envelope.owner : envelope.agent))
        } catch {
          return fail('the other party is not a valid key')
        }
      }
    return event.kind === DRAFT_KIND
      ? this.#drafts.add(new Sealed(event, envelope, opener(openDraft)))
      : this.#answers.add(new Sealed(event, envelope, opener(openResolution)))
  }
}
