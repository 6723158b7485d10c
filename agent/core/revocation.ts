import type { Activity } from './activity'
import { explained, revokedByRelay, revokedError, saysRevoked } from './errors'
import type { Memory } from './memory'

/** Stops an agent whose key the owner has revoked, also when no relay can be asked any more. */
export class RevocationGuard {
  constructor(
    readonly memory: Memory,
    readonly activity: Activity,
    readonly url: string,
  ) {}

  /** After the relay has answered, which also overrules what it said before. */
  checkOnline(): void {
    this.checkOwnersWord()
    this.activity.update((facts) => (facts.revokedBy = facts.revokedBy.filter((url) => url !== this.url)))
  }

  checkOffline(): void {
    this.checkOwnersWord()
    if (this.activity.facts.revokedBy.length > 0) throw revokedByRelay()
  }

  checkOwnersWord(): void {
    if (this.memory.isRevoked) throw revokedError('The owner')
  }

  /** Every failure of a call passes through here, so that a relay's word on a revocation is remembered. */
  readonly rethrow = (error: unknown): never => {
    if (saysRevoked(error))
      this.activity.update((facts) => (facts.revokedBy = [...new Set([...facts.revokedBy, this.url])]))
    throw explained(error)
  }
}
