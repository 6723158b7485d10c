import type { Action, DraftRequest, Field, RESPOND_TO, Verdict } from '../../shared/protocol/drafts/fields'
import type { DraftState } from '../../shared/protocol/drafts/lifecycle'

export type Settings = Partial<Record<Exclude<Field, 'respondTo'>, string>> & {
  respondTo?: (typeof RESPOND_TO)[number]
}
export type CreateRequest = { displayName: string; systemPrompt: string }
export type UpdateRequest = Settings & { agentName: string }

export type Resolution = {
  eventId: string
  status: Verdict
  reason?: string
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
  /** `missing` is a draft that was sent from here, is unanswered, and is no longer on the relay. */
  status: DraftState | 'missing'
  /** Present when the status is `resolved`. */
  resolution?: Resolution
}

/** A draft that a call returned, or a `requestId`, which names the newest draft that has it. */
export type DraftRef = string | Pick<Draft, 'eventId'>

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

export type ConfigurationOptions = Abortable & {
  /** Reads only these fields. */
  fields?: readonly Field[]
}
