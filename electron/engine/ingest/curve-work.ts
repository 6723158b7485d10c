import type { JobRunner } from '../../../shared/node/threads/worker-pool'
import { remembered } from '../../../shared/protocol/base/collections'
import { isPublicKey, isSigned, type Claim } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Senders } from '../store/senders'

/** Check this claim, if there is one. Unless that fails, derive the conversation key with this party. */
type Task = Partial<Claim> & { party?: string }
export type CurveJob = Task[]
export type CurveAnswer = { holds: boolean[]; keys: Map<string, Uint8Array> }
export type CurveThreads = JobRunner<CurveJob, CurveAnswer>

/** What a thread does. It is sent no event: to copy one there would cost more than all its other checks. */
export function doCurveJob(owner: Pick<Signer, 'keyWith'>, job: CurveJob): CurveAnswer {
  const keys = new Map<string, Uint8Array>()
  const holds = job.map((task) => {
    if (task.sig !== undefined && !isSigned(task as Claim)) return false
    if (task.party && !keys.has(task.party) && isPublicKey(task.party)) keys.set(task.party, owner.keyWith(task.party))
    return true
  })
  return { holds, keys }
}

/** A claim that is checked once: by a thread, or else when it is first asked about. */
export class Proof {
  result?: boolean

  constructor(readonly claim: Claim) {}

  get holds(): boolean {
    return (this.result ??= isSigned(this.claim))
  }
}

/** Up to this many tasks are left to be done on the spot: starting a thread would take longer. */
const MOST_TASKS_KEPT_HERE = 16

/**
 * Signatures and conversation keys are most of the cost of checking an event, so threads work them out ahead. What
 * they have not is worked out here when it is needed, so no result depends on them.
 */
export class CurveWork {
  /** By digest, until the event is stored. Two relays send the same event, and an agent's drafts the same `auth` tag. */
  readonly #proofs = new Map<string, Proof>()
  /** Those that are not stored yet. */
  readonly keys = new Map<string, Uint8Array>()
  #asked: { proof?: Proof; party?: string }[] = []

  constructor(
    readonly threads: CurveThreads,
    readonly signer: Pick<Signer, 'keyWith'>,
    readonly senders: Pick<Senders, 'all' | 'conversationKey'>,
  ) {}

  /** `party` is one whose key will be needed if the claim holds. */
  askToProve(claim: Claim, party?: string): Proof {
    const known = this.#proofs.get(claim.id)
    if (known?.claim.sig === claim.sig && known.claim.pubkey === claim.pubkey) return known
    const proof = new Proof(claim)
    this.#proofs.set(claim.id, proof)
    this.#asked.push({ proof, party: party && !this.hasKeyWith(party) ? party : undefined })
    return proof
  }

  askForKey(party: string): void {
    if (!this.hasKeyWith(party)) this.#asked.push({ party })
  }

  /** Hands a thread all that was asked since the last call. Undefined where that is too little. */
  send(): Promise<void> | undefined {
    const asked = this.#asked.splice(0)
    if (asked.length <= MOST_TASKS_KEPT_HERE) return undefined
    const job = asked.map(({ proof, party }): Task => {
      const { id, pubkey, sig } = proof?.claim ?? {}
      return party ? { id, pubkey, sig, party } : { id, pubkey, sig }
    })
    return this.threads.run(job).then(({ holds, keys }) => {
      for (const [index, { proof }] of asked.entries()) if (proof) proof.result = holds[index]
      for (const [party, key] of keys) this.keys.set(party, key)
    })
  }

  hasKeyWith(party: string): boolean {
    return this.keys.has(party) || this.senders.all.get(party)?.key !== undefined
  }

  keyWith(party: string): Uint8Array {
    if (this.senders.all.get(party)?.key) return this.senders.conversationKey(party)
    return remembered(this.keys, party, () => this.signer.keyWith(party))
  }

  forget(proof?: Proof): void {
    if (proof && this.#proofs.get(proof.claim.id) === proof) this.#proofs.delete(proof.claim.id)
  }
}
