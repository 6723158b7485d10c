import type { NostrEvent } from '../events/event'
import { fieldsOf, type DraftRequest, type Field } from '../drafts/fields'
import type { ResolutionPayload } from '../drafts/payloads'

export type Acceptance = {
  draftId: string
  /** The agent that was changed. */
  agent: string
  /** The request as accepted, with the owner's edits. */
  request: DraftRequest
  /** When the resolution was signed, in seconds. */
  at: number
  /** When the owner decided, in milliseconds. It orders decisions that left the outbox in the same second. */
  decidedAtMs: number
}

type Moment = Pick<Acceptance, 'draftId' | 'at' | 'decidedAtMs'>

export type Setting = Moment & { value: string }
/** `agentName` is the name that the last accepted update used, for an agent whose own name was never set. */
export type Configuration = Partial<Record<Field | 'agentName', Setting>>

export const decisionTimeMs = (payload: Pick<ResolutionPayload, 'timestamp'>): number =>
  Date.parse(payload.timestamp) || 0

/** `resolution` is the one that stands for this draft. */
export function acceptanceOf(
  draft: { id: string; request: DraftRequest },
  resolution: Pick<NostrEvent, 'created_at'> & { payload: ResolutionPayload },
): Acceptance | undefined {
  const { status, agentPubkey, applied } = resolution.payload
  if (status !== 'accepted' || !agentPubkey) return undefined
  const times = { at: resolution.created_at, decidedAtMs: decisionTimeMs(resolution.payload) }
  return { draftId: draft.id, agent: agentPubkey, request: applied ?? draft.request, ...times }
}

export const inAcceptedOrder = (a: Moment, b: Moment): number =>
  a.at - b.at || a.decidedAtMs - b.decidedAtMs || (a.draftId < b.draftId ? -1 : a.draftId > b.draftId ? 1 : 0)

export const settingsIn = (request: DraftRequest): (keyof Configuration)[] =>
  request.agentName === undefined ? fieldsOf(request) : [...fieldsOf(request), 'agentName']

/** Each field keeps the value of the last acceptance that sets it, in whatever order acceptances are applied. */
export function withAcceptance(configuration: Configuration, acceptance: Acceptance): Configuration {
  const { request, draftId, at, decidedAtMs } = acceptance
  const next = { ...configuration }
  for (const field of settingsIn(request)) {
    const held = next[field]
    if (!held || inAcceptedOrder(held, acceptance) <= 0)
      next[field] = { value: request[field] ?? '', draftId, at, decidedAtMs }
  }
  return next
}

/** An agent's approved configuration. Acceptances that name another agent are left out. */
export const foldConfiguration = (agent: string, acceptances: readonly Acceptance[]): Configuration =>
  acceptances.filter((each) => each.agent === agent).reduce(withAcceptance, {})
