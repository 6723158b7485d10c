import { addTo, groupBy, remembered } from '../../shared/protocol/base/collections'
import { DRAFT_KIND, DRAFT_KINDS, readEnvelope, type Envelope } from '../../shared/protocol/drafts/envelope'
import { draftState, mayWithdraw, standing } from '../../shared/protocol/drafts/lifecycle'
import type { DraftPayload, ResolutionPayload } from '../../shared/protocol/drafts/payloads'
import { conversationKey, openDraft, openResolution } from '../../shared/protocol/drafts/sealing'
import {
  DELETION_KIND,
  expiryOf,
  newestFirst,
  parseEvent,
  tagValues,
  type NostrEvent,
} from '../../shared/protocol/events/event'
import { eventId, isSignedBy } from '../../shared/protocol/events/signatures'
import { fail, type Result } from '../../shared/protocol/base/result'
import { nowSeconds } from '../../shared/protocol/base/time'
import type { Credentials } from './options'
import type { Draft, Resolution } from './types'

/** An event that passed every check. */
export type Entry<Payload> = NostrEvent & Envelope & { event: NostrEvent; payload: Payload }
export type DraftEntry = Entry<DraftPayload>
export type AnswerEntry = Entry<ResolutionPayload>

/** Decrypting and verifying are put off until an event matters, and done once. */
class Sealed<Payload> {
  #opened?: Result<Payload>
  #isSigned?: boolean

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
    this.#isSigned ??= isSignedBy(event.id, event.pubkey, event.sig)
    return this.#isSigned ? { ...event, ...envelope, event, payload } : undefined
  }
}

const pairOf = ({ owner, agent }: Envelope): string => owner + agent

function describeAnswer(answer: AnswerEntry, draft: DraftEntry): Resolution {
  const { status, reason, agentPubkey, applied } = answer.payload
  const accepted = status === 'accepted' && { agentPubkey, applied: { ...(applied ?? draft.payload.request) } }
  return { eventId: answer.id, status, reason, createdAt: answer.created_at, edited: Boolean(applied), ...accepted }
}

/** Every draft, answer and withdrawal of one key that has been seen. It trusts no relay, and forgets nothing. */
export class Ledger {
  readonly #seen = new Set<string>()
  readonly #keys = new Map<string, Uint8Array>()
  /** By event id. A relay may send several copies, of which some are forged. */
  readonly #drafts = new Map<string, Sealed<DraftPayload>[]>()
  /** By pair, then by draft id. */
  readonly #answers = new Map<string, Map<string, Sealed<ResolutionPayload>[]>>()
  /** By pair. Built when first needed, since it takes opening every answer. */
  readonly #answersByRequestId = new Map<string, Map<string | undefined, Sealed<ResolutionPayload>[]>>()
  readonly #deletions = new Map<string, NostrEvent[]>()

  constructor(readonly credentials: Credentials) {}

  keyWith(otherParty: string): Uint8Array {
    return remembered(this.#keys, otherParty, () => conversationKey(this.credentials.identity, otherParty))
  }

  add(raw: unknown): void {
    const parsed = parseEvent(raw)
    if (!parsed.ok) return
    const event = parsed.value
    if (this.#seen.has(event.id + event.sig) || eventId(event) !== event.id) return
    this.#seen.add(event.id + event.sig)
    if (event.kind === DELETION_KIND) for (const id of tagValues(event, 'e')) addTo(this.#deletions, id, event)
    else if (DRAFT_KINDS.includes(event.kind)) this.#addSealed(event)
  }

  draft(id: string, isSought?: (payload: DraftPayload) => boolean): DraftEntry | undefined {
    for (const copy of this.#drafts.get(id) ?? []) {
      const entry = copy.checked(isSought)
      if (entry) return entry
    }
    return undefined
  }

  /** Newest first. Only those that the caller goes on to ask for are opened. */
  *drafts(isSought?: (payload: DraftPayload) => boolean): Generator<DraftEntry, undefined> {
    const copies = [...this.#drafts.values()].flatMap(([first]) => first ?? [])
    const seconds = groupBy(
      copies.sort((a, b) => newestFirst(a.event, b.event)),
      ({ event }) => event.created_at,
    )
    // Within one second, the time in the payload tells which came last.
    const writtenAt = (copy: Sealed<DraftPayload>): number => Date.parse(copy.unverifiedPayload?.timestamp ?? '') || 0
    for (const second of seconds.values())
      for (const {
        event: { id },
      } of second.sort((a, b) => writtenAt(b) - writtenAt(a))) {
        const entry = this.draft(id, isSought)
        if (entry) yield entry
      }
  }

  answerTo(draft: Envelope): AnswerEntry | undefined {
    const answers = this.#answers.get(pairOf(draft))?.get(draft.draftId) ?? []
    return standing(answers.flatMap((answer) => answer.checked() ?? []))
  }

  /** The answer that stands for each draft between two keys, whether or not the draft itself is known. */
  standingAnswers(owner: string, agent: string): AnswerEntry[] {
    const draftIds = [...(this.#answers.get(owner + agent)?.keys() ?? [])]
    return draftIds.flatMap((draftId) => this.answerTo({ owner, agent, draftId }) ?? [])
  }

  describe(draft: DraftEntry, isOnRelay: boolean): Draft {
    const { requestId, action, channelId, request } = draft.payload
    const answer = this.answerTo(draft)
    const expiresAt = expiryOf(draft)
    const facts = {
      isAnswered: answer !== undefined,
      isRequestIdAnswered: answer !== undefined || this.#isRequestIdAnswered(draft),
      isDeleted: this.#isDeleted(draft),
      expiresAt,
    }
    const state = draftState(facts, nowSeconds())
    return {
      requestId,
      eventId: draft.id,
      action,
      channelId,
      agentPubkey: draft.agent,
      ownerPubkey: draft.owner,
      createdAt: draft.created_at,
      expiresAt: expiresAt ?? undefined,
      request: { ...request },
      status: state === 'pending' && !isOnRelay ? 'missing' : state,
      resolution: answer && describeAnswer(answer, draft),
    }
  }

  #addSealed(event: NostrEvent): void {
    const read = readEnvelope(event)
    if (!read.ok) return
    const envelope = read.value
    const { identity, owner = envelope.owner } = this.credentials
    const isAgent = envelope.agent === identity.pubkey && envelope.owner === owner
    if (!isAgent && envelope.owner !== identity.pubkey) return
    const opener =
      <Payload>(open: (content: string, key: Uint8Array) => Result<Payload>) =>
      (): Result<Payload> => {
        try {
          return open(event.content, this.keyWith(isAgent ? envelope.owner : envelope.agent))
        } catch {
          return fail('the other party is not a valid key')
        }
      }
    if (event.kind === DRAFT_KIND) return addTo(this.#drafts, event.id, new Sealed(event, envelope, opener(openDraft)))
    this.#answersByRequestId.delete(pairOf(envelope))
    const answers = remembered(this.#answers, pairOf(envelope), () => new Map())
    addTo(answers, envelope.draftId, new Sealed(event, envelope, opener(openResolution)))
  }

  #isRequestIdAnswered(draft: DraftEntry): boolean {
    const byRequestId = remembered(this.#answersByRequestId, pairOf(draft), () => {
      const answers = [...(this.#answers.get(pairOf(draft))?.values() ?? [])].flat()
      return groupBy(answers, (answer) => answer.unverifiedPayload?.requestId)
    })
    return byRequestId.get(draft.payload.requestId)?.some((answer) => answer.checked()) ?? false
  }

  #isDeleted(draft: DraftEntry): boolean {
    const deletions = this.#deletions.get(draft.id) ?? []
    return deletions.some(({ id, pubkey, sig }) => mayWithdraw(pubkey, draft) && isSignedBy(id, pubkey, sig))
  }
}
