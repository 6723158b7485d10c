import { getConversationKey } from 'nostr-tools/nip44'
import { remembered } from '../base/collections'
import type { EventTemplate, NostrEvent } from './event'
import { signDigest, signEvent, type Identity } from './signatures'

/** All that can be done with a key, without seeing it. To attest an agent, pass it to `attest`. */
export type Signer = {
  pubkey: string
  sign(template: EventTemplate): NostrEvent
  signDigest(digest: string): string
  /** The NIP-44 key shared with another party, the same in both directions. */
  keyWith(otherParty: string): Uint8Array
}

/** Deriving a key takes milliseconds, so each is kept. Strangers can bring any number of parties, hence the limit. */
const MOST_KEYS_KEPT = 20_000

export function signerOf(identity: Identity): Signer {
  const keys = new Map<string, Uint8Array>()
  return {
    pubkey: identity.pubkey,
    sign: (template) => signEvent(template, identity),
    signDigest: (digest) => signDigest(digest, identity),
    keyWith(otherParty) {
      if (keys.size > MOST_KEYS_KEPT) keys.clear()
      return remembered(keys, otherParty, () => getConversationKey(identity.secretKey, otherParty))
    },
  }
}
