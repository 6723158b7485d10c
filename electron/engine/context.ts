import type { Identity } from '../../shared/protocol/events/signatures'
import type { Handlers } from '../../shared/api/calls'
import type { RelayConnection } from '../../shared/node/relay/connection'
import type { Transport } from '../../shared/node/relay/transport'
import type { Roster } from '../../shared/review/agents/roster'
import type { Store } from './store/store'
import type { Publish } from './contract'

/** What the engine gives to each feature that runs on its thread. */
export type EngineContext = {
  /** The owner's key, the database and the vault. */
  store: Store
  publish: Publish
  transport: Transport
  /** Aborts just before the store closes. */
  signal: AbortSignal
  owner: Identity
  roster(): Roster
  /** The relays that the owner chose. */
  relayUrls(): string[]
  /** The signed-in connection to one of those, once it has been read to the end. It is shared: never close it. */
  connection(url: string): RelayConnection | undefined
  /** Resolves once every reachable relay has been read, and all that arrived is verified and stored. */
  verified(): Promise<void>
  /** Calls back after the store or a relay's state has changed. */
  onChange(listener: () => void): void
  /** For an error outside any call. A damaged database gets rebuilt; anything else restarts the engine. */
  onFailure(error: unknown): void
}

export type Feature<Calls> = (context: EngineContext) => Handlers<Calls>
