import { Agent, type DraftingOptions } from './agent'

export type { Field, Verdict } from '../../shared/protocol/drafts/fields'
export type { Comment } from '../../shared/protocol/drafts/payloads'
export type { Action } from '../../shared/protocol/drafts/request'
export type { Agent, DraftingOptions }
export type { AgentOptions } from './credentials'
export { AgentError, type AgentErrorCode } from './errors'
export { joinAgent, type JoinOptions } from './join'
export type * from './types'

/** Checks the key, the auth tag and the relay's address, and connects to nothing yet. */
export const createAgent = (options?: DraftingOptions): Agent => new Agent(options)
