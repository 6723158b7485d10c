import type { Parties } from './envelope'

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
