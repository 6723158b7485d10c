import type { Database } from '../../../shared/node/sqlite/database'
import { remembered } from '../../../shared/protocol/base/collections'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Trust } from '../../../shared/review/agents/people'
import type { Changes } from './changes'
import type { Profiles } from './profiles'
import type { Vault } from './vault'

export type SenderFacts = {
  /** A draft carried the owner's auth tag, or the owner attested the sender or accepted one of its drafts. */
  isAttested?: boolean
  /** A relay that enforces NIP-AD delivered one of its drafts. */
  isVouchedFor?: boolean
  /** These three say what the owner's notes do. */
  added?: { name: string | null; at?: number }
  isMuted?: boolean
  revoked?: { replacedBy?: string }
  /** The NIP-44 conversation key in hex, kept because deriving one takes milliseconds. */
  key?: string
}

/** What is known about each agent and sender. All of it is held in memory too. */
export class Senders {
  readonly owner: string
  readonly #keyWith: Signer['keyWith']
  readonly #facts = new Map<string, SenderFacts>()
  readonly #derived = new Map<string, Uint8Array>()

  constructor(
    readonly db: Database,
    readonly vault: Vault,
    readonly changes: Changes,
    readonly profiles: Pick<Profiles, 'of'>,
    signer: Pick<Signer, 'pubkey' | 'keyWith'>,
  ) {
    this.owner = signer.pubkey
    this.#keyWith = signer.keyWith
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
    if (facts?.revoked) return 'revoked'
    if (facts?.isAttested || this.profiles.of(pubkey)?.isAttested) return 'attested'
    return facts?.isVouchedFor ? 'relay' : 'unverified'
  }

  /** Writes only when something differs, so that it is cheap to call for every event. */
  update(pubkey: string, change: SenderFacts): void {
    const held = this.#facts.get(pubkey)
    if (held && (Object.keys(change) as (keyof SenderFacts)[]).every((name) => change[name] === held[name])) return
    const facts = { ...held, ...change }
    this.db.run('INSERT OR REPLACE INTO senders VALUES (?, ?)', pubkey, this.vault.seal(facts))
    this.#facts.set(pubkey, facts)
    this.changes.agent(pubkey)
  }

  conversationKey(pubkey: string): Uint8Array {
    return remembered(this.#derived, pubkey, () => {
      const stored = this.#facts.get(pubkey)?.key
      return stored ? Buffer.from(stored, 'hex') : this.#keyWith(pubkey).slice()
    })
  }

  wipe(): void {
    for (const key of this.#derived.values()) key.fill(0)
    this.#derived.clear()
    this.#facts.clear()
  }
}
