import type { Action, Field, FieldValues, Verdict } from '../protocol/drafts/fields'
import type { Result } from '../protocol/base/result'
import type { Channel, CurrentValue, Person, Sender } from './inbox'

// Times are Unix seconds. Every name, value and reason may hold an agent's text.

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

export const QUERY_LIMIT = 1000
export const PAGE_LIMIT = 500

export type HistoryFilter = {
  /** Every word, or "quoted phrase", must appear. */
  text: string
  /** Drafts that this key sent, or that changed it. */
  agent: string | null
  outcome: Outcome | 'conflict' | null
  /** Compared with when a draft was decided or, if it never was, sent. `until` is not included. */
  from: number | null
  until: number | null
}

export type HistoryRow = {
  id: string
  /** The agent's name, from the draft. */
  name: string
  /** Null when only the decision is known: the draft is on no relay, or cannot be decrypted. */
  action: Action | null
  fields: Field[]
  sender: Sender
  sentAt: number | null
  decidedAt: number | null
  outcome: Outcome
  reason: string
  isEdited: boolean
  /** The owner signed resolutions that disagree. */
  hasConflict: boolean
}

/** `start` is the Monday's midnight on this computer. */
export type Week = { start: number } & Record<Verdict, number>
/** In seconds, from sending to the signed decision. */
export type Waits = { median: number; ninetieth: number; longest: number }

export type HistoryPage = {
  /** How many drafts match, and how many there are. */
  total: number
  all: number
  /** While it is not null, only this many drafts were searched: ask again. */
  decrypted: number | null
  offset: number
  /** Newest first. `excerpt` is where the prompt matches the search. */
  rows: (HistoryRow & { excerpt: string | null })[]
  /** Of all that match. */
  weeks: Week[]
  waits: Waits | null
}

export type SignedDecision = { id: string; at: number; verdict: Verdict; reason: string }

export type RecordedChange = {
  field: Field
  proposed: string
  /** What the owner accepted in its place. */
  edited: string | null
  /** As it stood when the draft was decided. Null when that is unknown, or the agent was new. */
  before: CurrentValue | null
}

export type HistoryEntry = HistoryRow & {
  requestId: string
  channel: Channel | null
  /** The agent that the draft changed, or would have. Null when that cannot be told. */
  target: (Person & { key: string }) | null
  changes: RecordedChange[]
  /** Earliest first. The first one stands. */
  decisions: SignedDecision[]
  /** For a reused request id: the draft that was answered under it. */
  reusedFrom: string | null
}

/** An agent's configuration after one accepted draft, or one change to the owner's Buzz records. */
export type AgentVersion = {
  id: string
  at: number
  source: 'draft' | 'buzz'
  /** The fields that differ from the version before. */
  changed: Field[]
  sender: Person | null
  reason: string
  isEdited: boolean
}

/** Neighbouring lines of a prompt that one version brought. `line` numbers the first, from 1. */
export type BlameBlock = { version: string; line: number; lines: string[] }

export type Exported = { fileName: string; count: number }
export type Imported = { fileName: string; count: number; added: number }

export type HistoryViewCalls = {
  /** `round` only tells one asking from the next. */
  searchHistory(args: { filter: HistoryFilter; offset: number; limit: number; round?: number }): HistoryPage
  historyEntry(args: { id: string }): HistoryEntry | null
  /** Everyone who sent a draft or was changed by one. */
  historyAgents(args: Record<string, never>): Person[]
  /** Oldest first. `agent` is a public key, or the `key` of a Buzz persona that has none. */
  agentVersions(args: { agent: string }): AgentVersion[]
  agentValues(args: { agent: string; version: string }): FieldValues | null
  agentBlame(args: { agent: string; version: string }): BlameBlock[]
  /** Stops an export, or an import that is still checking its file. */
  cancelTransfer(args: Record<string, never>): void
}

/** Each opens a file dialog, and gives null when the owner cancels. */
export type HistoryCalls = HistoryViewCalls & {
  exportArchive(args: Record<string, never>): Result<Exported | null>
  exportReport(args: { filter: HistoryFilter }): Result<Exported | null>
  importArchive(args: Record<string, never>): Result<Imported | null>
}

export type HistoryTopics = {
  historyTransfer: { step: 'waiting' | 'writing' | 'checking' | 'restoring'; done: number; total: number } | null
}
