// Times are Unix seconds, unless the name ends in Ms. Every name, value and message may hold an agent's text.
import type { RelayFault } from '../node/relay/relay-error'
import type { Result } from '../protocol/base/result'
import type { Verdict } from '../protocol/drafts/fields'
import type { DraftState } from '../protocol/drafts/lifecycle'
import type { Comment, Origin } from '../protocol/drafts/payloads'
import type { Action, SettingKey, SettingValues } from '../protocol/drafts/request'
import type { CurrentValue } from '../review/agents/current-value'
import type { Person, Sender } from '../review/agents/people'
import type { Risk, RiskKind } from '../review/drafts/risk-kinds'

export type { CurrentValue, Person, Risk, RiskKind, Sender }
export type { Trust } from '../review/agents/people'
export type { ValueSource } from '../review/agents/current-value'
export type { AgentDetail, AgentSummary, Attested } from './agents'

export type Channel = { id: string; name: string | null }

/** One setting of a row. A short one has its new `value`; a prompt or file has `words`, unless the current prompt is unknown. */
export type ChangeSummary = {
  key: SettingKey
  value: string | null
  words: { added: number; removed: number } | null
  isDeletion: boolean
}

export type QueueRow = {
  id: string
  /** The agent's name, from the draft. For a file, the sender's name. */
  name: string
  action: Action
  changes: ChangeSummary[]
  sender: Sender
  channel: Channel
  /** A date in the future counts as the time of arrival. */
  sentAt: number
  /** Orders drafts of the same second. */
  writtenAtMs: number
  /** The older revisions stacked under this one, newest first. */
  older: string[]
  risks: RiskKind[]
  /** As `Review.basis`, for deciding several rows at once. */
  basis: string
  /** Why a decision on this draft came back unsent. */
  returned: string | null
  /** An edit to a watched file, which is out of the file until it is accepted. */
  isHeld: boolean
  /** Accepting makes a key for a new agent, and leaves the sender as it is. */
  isNewAgent: boolean
  /** The owner's last verdict on these settings was a decline with comments. */
  isAfterComments: boolean
  /** Unsent work is saved for it, so accepting several at once skips it. */
  hasWork: boolean
}

export type QueueCounts = {
  /** Pending drafts from verified senders, stacked revisions included. */
  pending: number
  /** Drafts from unverified senders that were over the limit, and stay on the relay. */
  unverifiedLeftOut: number
  rejected: number
  agents: number
}

export type Queue = QueueCounts & {
  /** Newest first, with muted senders last. Drafts that have a decision in the outbox are left out. */
  rows: QueueRow[]
  /** Set aside: from senders that are unverified or revoked, as `sender.trust` says. */
  unverified: QueueRow[]
}

export type Change = {
  key: SettingKey
  /** As the agent sent it. Null deletes a file. */
  sent: string | null
  /** With the owner's edits. */
  proposed: string | null
  isLeftOut: boolean
  /** Null when the current value is unknown, or there is none yet: `isNew` tells which. */
  current: CurrentValue | null
  /** A new agent's setting, or a file with no signed version. */
  isNew: boolean
  /** The agent wrote this against another value than the current one. */
  changedSinceSent: boolean
  /** That other value, where it is known and is a text with lines: the base for a merge. */
  base: string | null
}

/** An agent that a draft could mean. `key` is what to pass back as `target`. */
export type Target = Person & { key: string; detail: string }

/** The values come from the `revision` call. */
export type Revision = { id: string; sentAt: number }

export type DeclinedDraft = {
  id: string
  decidedAt: number
  values: SettingValues
  reason: string
  comments: Comment[]
  /** The open draft asks for exactly the same. */
  isRepeat: boolean
}

export type Review = Pick<QueueRow, 'id' | 'name' | 'action' | 'sender' | 'channel' | 'sentAt' | 'isHeld'> & {
  /** Anything but `pending` cannot be decided: `deciding` is in the outbox, `resolved` was signed here or elsewhere. */
  state: DraftState | 'deciding'
  verdict: Verdict | null
  expiresAt: number | null
  /** The agent's rationale, which is only its claim. */
  why: string | null
  /** Parts of the request that are never applied. `value` is JSON. */
  ignored: { name: string; value: string }[]
  /** Null until the owner picks one of `candidates`, and for a new agent. */
  target: Target | null
  /** Two or more when the name is ambiguous, and otherwise empty. */
  candidates: Target[]
  /** For a create from an agent that is already managed: what accepting does. `replacesSender` chooses. */
  creates: 'new-agent' | 'replacement' | null
  /** The target's version now, and the one that the draft says it is based on, where it says so and that is known. */
  versions: { current: number; base: number | null }
  changes: Change[]
  risks: Risk[]
  /** Pending revisions that deciding this one supersedes, newest first. */
  older: Revision[]
  /** A pending revision that covers this one. */
  newerId: string | null
  /** An earlier draft from this sender on these settings: one that this repeats, or else the last, if declined. */
  declined: DeclinedDraft | null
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
  /** New values, for settings that the draft sets. A merge, or a part of a text's changes, comes as an edit too. */
  edits?: Partial<Record<SettingKey, string>>
  /** Fields of an update that are not accepted. */
  leftOut?: SettingKey[]
  replacesSender?: boolean
}

export type DecisionRequest = {
  verdict: Verdict
  reason: string
  /** For a single draft only. */
  comments?: Comment[]
  /** The owner confirmed the risks of a single draft. */
  confirmed: boolean
  /** Decided from a list, unopened, even if there is only one. Accepting then skips the risky, muted and edited. */
  isBulk?: boolean
  /** `older` holds the revisions that were shown; no other is superseded. */
  drafts: (ReviewChoice & { basis: string; older: string[] })[]
}

export type Skipped = { id: string; name: string; why: string }

/** `batch` is null when every draft was skipped. */
export type Decided = { batch: number | null; skipped: Skipped[] }

export type DecisionView = {
  id: string
  /** A verdict on a draft, a change of the owner's own, or a revocation. */
  kind: 'verdict' | 'change' | 'revocation'
  /** Null but for a verdict. */
  draftId: string | null
  /** The agent that is changed, or else the one that is answered. */
  agent: string
  /** Decisions made by one action share a batch, and one undo. */
  batch: number
  /** Grows with each decision. */
  serial: number
  name: string
  /** `accepted` for a change and a revocation. */
  verdict: Verdict
  /** How a change came about. Null for a verdict and a revocation. */
  origin: Origin['kind'] | null
  hasComments: boolean
  /** The file that it changes, if it changes one. */
  path: string | null
  /** It follows from another decision of its batch, as an older revision is superseded. */
  isStacked: boolean
  undoUntilMs: number
  /** Nothing of its batch has left this computer, so `undo` works, even after `undoUntilMs`. */
  canUndo: boolean
  /**
   * `sent`: a relay said OK. `read`: the agent reports that it has read it. `refused`: every relay said no.
   * `outdated`: the current value changed first. Those two are back in the queue. `dropped`: another computer decided
   * first, or the draft was withdrawn.
   */
  state: 'undoable' | 'waiting' | 'sent' | 'read' | 'refused' | 'outdated' | 'dropped'
  /** What it is waiting for, or what went wrong. */
  detail: string | null
  /** For an acceptance: what was written and what is left to do, a sentence each. */
  effects: string[]
}

export type RelayState = {
  url: string
  phase: 'connecting' | 'syncing' | 'live' | 'down'
  /** When the phase or the problem began. */
  since: number
  /** The message names the cause and the fix. A `live` relay can have one too. */
  problem: { fault: RelayFault | 'incomplete' | 'storage'; message: string } | null
  /** It does not enforce NIP-AD, so anyone can see who writes to whom. */
  isOpenToAll?: boolean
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
  /** Which check it failed. Release 0.1.0 did not record that. */
  step: 'signature' | 'address' | 'encryption' | 'content' | 'reused-id' | null
}

export type InboxCalls = {
  review(args: ReviewChoice): Review | null
  revision(args: { id: string }): SettingValues | null
  /** Succeeds only once the decision is on disk. */
  decide(args: DecisionRequest): Result<Decided>
  /** What `decide` would skip. It decides nothing. */
  previewDecision(args: DecisionRequest): Skipped[]
  /** For any batch. Gives the ids of the drafts that are pending again. */
  undo(args: { batch: number }): Result<string[]>
  /** Starts the time to undo afresh, if it has not run out. */
  postpone(args: { batch: number }): void
  /** Clears finished decisions from the list. */
  dismissDecisions(args: { ids: string[] }): void
  /**
   * Keeps what the owner has not sent, encrypted, in a form of the window's own. Null erases it. Work whose `key` is a
   * draft's id outlasts an undo, and is erased once that draft is answered.
   */
  saveWork(args: { key: string; work: string | null }): Result<null>
  savedWork(args: { key: string }): string | null
  rejected(args: Record<string, never>): RejectedEvent[]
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
