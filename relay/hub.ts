import { verifyAuthTag } from '../shared/protocol/drafts/attestation'
import { DELETION_KIND, type NostrEvent } from '../shared/protocol/events/event'
import { eventId } from '../shared/protocol/events/signatures'
import { fail, messageOf, ok, type Result } from '../shared/protocol/base/result'
import { nowSeconds } from '../shared/protocol/base/time'
import { admissionProblem } from './admission'
import { applyDeletion } from './deletion'
import { termsOf } from './filters'
import { RateLimiter, type Limits } from './limits'
import type { SignatureChecks } from './signature-checks'
import type { EventStore } from './store'

export const SERVER_FAULT = 'error: internal server error'
export const NOT_A_MEMBER = 'restricted: not a relay member'

export type Arrival = { event: NostrEvent; json: string; terms: string[] }
/** The message of an OK: empty or `duplicate:` for an event that is on disk, else the refusal. */
export type Receipt = Result<string>

type Write = { event: NostrEvent; settle(receipt: Receipt): void }

/** What the sockets and the HTTP bridge share: who is let in, the one way to write, and who hears of a write. */
export class Hub {
  readonly rate: RateLimiter
  readonly listeners = new Set<(arrival: Arrival) => void>()
  #writes: Write[] = []

  constructor(
    readonly store: EventStore,
    readonly signatures: SignatureChecks,
    readonly limits: Limits,
    readonly allowedOwners: ReadonlySet<string> | undefined,
    readonly log: (line: string) => void,
  ) {
    this.rate = new RateLimiter(limits)
  }

  /** Lets in a key that has proved itself, and gives the owner that its attestation names. */
  admit(pubkey: string, authTag: readonly unknown[] | undefined): Result<string | undefined> {
    const attested = authTag && verifyAuthTag(authTag, pubkey, { created_at: nowSeconds() })
    const isAllowed = (key: string): boolean => this.allowedOwners?.has(key) ?? true
    if (attested?.ok && isAllowed(attested.value)) return attested
    return isAllowed(pubkey) ? ok(undefined) : fail(NOT_A_MEMBER)
  }

  /** Settles once the event is refused or on disk. Events that arrive together share one commit. */
  async publish(event: NostrEvent, sender: string): Promise<Receipt> {
    const id = eventId(event)
    if (id !== event.id) return fail(`invalid: invalid event id: computed ${id}, got ${event.id}`)
    if (!(await this.signatures.isSigned(event))) return fail('invalid: invalid schnorr signature')
    const problem = admissionProblem(event, sender, this.store, this.limits)
    if (problem) return fail(problem)
    return new Promise((settle) => {
      // One more turn reads the sockets first, so that their signatures are checked while this commit waits for the disk.
      if (this.#writes.push({ event, settle }) === 1) setImmediate(() => setImmediate(() => this.commit()))
    })
  }

  commit(): void {
    const writes = this.#writes.splice(0)
    if (writes.length === 0) return
    const arrivals: Arrival[] = []
    let receipts: Receipt[] = []
    try {
      receipts = this.store.transaction(() => writes.map(({ event }) => this.#write(event, arrivals)))
    } catch (error) {
      arrivals.length = 0
      this.fault(error)
    }
    for (const [index, { settle }] of writes.entries()) settle(receipts[index] ?? fail(SERVER_FAULT))
    for (const arrival of arrivals) for (const listener of this.listeners) listener(arrival)
  }

  /** Tells the operator the cause, and gives what the client is told. */
  fault(error: unknown): string {
    this.log(`The relay could not serve a request: ${messageOf(error)}`)
    return SERVER_FAULT
  }

  #write(event: NostrEvent, arrivals: Arrival[]): Receipt {
    const isNewDeletion = event.kind === DELETION_KIND && !this.store.byId(event.id)
    const problem = isNewDeletion && applyDeletion(this.store, event)
    if (problem) return fail(problem)
    const json = this.store.add(event)
    if (json === undefined) return ok('duplicate:')
    arrivals.push({ event, json, terms: [...termsOf(event)] })
    return ok('')
  }
}
