import { Agent, type DraftingOptions } from './agent'

export type { Action, DraftRequest, Field, Verdict } from '../../shared/protocol/drafts/fields'
export type { Agent, DraftingOptions }
export { AgentError, type AgentErrorCode } from './errors'
export type { AgentOptions } from './options'
export type * from './types'

/** Checks the key, the auth tag and the relay's address, and connects to nothing yet. */
export const createAgent = (options?: DraftingOptions): Agent => new Agent(options)
