import { oldestFirst, type NostrEvent } from '../nostr/event'
import { fieldsOf, type DraftRequest, type Field } from './fields'
import type { ResolutionPayload } from './payloads'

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

export type Setting = { value: string; draftId: string; at: number }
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

export const inAcceptedOrder = (a: Acceptance, b: Acceptance): number =>
  a.at - b.at ||
  a.decidedAtMs - b.decidedAtMs ||
  oldestFirst({ id: a.draftId, created_at: 0 }, { id: b.draftId, created_at: 0 })

export const settingsIn = (request: DraftRequest): (keyof Configuration)[] =>
  request.agentName === undefined ? fieldsOf(request) : [...fieldsOf(request), 'agentName']

/** Each field takes its value from the last acceptance that names this agent and sets that field. */
export function foldConfiguration(agent: string, acceptances: readonly Acceptance[]): Configuration {
  const configuration: Configuration = {}
  for (const { request, draftId, at } of acceptances.filter((each) => each.agent === agent).sort(inAcceptedOrder))
    for (const field of settingsIn(request)) configuration[field] = { value: request[field] ?? '', draftId, at }
  return configuration
}
