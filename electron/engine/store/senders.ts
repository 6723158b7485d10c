import { conversationKey } from '../../../shared/protocol/drafts/sealing'
import type { Trust } from '../../../shared/api/inbox'
import type { Identity } from '../../../shared/protocol/events/signatures'
import type { Database } from '../../../shared/node/sqlite/database'
import type { Vault } from './vault'

export type SenderFacts = {
  /** From its newest kind 0. */
  profile?: { id: string; created_at: number; name: string | null; isAttested: boolean }
  /** A draft carried the owner's auth tag, or the owner attested the sender or accepted one of its drafts. */
  isAttested?: boolean
  /** A relay that enforces NIP-AD delivered one of its drafts. */
  isVouchedFor?: boolean
  /** The owner added it here, under this name. */
  added?: { name: string | null }
  isMuted?: boolean
  /** The NIP-44 conversation key in hex, kept because deriving one takes milliseconds. */
  key?: string
}

/** What is known about each agent and sender. All of it is held in memory too. */
export class Senders {
  readonly #facts = new Map<string, SenderFacts>()
  readonly #derived = new Map<string, Uint8Array>()

  constructor(
    readonly db: Database,
    readonly vault: Vault,
    readonly owner: Identity,
  ) {
    this.reload()
  }

  reload(): void {
    this.#facts.clear()
    for (const { pubkey, sealed } of this.db.all<{ pubkey: string; sealed: Uint8Array }>('SELECT * FROM senders'))
      this.#facts.set(pubkey, this.vault.open(sealed))
  }

  get all(): ReadonlyMap<string, SenderFacts> {
    return this.#facts
  }

  trust(pubkey: string): Trust {
    const facts = this.#facts.get(pubkey)
    if (facts?.isAttested || facts?.profile?.isAttested) return 'attested'
    return facts?.isVouchedFor ? 'relay' : 'unverified'
  }

  /** Writes only when something differs, so that it is cheap to call for every event. */
  update(pubkey: string, change: SenderFacts): void {
    const held = this.#facts.get(pubkey)
    if (held && (Object.keys(change) as (keyof SenderFacts)[]).every((name) => change[name] === held[name])) return
    const facts = { ...held, ...change }
    this.db.run('INSERT OR REPLACE INTO senders VALUES (?, ?)', pubkey, this.vault.seal(facts))
    this.#facts.set(pubkey, facts)
  }

  conversationKey(pubkey: string): Uint8Array {
    let key = this.#derived.get(pubkey)
    if (!key) {
      const stored = this.#facts.get(pubkey)?.key
      key = stored ? Buffer.from(stored, 'hex') : conversationKey(this.owner, pubkey)
      this.#derived.set(pubkey, key)
    }
    return key
  }

  wipe(): void {
    for (const key of this.#derived.values()) key.fill(0)
    this.#derived.clear()
    this.#facts.clear()
  }
}
