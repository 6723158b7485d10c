import { nowSeconds } from '../../../shared/protocol/base/time'
import { expiryOf, type NostrEvent } from '../../../shared/protocol/events/event'
import { stateOf } from '../store/drafts'
import type { Store } from '../store/store'

export const MOST_UNVERIFIED_DRAFTS = 500
export const MOST_FROM_ONE_STRANGER = 50

/**
 * On a relay that does not enforce NIP-AD, anyone can send drafts. This bounds how many of them are shown, and so what
 * they cost. Drafts over the limit stay on the relay, and are fetched when there is room or their sender is verified.
 */
export class Strangers {
  /** By sender: the ids of drafts that are pending or being checked. Read from the store on first use. */
  #admitted?: Map<string, Set<string>>
  readonly #beingChecked = new Set<string>()
  #total = 0

  constructor(readonly store: Pick<Store, 'drafts' | 'senders'>) {}

  /** A revoked key is held to the same limits as a stranger's. */
  isVerified(pubkey: string): boolean {
    const trust = this.store.senders.trust(pubkey)
    return trust === 'attested' || trust === 'relay'
  }

  /** Frees the places of drafts that were decided, withdrawn or rejected, that expired, or whose sender is verified. */
  recount(): void {
    for (const [sender, ids] of this.#admitted ?? []) {
      for (const id of ids) {
        const draft = this.store.drafts.get(id)
        const isShown = draft ? stateOf(draft) === 'pending' : this.#beingChecked.has(id)
        if ((!isShown || this.isVerified(sender)) && ids.delete(id)) this.#total--
      }
      if (ids.size === 0) this.#admitted?.delete(sender)
    }
  }

  hasRoomFor(sender: string): boolean {
    return (this.#bySender.get(sender)?.size ?? 0) < MOST_FROM_ONE_STRANGER && this.#total < MOST_UNVERIFIED_DRAFTS
  }

  admit(draft: NostrEvent): boolean {
    const { id, pubkey } = draft
    if (this.#bySender.get(pubkey)?.has(id)) return true
    if ((expiryOf(draft) ?? Infinity) <= nowSeconds() || !this.hasRoomFor(pubkey)) return false
    this.#beingChecked.add(id)
    this.#add(pubkey, id)
    return true
  }

  /** The draft has been stored or rejected. */
  finished(id: string): void {
    this.#beingChecked.delete(id)
  }

  get #bySender(): Map<string, Set<string>> {
    if (this.#admitted) return this.#admitted
    this.#admitted = new Map()
    for (const draft of this.store.drafts.inState('pending'))
      if (!this.isVerified(draft.agent) && stateOf(draft) === 'pending') this.#add(draft.agent, draft.id)
    return this.#admitted
  }

  #add(sender: string, id: string): void {
    this.#bySender.set(sender, (this.#bySender.get(sender) ?? new Set<string>()).add(id))
    this.#total++
  }
}
