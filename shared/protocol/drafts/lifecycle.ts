import { oldestFirst, type NostrEvent } from '../events/event'
import type { Parties } from './envelope'

type Dated = Pick<NostrEvent, 'id' | 'created_at'>

/** What is known about one draft. Every event behind it has passed all its checks, and is for the draft's own agent. */
export type DraftFacts = {
  /** A resolution names the draft in its `e` tag. */
  isAnswered: boolean
  /** A resolution of some draft carries this draft's `requestId`. */
  isRequestIdAnswered: boolean
  isDeleted: boolean
  expiresAt: number | null
}

export type DraftState = 'pending' | 'resolved' | 'reused-id' | 'withdrawn' | 'expired'

/** Only the `e` tag carries a verdict: a draft that reuses an answered `requestId` is closed, and inherits nothing. */
export function draftState(facts: DraftFacts, now: number): DraftState {
  if (facts.isAnswered) return 'resolved'
  if (facts.isRequestIdAnswered) return 'reused-id'
  if (facts.isDeleted) return 'withdrawn'
  return facts.expiresAt !== null && facts.expiresAt <= now ? 'expired' : 'pending'
}

export const mayWithdraw = (author: string, { owner, agent }: Parties): boolean => author === agent || author === owner

/** Of several resolutions of one draft, the earliest stands. */
export const standing = <T extends Dated>(resolutions: readonly T[]): T | undefined =>
  resolutions.toSorted(oldestFirst)[0]

type Outcome = { status: string; agentPubkey?: string; applied?: unknown }

/** The same decision signed twice, for a relay that was down for long, is no conflict. */
export const disagree = (payloads: readonly Outcome[]): boolean =>
  new Set(payloads.map(({ status, agentPubkey, applied }) => JSON.stringify([status, agentPubkey, applied]))).size > 1
