import type { Action, DraftRequest, Field, FieldValues, Verdict } from '../protocol/drafts/fields'
import type { RelayFault } from '../node/relay/relay-error'
import type { Result } from '../protocol/base/result'

// Times are Unix seconds, unless the name ends in Ms. Every name, value and message may hold an agent's text.

export type Person = { pubkey: string; name: string | null }
/** `relay`: only a relay that enforces NIP-AD says that this is the owner's agent. */
export type Trust = 'attested' | 'relay' | 'unverified'
export type Sender = Person & { trust: Trust; muted: boolean }
export type Channel = { id: string; name: string | null }

export type RiskKind =
  | 'hidden-text'
  | 'wider-access'
  | 'other-agent'
  | 'lookalike-name'
  | 'replaces-agent'
  | 'readable-prompt'
  | 'unverified-sender'
  | 'relay-vouched'
/** `explanation` is a plain sentence or two. */
export type Risk = { kind: RiskKind; explanation: string }

export type QueueRow = {
  id: string
  /** The agent's name, from the draft. */
  name: string
  action: Action
  fields: Field[]
  sender: Sender
  channel: Channel
  sentAt: number
  /** The older revisions stacked under this one, newest first. */
  older: string[]
  risks: RiskKind[]
  /** As `Review.basis`, for deciding several rows at once. */
  basis: string
  /** Why a decision on this draft came back unsent. */
  returned: string | null
}

export type Queue = {
  /** Newest first, with muted senders last. Drafts that have a decision in the outbox are left out. */
  rows: QueueRow[]
  unverified: QueueRow[]
  /** Pending drafts from verified senders, stacked revisions included. */
  pending: number
  /** Drafts from unverified senders that were over the limit, and stay on the relay. */
  unverifiedLeftOut: number
  rejected: number
  agents: number
}

export type ValueSource = { from: 'draft' | 'outbox' | 'persona' | 'instance'; id: string; at: number }
/** A `value` of null is a field that the Buzz record leaves to Buzz Desktop's own default. */
export type CurrentValue = { value: string | null; source: ValueSource }

export type Change = {
  field: Field
  /** With the owner's edits. */
  proposed: string
  /** Null when the current value is unknown, or the agent is new. */
  current: CurrentValue | null
  changedSinceSent: boolean
}

/** An agent that a draft could mean. `key` is what to pass back as `target`. */
export type Target = Person & { key: string; detail: string }

export type Revision = { id: string; sentAt: number; request: DraftRequest }

export type Review = {
  id: string
  /** Anything but `pending` cannot be decided: `deciding` is in the outbox, `resolved` was signed here or elsewhere. */
  state: 'pending' | 'deciding' | 'resolved' | 'reused-id' | 'withdrawn' | 'expired'
  verdict: Verdict | null
  name: string
  action: Action
  /** As the agent sent it. */
  request: DraftRequest
  sender: Sender
  channel: Channel
  sentAt: number
  expiresAt: number | null
  /** Null until the owner picks one of `candidates`. */
  target: Target | null
  /** Two or more when the name is ambiguous, and otherwise empty. */
  candidates: Target[]
  changes: Change[]
  risks: Risk[]
  /** Pending revisions that deciding this one supersedes, newest first. */
  older: Revision[]
  /** A pending revision that covers this one. */
  newerId: string | null
  /** What accepting will write, whom it affects and what is left to do, a sentence each. */
  effects: string[]
  /** Why it cannot be accepted as it stands, a sentence each. Declining and superseding still work. */
  blockers: string[]
  /** Identifies the target, current values and risks that were shown. */
  basis: string
  returned: string | null
  /** History is still being checked, so the current values may yet change. */
  provisional: boolean
}

export type ReviewChoice = {
  id: string
  target?: string
  /** New values, for fields that the draft sets. */
  edits?: FieldValues
}

export type DecisionRequest = {
  verdict: Verdict
  reason: string
  /** The owner confirmed the risks. It counts for a single draft only: accepting several skips the risky ones. */
  confirmed: boolean
  /** `older` holds the revisions that were shown; no other is superseded. */
  drafts: (ReviewChoice & { basis: string; older: string[] })[]
}

/** `batch` is null when every draft was skipped. */
export type Decided = { batch: number | null; skipped: { id: string; name: string; why: string }[] }

export type DecisionView = {
  draftId: string
  /** Decisions made by one action share a batch, and one undo. */
  batch: number
  name: string
  verdict: Verdict
  /** Superseded only because a newer revision was decided. */
  isStacked: boolean
  undoUntilMs: number
  /**
   * `sent`: a relay said OK. `refused`: every relay said no. `outdated`: the current value changed first. Those two
   * are back in the queue. `dropped`: another computer decided first, or the draft was withdrawn.
   */
  state: 'undoable' | 'waiting' | 'sent' | 'refused' | 'outdated' | 'dropped'
  /** What it is waiting for, or what went wrong. */
  detail: string | null
  /** For an acceptance: what was written and what is left to do, a sentence each. */
  report: string[]
}

export type RelayState = {
  url: string
  phase: 'connecting' | 'syncing' | 'live' | 'down'
  /** When the phase or the problem began. */
  since: number
  /** The message names the cause and the fix. A `live` relay can have one too. */
  problem: { fault: RelayFault | 'no-nip-ad' | 'incomplete' | 'storage'; message: string } | null
}

export type SyncState = {
  /** `checking`: all has arrived, and signatures or senders are being verified. */
  phase: 'connecting' | 'syncing' | 'checking' | 'up-to-date' | 'problem'
  relays: RelayState[]
  received: number
  checked: number
}

export type RejectedEvent = {
  id: string
  kind: number | null
  sender: Person | null
  at: number
  relay: string | null
  cause: string
}

export type AgentSummary = Person & {
  /** A Buzz persona with no instance has a `key` of its own, and an empty `pubkey`. */
  key: string
  origin: 'buzz' | 'accepted' | 'attested'
  pending: number
  muted: boolean
  changedAt: number | null
}

export type AgentDetail = AgentSummary & {
  configuration: Partial<Record<Field, CurrentValue>>
  /** Who can talk to it, where `respondTo` is `allowlist`. */
  allowlist: Person[]
  sharesPersonaWith: Person[]
  pendingDrafts: QueueRow[]
}

export type Attested = { pubkey: string; relayUrls: string[]; authTag: string }

export type InboxCalls = {
  review(args: ReviewChoice): Review | null
  /** Succeeds only once the decision is on disk. */
  decide(args: DecisionRequest): Result<Decided>
  /** Gives the ids of the drafts that are pending again. */
  undo(args: { batch: number }): Result<string[]>
  /** Clears finished decisions from the list. */
  dismissDecisions(args: { draftIds: string[] }): void
  mute(args: { pubkey: string; muted: boolean }): void
  rejected(args: Record<string, never>): RejectedEvent[]
  agents(args: Record<string, never>): AgentSummary[]
  agent(args: { key: string }): AgentDetail | null
  /** Takes the public key as typed. */
  attest(args: { publicKey: string; name: string }): Result<Attested>
  retryRelays(args: Record<string, never>): void
}

export type InboxTopics = {
  queue: Queue
  sync: SyncState
  /** Unsent decisions, and recent finished ones. Newest first. */
  decisions: DecisionView[]
  /** Grows whenever stored data changes: screens that fetch by call fetch again. */
  revision: number
}
