import type { Store } from '../store/store'

export const MOST_UNVERIFIED_DRAFTS = 500
export const MOST_FROM_ONE_STRANGER = 50
const MOST_STRANGERS_REMEMBERED = 20_000

/**
 * On a relay that does not enforce NIP-AD, anyone can send drafts. This bounds what they cost before any is checked.
 * Drafts over the limit stay on the relay, and are fetched again if their sender turns out to be the owner's agent.
 */
export class Strangers {
  /** Senders that had drafts left out, with how many. */
  readonly leftOut = new Map<string, number>()
  /** Grows with every draft that is left out, so that a download can tell whether it kept everything. */
  refusals = 0
  readonly #admitted = new Map<string, Set<string>>()
  readonly #refused = new Set<string>()
  #total = 0

  constructor(readonly store: Store) {
    for (const { agent, id } of store.drafts.inState('pending')) if (!this.isVerified(agent)) this.admit(agent, id)
  }

  isVerified(pubkey: string): boolean {
    return this.store.senders.trust(pubkey) !== 'unverified'
  }

  get leftOutCount(): number {
    let count = 0
    for (const [sender, drafts] of this.leftOut) if (!this.isVerified(sender)) count += drafts
    return count
  }

  admit(sender: string, draftId: string): boolean {
    const ids = this.#admitted.get(sender) ?? new Set()
    if (ids.has(draftId)) return true
    if (ids.size >= MOST_FROM_ONE_STRANGER || this.#total >= MOST_UNVERIFIED_DRAFTS) return false
    this.#admitted.set(sender, ids.add(draftId))
    this.#total++
    return true
  }

  leaveOut(sender: string, draftId: string): void {
    this.refusals++
    if (this.#refused.has(draftId)) return
    if (this.#refused.size < MOST_STRANGERS_REMEMBERED) this.#refused.add(draftId)
    if (this.leftOut.has(sender) || this.leftOut.size < MOST_STRANGERS_REMEMBERED)
      this.leftOut.set(sender, (this.leftOut.get(sender) ?? 0) + 1)
  }
}
