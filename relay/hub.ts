import { revokedKey } from '../shared/protocol/control/notes'
import { DELETION_KIND, type NostrEvent } from '../shared/protocol/events/event'
import { eventId } from '../shared/protocol/events/signatures'
import { fail, messageOf, ok, type Result } from '../shared/protocol/base/result'
import { grouped } from '../shared/protocol/base/text'
import { admissionProblem } from './admission'
import { applyDeletion } from './deletion'
import { termsOf } from './filters'
import { RateLimiter, type Limits } from './limits'
import { REVOKED, type Member, type Membership } from './membership'
import type { SignatureChecks } from './signature-checks'
import type { EventStore } from './store'

export const SERVER_FAULT = 'error: internal server error'

export type NewEvent = { event: NostrEvent; json: Uint8Array; terms: string[] }
/** The message of an OK: empty or `duplicate:` for an event that is on disk, else the refusal. */
export type Receipt = Result<string>

type Write = { event: NostrEvent; sender: Member; settle(receipt: Receipt): void }

/** What the sockets and the HTTP bridge share: who is let in, the one way to write, and who hears of a write. */
export class Hub {
  readonly rate: RateLimiter
  readonly listeners = new Set<(newEvent: NewEvent) => void>()
  #writes: Write[] = []

  constructor(
    readonly store: EventStore,
    readonly signatures: SignatureChecks,
    readonly limits: Limits,
    readonly membership: Membership,
    readonly log: (line: string) => void,
  ) {
    this.rate = new RateLimiter(limits)
  }

  /** Settles once the event is refused or on disk. Events that arrive together share one commit. */
  async publish(event: NostrEvent, sender: Member): Promise<Receipt> {
    const id = eventId(event)
    if (id !== event.id) return fail(`invalid: invalid event id: computed ${id}, got ${event.id}`)
    if (!(await this.signatures.isSigned(event))) return fail('invalid: invalid schnorr signature')
    const problem = admissionProblem(event, sender.pubkey, this.store, this.limits)
    if (problem) return fail(problem)
    return new Promise((settle) => {
      // One more turn reads the sockets first, so that their signatures are checked while this commit waits for the disk.
      if (this.#writes.push({ event, sender, settle }) === 1) setImmediate(() => setImmediate(() => this.commit()))
    })
  }

  commit(): void {
    const writes = this.#writes.splice(0)
    if (writes.length === 0) return
    const added: NewEvent[] = []
    let receipts: Receipt[] = []
    try {
      receipts = this.store.transaction(() => writes.map((write) => this.#write(write, added)))
    } catch (error) {
      added.length = 0
      this.fault(error)
    }
    for (const [index, { settle }] of writes.entries()) settle(receipts[index] ?? fail(SERVER_FAULT))
    for (const newEvent of added) for (const listener of this.listeners) listener(newEvent)
    if (added.some(({ event }) => revokedKey(event))) this.membership.announceRevocation()
  }

  /** Tells the operator the cause, and gives what the client is told. */
  fault(error: unknown): string {
    this.log(`The relay could not serve a request: ${messageOf(error)}`)
    return SERVER_FAULT
  }

  #write({ event, sender }: Write, added: NewEvent[]): Receipt {
    const { store, membership, limits } = this
    // Checked here, since a revocation may be earlier in this very commit.
    if (membership.isRevoked(sender)) return fail(REVOKED)
    const hasQuota = limits.bytesPerKey < Infinity && !membership.allowedOwners?.has(sender.pubkey)
    if (hasQuota && store.bytesChargedTo(sender.pubkey) >= limits.bytesPerKey && !store.byId(event.id))
      return fail(
        `blocked: this key has used up its ${grouped(limits.bytesPerKey)} bytes of storage; its owner can replace the key`,
      )
    const isNewDeletion = event.kind === DELETION_KIND && !store.byId(event.id)
    const problem = isNewDeletion && applyDeletion(store, event)
    if (problem) return fail(problem)
    const json = store.add(event, hasQuota ? sender.pubkey : undefined)
    if (json === undefined) return ok('duplicate:')
    added.push({ event, json: Buffer.from(json), terms: [...termsOf(event)] })
    return ok('')
  }
}
