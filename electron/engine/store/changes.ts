/** The keys that a write touched. A listener that finds them all empty was told of something with no key. */
export type Changed = {
  /** Ids of drafts, and `e` ids of resolutions: what is known of them, or of where they are, has changed. */
  drafts: Set<string>
  /** Keys whose facts, settings, notes or reports have changed. */
  agents: Set<string>
  /** Keys that have just sent a draft or a report, so that some relay now knows them. */
  appeared: Set<string>
  /** Ids of decisions in the outbox. */
  decisions: Set<string>
  /** Buzz records, or the names of channels. */
  records: boolean
  /** A new draft is pending. */
  hasNewPending: boolean
}

const nothing = (): Changed => ({
  drafts: new Set(),
  agents: new Set(),
  appeared: new Set(),
  decisions: new Set(),
  records: false,
  hasNewPending: false,
})

/** Collects what the tables change, and tells the listeners once the write is over. */
export class Changes {
  readonly #listeners: ((changed: Changed) => void)[] = []
  #changed?: Changed

  /** A listener must not write. Listeners are called in the order in which they were added. */
  listen(listener: (changed: Changed) => void): void {
    this.#listeners.push(listener)
  }

  draft(id: string): void {
    this.#open().drafts.add(id)
  }

  agent(pubkey: string): void {
    this.#open().agents.add(pubkey)
  }

  appeared(pubkey: string): void {
    this.#open().appeared.add(pubkey)
  }

  decision(id: string): void {
    this.#open().decisions.add(id)
  }

  records(): void {
    this.#open().records = true
  }

  pending(): void {
    this.#open().hasNewPending = true
  }

  other(): void {
    this.#open()
  }

  announce(): void {
    const changed = this.#changed
    this.#changed = undefined
    if (changed) for (const listener of this.#listeners) listener(changed)
  }

  stop(): void {
    this.#listeners.length = 0
  }

  #open(): Changed {
    // A single statement has no transaction whose end would announce it.
    if (!this.#changed) queueMicrotask(() => this.announce())
    return (this.#changed ??= nothing())
  }
}
