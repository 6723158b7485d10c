import { nowSeconds } from '../../../shared/protocol/base/time'
import { noteSlot, sealNote, type Note } from '../../../shared/protocol/control/notes'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { sealResolution } from '../../../shared/protocol/drafts/sealing'
import { PUBLISH_WINDOW_SECONDS, type NostrEvent } from '../../../shared/protocol/events/event'
import type { Signer } from '../../../shared/protocol/events/signer'
import { lastRank } from '../../../shared/protocol/settings/fold'
import { ok, type Result } from '../../../shared/protocol/base/result'
import type { Answer } from '../store/decision'
import { factsOf } from '../store/drafts'
import type { StoredNote } from '../store/notes'
import type { AnswerKey } from '../store/settings'
import type { Store } from '../store/store'

type Unordered<Each> = Each extends unknown ? Omit<Each, 'order'> : never

/** A relay would take an event with this date, with room for the two clocks to differ. */
const isNearNow = (at: number): boolean => Math.abs(nowSeconds() - at) < PUBLISH_WINDOW_SECONDS - 120

export const isFresh = ({ created_at }: NostrEvent): boolean => isNearNow(created_at)

export const signResolution = (
  store: Store,
  signer: Signer,
  to: AnswerKey,
  payload: ResolutionPayload,
): Result<NostrEvent> =>
  sealResolution(payload, signer, { agent: to.agent, draftId: to.id }, { key: store.senders.conversationKey(to.agent) })

function nextOrder(store: Store, agent: string): number {
  const settings = store.settings.of(agent)
  const last = (settings && lastRank(settings)?.order) ?? 0
  return Math.min(Math.max(Date.now(), last + 1), Number.MAX_SAFE_INTEGER)
}

/**
 * Gives the event to send, and saves it first, so that a crash or a lost OK leads to the same event, never a second.
 * One that has grown too old is signed again as a copy, which keeps the order and the standing of the first.
 */
export function signAnswer(
  store: Store,
  signer: Signer,
  answer: Answer,
  url: string,
): Result<Answer & { signed: NostrEvent }> {
  const { signed, signedIds, state, triedOn = signed ? undefined : [] } = answer
  const tried = state === 'waiting' && triedOn && !triedOn.includes(url) ? { triedOn: [...triedOn, url] } : undefined
  if (signed && isFresh(signed)) {
    if (tried) store.decisions.update(answer, tried)
    return ok({ ...answer, signed })
  }
  const payload = { ...answer.payload }
  if (signed) payload.first ??= { id: signed.id, at: signed.created_at }
  else if (payload.agentPubkey) payload.order = nextOrder(store, payload.agentPubkey)
  const event = signResolution(store, signer, answer, payload)
  if (!event.ok) return event
  const change = { ...tried, payload, isStarted: true, signed: event.value, signedIds: [...signedIds, event.value.id] }
  store.decisions.update(answer, change)
  return ok({ ...answer, ...change })
}

/**
 * For a relay that has turned the answer away for now. If no other may hold it, the signature is thrown away: the
 * owner can then undo the decision, and it is held against the facts again before the next try.
 */
export function forgetTry(store: Store, answer: Answer, url: string): void {
  const triedOn = answer.triedOn?.filter((each) => each !== url)
  if (triedOn?.length !== 0 || answer.state !== 'waiting' || answer.records.length > 0)
    return store.decisions.update(answer, { triedOn })
  const payload = { ...answer.payload, order: undefined, first: undefined }
  store.decisions.update(answer, { triedOn, payload, signed: undefined, isStarted: false, areRecordsWritten: false })
}

/** Stores a resolution that was signed here, and so needs no check. `url` is a relay that has just taken it. */
export function keepResolution(
  store: Store,
  to: AnswerKey,
  payload: ResolutionPayload,
  event: NostrEvent,
  url?: string,
): void {
  const { drafts, senders, relays } = store
  const seq = drafts.resolutionSeq(event.id, to.id) ?? drafts.addResolution(event, factsOf(to.agent, to.id, payload))
  if (payload.status === 'accepted') senders.update(to.agent, { isAttested: true })
  if (url) relays.addSighting(url, seq)
}

/**
 * A relay keeps only the latest event under each `d` tag, so a note is dated after all that came before it. A date far
 * ahead is from a clock that was wrong, and a relay would refuse one that followed it.
 */
export function sealAfter(held: StoredNote | undefined, note: Note, signer: Signer): NostrEvent {
  const earlier = held ? [held.latestAt, held.event.created_at].filter(isNearNow) : []
  return sealNote(note, signer, Math.max(nowSeconds(), ...earlier.map((at) => at + 1)))
}

/** It holds here at once, and goes to each relay when that can be reached. */
export function signNote(store: Store, signer: Signer, stated: Unordered<Note>): void {
  const held = store.notes.table.get(noteSlot(stated, signer))
  const note = { ...stated, order: Math.max(Date.now(), (held?.note.order ?? 0) + 1) }
  store.notes.add(sealAfter(held, note, signer), note, [])
}
