import type { NostrEvent } from '../../../shared/protocol/events/event'

export type Source = {
  /** Null for an imported archive. */
  url: string | null
  /** The relay enforces NIP-AD, so it stores drafts only from the owner's own agents. */
  vouches: boolean
  /** The key that signs the relay's own events. */
  self?: string
}

/** An event of the right shape, whose signature is not checked yet, with everywhere that it came from. */
export type Arrival = { event: NostrEvent; sources: Source[]; onlyIfAttested?: boolean }
