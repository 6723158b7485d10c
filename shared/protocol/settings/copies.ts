// A resolution that is signed again, for another relay or another agent, keeps its place in the order.
import { EDITED_PREFIX } from '../drafts/fields'
import { isEdited, type ResolutionPayload } from '../drafts/payloads'
import type { DraftRequest } from '../drafts/request'
import { serialiseResolution } from '../drafts/sealing'
import { sha256Hex } from '../events/signatures'
import { firstSignature, passedOnId, type SignedResolution } from './acceptance'

/** A UUID that every computer derives alike. */
const requestIdFor = (draftId: string): string =>
  sha256Hex(passedOnId(draftId)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')

/** Where the copy would be too large for one event, the owner's words give way to the settings. */
export function copyOf(original: SignedResolution, added: Partial<ResolutionPayload> = {}): ResolutionPayload {
  const { id, created_at: at } = firstSignature(original)
  const copy = { ...original.payload, first: { id, at }, ...added }
  if (serialiseResolution(copy).ok) return copy
  return { ...copy, comments: undefined, reason: isEdited(original.payload) ? EDITED_PREFIX : undefined }
}

/** Only its sender can read the answer to a draft, so the agent that it changes is sent a change of its own. */
export function passedOn(
  original: SignedResolution,
  { id: draftId, agent: sender }: { id: string; agent: string },
  applied: DraftRequest,
): ResolutionPayload {
  const origin = { kind: 'request', draftId, sender } as const
  return copyOf(original, { requestId: requestIdFor(draftId), origin, applied, comments: undefined })
}

/** Takes back what was passed on, once `earlier` turns out to stand. It is dated as that is, so it stands too. */
export function takenBack(earlier: SignedResolution, draftId: string): ResolutionPayload {
  const { timestamp, first } = copyOf(earlier)
  const reason = 'Another answer to this request came first'
  return { version: 1, requestId: requestIdFor(draftId), status: 'superseded', timestamp, reason, first }
}

/** A payload as it will be once it is signed, with the longest values that signing can add. */
const atItsLongest = (payload: ResolutionPayload): SignedResolution => ({
  id: '0'.repeat(64),
  created_at: Number.MAX_SAFE_INTEGER,
  payload: { ...payload, order: Number.MAX_SAFE_INTEGER },
})

function whyTooLarge(payload: ResolutionPayload): string | undefined {
  const text = serialiseResolution(payload)
  return text.ok ? undefined : `It cannot be sent: ${text.error}.`
}

/** Leaves room for signing it again, with every word kept. */
export function sizeProblem(payload: ResolutionPayload): string | undefined {
  const signed = atItsLongest(payload)
  return whyTooLarge({ ...signed.payload, first: copyOf(signed).first })
}

export function passingOnProblem(payload: ResolutionPayload, request: DraftRequest): string | undefined {
  const signed = atItsLongest(payload)
  return whyTooLarge(passedOn(signed, { id: signed.id, agent: signed.id }, request))
}
