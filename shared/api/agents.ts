// Times are Unix seconds. Every name and value may hold an agent's text.
import type { Result } from '../protocol/base/result'
import type { SkippedFile } from '../protocol/control/report'
import type { Field } from '../protocol/drafts/fields'
import type { SettingKey, SettingValues } from '../protocol/drafts/request'
import type { CurrentValue } from '../review/agents/current-value'
import type { Person } from '../review/agents/people'
import type { Risk } from '../review/drafts/risk-kinds'

/** The first two are the agent's own claim. */
export type AgentState = 'in-sync' | 'behind' | 'never-seen' | 'revoked'

export type AgentSummary = Person & {
  /** A Buzz persona with no instance has a `key` of its own, and an empty `pubkey`. */
  key: string
  origin: 'buzz' | 'accepted' | 'attested'
  pending: number
  muted: boolean
  addedAt: number | null
  changedAt: number | null
  model: string | null
  /** The paths of its files, sorted. Deleted ones are left out. */
  files: string[]
  /** How many acceptances it has had. */
  version: number
  state: AgentState
  /** When it last reported, and the version that it had read then. */
  seenAt: number | null
  readVersion: number | null
  /** Its invite has not been used, and can be shown. */
  hasInvite: boolean
}

export type AgentDetail = AgentSummary & {
  /** Fields and files, counting changes that are not sent yet. One that is missing was never set, or is unknown. */
  settings: Partial<Record<SettingKey, CurrentValue>>
  /** An acceptance that cannot be read may have set these. */
  unknown: Field[]
  /** Who can talk to it, where `respondTo` is `allowlist`. */
  allowlist: Person[]
  sharesPersonaWith: Person[]
  pendingDrafts: { id: string; keys: SettingKey[]; sentAt: number }[]
  skipped: SkippedFile[]
  /** The key that took this one's place. */
  replacedBy: string | null
  /** For each of the owner's relays, whether it says that it refuses a revoked key. */
  relays: { url: string; refusesRevoked: boolean }[]
}

export type ChangeRequest = {
  /** The agent's `key`. */
  agent: string
  /** Values that equal the current ones are left out. Null deletes a file; a field cannot be cleared. */
  values: SettingValues
  /** `baseline` enters what the agent already runs. `version` is the id of the restored acceptance. */
  origin: { kind: 'edit' | 'baseline' } | { kind: 'restore'; version: string }
}

export type ChangePreview = {
  changes: { key: SettingKey; current: CurrentValue | null; proposed: string | null }[]
  risks: Risk[]
  effects: string[]
  /** Why it cannot be signed as it stands, a sentence each. */
  blockers: string[]
  basis: string
}

export type Attested = { pubkey: string; relayUrls: string[]; authTag: string }

export type AgentCalls = {
  agents(args: Record<string, never>): AgentSummary[]
  agent(args: { key: string }): AgentDetail | null
  previewChange(args: ChangeRequest): ChangePreview | null
  /** `basis` is the preview's. With risks, it takes `confirmed`. The batch can be undone. */
  signChange(args: ChangeRequest & { reason: string; basis: string; confirmed: boolean }): Result<{ batch: number }>
  /** Makes a key. `relay` is one of the owner's; without it, the one that their agents use most. */
  inviteAgent(args: { name: string; prompt: string; relay?: string }): Result<{ pubkey: string; invite: string }>
  /** Fails once the agent has reported, since its key is then erased. */
  invite(args: { agent: string; relay?: string }): Result<{ invite: string; relay: string }>
  /** For an agent that brings its own key, as typed. An empty `prompt` means none. */
  attest(args: { publicKey: string; name: string; prompt?: string }): Result<Attested>
  /** With `replace`, `replacedBy` is a new agent with the same settings and an invite. The batch can be undone. */
  revoke(args: { agent: string; replace: boolean }): Result<{ batch: number; replacedBy: string | null }>
  mute(args: { pubkey: string; muted: boolean }): void
}
