// Times are Unix seconds. Every name, value and reason may hold an agent's text.
import type { Verdict } from '../../protocol/drafts/fields'
import type { Comment, Origin } from '../../protocol/drafts/payloads'
import type { Action, SettingKey } from '../../protocol/drafts/request'
import type { CurrentValue } from '../agents/current-value'
import type { Person, Sender } from '../agents/people'

export const OUTCOMES = ['accepted', 'declined', 'superseded', 'pending', 'withdrawn', 'expired', 'reused-id'] as const
export type Outcome = (typeof OUTCOMES)[number]

export const OUTCOME_LABELS: Record<Outcome, string> = {
  accepted: 'Accepted',
  declined: 'Declined',
  superseded: 'Superseded',
  pending: 'Pending',
  withdrawn: 'Withdrawn',
  expired: 'Expired',
  'reused-id': 'Reused request id',
}

/** Why the owner changed an agent with no draft. */
export type OwnChangeKind = Exclude<Origin['kind'], 'request'>

/** A draft with what became of it, or a change that the owner made with no draft. */
export type HistoryRow = {
  id: string
  /** The agent's name, as the draft or the change gives it. */
  name: string
  /** Null when only the decision is known: the draft is on no relay, or cannot be decrypted. */
  action: Action | null
  keys: SettingKey[]
  /** For the owner's own change, the agent that it went to. */
  sender: Sender
  ownChange: OwnChangeKind | null
  sentAt: number | null
  decidedAt: number | null
  outcome: Outcome
  reason: string
  isEdited: boolean
  /** The owner signed decisions that disagree. */
  hasConflict: boolean
}

export type SignedDecision = { id: string; at: number; verdict: Verdict; reason: string }

/** A null value is a deleted file. */
export type RecordedChange = {
  key: SettingKey
  proposed: string | null
  /** What the owner accepted in its place, or that they left this setting out. */
  edited: { value: string | null } | 'left-out' | null
  /** As it stood when the draft was decided. Null when that is unknown, or it was never set. */
  before: CurrentValue | null
}

export type HistoryEntry = HistoryRow & {
  requestId: string
  channel: { id: string; name: string | null } | null
  /** The agent that the draft changed, or would have. Null when that cannot be told. */
  target: (Person & { key: string }) | null
  /** The target's version that this made. */
  version: number | null
  /** The agent's rationale. */
  why: string
  comments: Comment[]
  changes: RecordedChange[]
  /** Earliest first. The first one stands. */
  decisions: SignedDecision[]
  /** For a reused request id: the draft that was answered under it. */
  reusedFrom: string | null
}
