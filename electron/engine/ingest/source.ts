import type { NostrEvent } from '../../../shared/protocol/events/event'

/** Where events come from: one connection to a relay, or one import. The intake tells sources apart by identity. */
export type Source = {
  /** Null for an imported archive. */
  url: string | null
  /** The relay enforces NIP-AD, so it stores drafts only from the owner's own agents. */
  vouches: boolean
  /** The key that signs the relay's own events. */
  self?: string
  /** Only for an archive whose every signature has just been verified. */
  isSignatureChecked?: boolean
}

/** An event of the right shape that is neither checked nor stored yet. */
export type Incoming = { event: NostrEvent; source: Source }
