import type { AgentCalls } from '../../shared/api/agents'
import type { Patches } from '../../shared/api/patches'
import type { ChatCalls, ChatTopics } from '../../shared/api/chat'
import type { EngineSignals, StoreProblem } from '../../shared/api/engine'
import type { HistoryTopics } from '../../shared/api/history'
import type { InboxCalls, InboxTopics } from '../../shared/api/inbox'
import type { Result } from '../../shared/protocol/base/result'
import type { HistoryEngineCalls } from './views/history/contract'
import type { RelayChoice } from './ingest/ingest'

export type { RelayChoice }

export type OpenRequest = { folder: string; secretKey: Uint8Array }

/** What only the main process may ask of the engine's thread. */
export type ControlCalls = {
  /** Opens this owner's database in the folder, closing any other. The engine wipes its copy of the key on closing. */
  open(args: OpenRequest): Result<null, StoreProblem>
  setRelays(args: RelayChoice): void
  /** The computer woke, or its network changed. */
  wake(args: Record<string, never>): void
  close(args: Record<string, never>): void
}

export type FeatureCalls = InboxCalls & AgentCalls & HistoryEngineCalls & ChatCalls
export type EngineCalls = ControlCalls & FeatureCalls
export type EngineTopics = InboxTopics & HistoryTopics & ChatTopics
export type EngineMessages = Omit<EngineTopics, 'queue' | 'decisions'> & Patches & EngineSignals
export type Publish = <Name extends keyof EngineMessages>(name: Name, value: EngineMessages[Name]) => void
