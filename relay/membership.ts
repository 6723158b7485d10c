import { fail, ok, type Result } from '../shared/protocol/base/result'
import { nowSeconds } from '../shared/protocol/base/time'
import { verifyAuthTag } from '../shared/protocol/drafts/attestation'
import type { EventStore } from './store'

export const NOT_A_MEMBER = 'restricted: not a relay member'
/** Short enough to be the reason of a WebSocket's close frame, which holds 123 bytes. */
export const REVOKED = 'blocked: this key was revoked by its owner; ask them for a new invite'

/** `owner` is who attested the key, where its sign-in showed that. */
export type Member = { pubkey: string; owner?: string }

/** Who may use the relay. Without a list of owners that is anyone who has not been revoked. */
export class Membership {
  /** Each is called when a key that may be signed in has just become a revoked one. */
  readonly revocationListeners = new Set<() => void>()

  constructor(
    readonly store: EventStore,
    readonly allowedOwners: ReadonlySet<string> | undefined,
  ) {}

  /** For a key that has proved itself. */
  admit(pubkey: string, authTag: readonly unknown[] | undefined): Result<Member> {
    const attested = authTag && verifyAuthTag(authTag, pubkey, { created_at: nowSeconds() })
    const owner = attested?.ok && this.#isAllowed(attested.value) ? attested.value : undefined
    if (!this.isRevoked({ pubkey, owner }))
      return owner || this.#isAllowed(pubkey) ? ok({ pubkey, owner }) : fail(NOT_A_MEMBER)
    // The revocation came before the agent did. From now on, leaving the attestation out does not get it in.
    if (owner && this.store.recordOwner(pubkey, owner)) this.announceRevocation()
    return fail(REVOKED)
  }

  /** Anyone can publish a revocation of any key. Only that of the key's own owner counts. */
  isRevoked({ pubkey, owner }: Member): boolean {
    return this.store.revokersOf(pubkey).some((revoker) => revoker === owner || revoker === this.store.ownerOf(pubkey))
  }

  announceRevocation(): void {
    for (const listener of this.revocationListeners) listener()
  }

  #isAllowed(pubkey: string): boolean {
    return this.allowedOwners?.has(pubkey) ?? true
  }
}
