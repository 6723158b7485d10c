import type { ResolutionPayload } from '../drafts/payloads'
import type { DraftRequest } from '../drafts/request'
import { oldestFirst } from '../events/event'
import { sha256Hex } from '../events/signatures'

/** A 44301 that passed every check. */
export type SignedResolution = { id: string; created_at: number; payload: ResolutionPayload }

/** Where an acceptance stands among those of its agent. Signing it again changes none of this. */
export type Rank = {
  /** The id of the draft that was accepted. The owner's own change has an id of its own. */
  id: string
  order: number
  decidedAtMs: number
  /** When it was first signed, in seconds. */
  at: number
}

/** `agent` is the one that was changed. `request` is as accepted, and is null where the draft cannot be read. */
export type Acceptance = Rank & { agent: string; request: DraftRequest | null }

export const decisionTimeMs = (payload: Pick<ResolutionPayload, 'timestamp'>): number =>
  Date.parse(payload.timestamp) || 0

/** The same for every copy of one decision. */
export const firstSignature = ({ id, created_at, payload }: SignedResolution): { id: string; created_at: number } =>
  payload.first ? { id: payload.first.id, created_at: payload.first.at } : { id, created_at }

/** Of several resolutions of one draft the earliest stands, and comes first here. */
export const inStandingOrder = (a: SignedResolution, b: SignedResolution): number =>
  oldestFirst(firstSignature(a), firstSignature(b)) || oldestFirst(a, b)

export const standing = <T extends SignedResolution>(resolutions: readonly T[]): T | undefined =>
  resolutions.toSorted(inStandingOrder)[0]

/** One resolution for each decision, the standing one first: a copy that was signed again is not a second decision. */
export function distinctDecisions<T extends SignedResolution>(resolutions: readonly T[]): T[] {
  const sorted = resolutions.toSorted(inStandingOrder)
  return sorted.filter((each, i) => i === 0 || firstSignature(each).id !== firstSignature(sorted[i - 1]!).id)
}

export function disagree(resolutions: readonly SignedResolution[]): boolean {
  const outcome = ({ payload }: SignedResolution): string =>
    JSON.stringify([payload.status, payload.agentPubkey, payload.applied])
  return new Set(distinctDecisions(resolutions).map(outcome)).size > 1
}

/** Joins a draft to its answers. `drafted` is missing where the draft is not known, as for the owner's own change. */
export function acceptanceOf(
  draftId: string,
  resolutions: readonly SignedResolution[],
  drafted?: DraftRequest,
): Acceptance | undefined {
  const answer = standing(resolutions)
  if (!answer) return undefined
  const { status, agentPubkey, order, origin } = answer.payload
  if (status !== 'accepted' || !agentPubkey) return undefined
  const first = firstSignature(answer)
  const copy = resolutions.find((each) => each.payload.applied && firstSignature(each).id === first.id)
  return {
    id: origin?.kind === 'request' ? origin.draftId : draftId,
    order: order ?? first.created_at * 1000,
    decidedAtMs: decisionTimeMs(answer.payload),
    at: first.created_at,
    agent: agentPubkey,
    request: copy?.payload.applied ?? drafted ?? null,
  }
}

export const inAcceptedOrder = (a: Omit<Rank, 'at'>, b: Omit<Rank, 'at'>): number =>
  a.order - b.order || a.decidedAtMs - b.decidedAtMs || (a.id < b.id ? -1 : a.id > b.id ? 1 : 0)

/** The `e` id under which an accepted draft is passed on. Every computer derives the same, so two copies are one. */
export const passedOnId = (draftId: string): string => sha256Hex(`countersign:passed-on:${draftId}`)
