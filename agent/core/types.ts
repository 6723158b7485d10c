import type { Field, FieldValues, RESPOND_TO, Verdict } from '../../shared/protocol/drafts/fields'
import type { DraftState } from '../../shared/protocol/drafts/lifecycle'
import type { Comment } from '../../shared/protocol/drafts/payloads'
import type { Action } from '../../shared/protocol/drafts/request'

export type Settings = Partial<Record<Exclude<Field, 'respondTo'>, string>> & {
  respondTo?: (typeof RESPOND_TO)[number]
}

type Explained = {
  /** Shown to the owner beside the change. */
  why?: string
}

export type Change = Settings & Explained
export type CreateRequest = { displayName: string; systemPrompt: string } & Explained
export type UpdateRequest = Change & { agentName: string }

export type FileChange = Explained & {
  path: string
  /** The whole text, byte for byte. Null deletes the file. */
  content: string | null
  /** The text that the edit started from, or null for no file. The default is the signed version. */
  base?: string | null
  /** The edit was taken back out of the file until the owner decides. */
  held?: boolean
  /** As in `ProposeOptions`. */
  requestId?: string
}

/** Fields for the actions `create` and `update`; `path` and `content` for `file`. */
export type DraftRequest = FieldValues & { agentName?: string; path?: string; content?: string | null }

export type Resolution = {
  eventId: string
  status: Verdict
  reason?: string
  /** The owner's remarks on single lines. */
  comments?: Comment[]
  /** When the owner signed it, in Unix seconds. */
  createdAt: number
  /** The agent that an acceptance changes, which need not be the sender. */
  agentPubkey?: string
  /** The request as accepted, with the owner's edits. */
  applied?: DraftRequest
  edited: boolean
}

export type Draft = {
  requestId: string
  eventId: string
  action: Action
  channelId: string
  agentPubkey: string
  ownerPubkey: string
  /** In Unix seconds, as is `expiresAt`. */
  createdAt: number
  expiresAt?: number
  request: DraftRequest
  why?: string
  held?: boolean
  /** `missing` is a draft that was sent from here, is unanswered, and is no longer on the relay. */
  status: DraftState | 'missing'
  /** Present when the status is `resolved`. */
  resolution?: Resolution
}

/** A draft that a call returned, or a `requestId`, which names the newest draft that has it. */
export type DraftRef = string | Pick<Draft, 'eventId'>

export type SignedValue<Value> = {
  value: Value
  /** The `eventId` of the draft that was accepted. A change that the owner made has an id of its own. */
  acceptanceId: string
  /** Higher for a later acceptance. */
  order: number
}

/** All that the owner has signed for one agent. */
export type Signed = {
  /** The values of `fields`. */
  settings: Settings
  fields: Partial<Record<Field, SignedValue<string>>>
  /** By path. A null value is a file that was deleted. */
  files: Record<string, SignedValue<string | null>>
  /** `journal` when no relay was asked, or none answered: the owner may have signed something since. */
  source: 'relay' | 'journal'
  /** False when an accepted draft cannot be read. The fields that it may have set are then left out. */
  isComplete: boolean
}

/** A watched file that cannot be sent for review. `size` is in bytes. */
export type SkippedFile = { path: string; size: number; reason: 'too-large' | 'binary' }

export type Abortable = { signal?: AbortSignal }

export type ProposeOptions = Abortable & {
  /** The UUID of the Buzz channel that the draft is about. Without one, the nil UUID. */
  channelId?: string
  /** The draft is withdrawn if it is still unanswered then. */
  expiresAt?: Date
  /** A UUID of your own. Proposing again with it returns the first draft, whatever became of it. */
  requestId?: string
}

export type ListOptions = Abortable & { channelId?: string; pendingOnly?: boolean; limit?: number }

export type SignedOptions = Abortable & {
  /** `true` reads the journal alone. `'fallback'` does so when the relay gives no answer within a few seconds. */
  offline?: boolean | 'fallback'
  /** For a look at the settings that does not put them to use: the owner is not told that they were read. */
  peek?: boolean
}

export type WatchOptions = Abortable & {
  offline?: 'fallback'
  /** For a caller that cannot take up every change at once. While it gives false, the owner sees the agent as behind. */
  countsAsRead?: (settings: Settings) => boolean
}

type Narrowed = {
  /** Reads only these fields. */
  fields?: readonly Field[]
}

export type ConfigurationOptions = SignedOptions & Narrowed
export type WatchConfigurationOptions = WatchOptions & Narrowed
