import { chunks } from '../shared/protocol/base/collections'
import { isSigned, type Claim } from '../shared/protocol/events/signatures'
import { WorkerPool } from '../shared/node/threads/worker-pool'

type Check = { claim: Claim; settle(isSigned: boolean): void }

/** Small enough that the first events of a burst are being stored while the last are still being checked. */
const CLAIMS_PER_JOB = 10
/** Fewer at once are checked on the spot, so that a quiet relay never starts a thread. */
const BURST = 4

export const checkClaims = (claims: Claim[]): boolean[] => claims.map(isSigned)

/** Checking signatures is most of the cost of a write, so bursts go to other threads. Answers keep their order. */
export class SignatureChecks {
  readonly #pool?: WorkerPool<Claim[], boolean[]>
  readonly #waiting: Check[] = []
  #jobsUnderWay = 0
  #lastJob: Promise<void> = Promise.resolve()

  constructor(workerScript?: string) {
    this.#pool = workerScript === undefined ? undefined : new WorkerPool(workerScript, undefined, 1)
  }

  isSigned({ id, pubkey, sig }: Claim): Promise<boolean> {
    return new Promise((settle) => {
      if (this.#waiting.push({ claim: { id, pubkey, sig }, settle }) === 1) setImmediate(() => this.#dispatch())
    })
  }

  close(): void {
    this.#pool?.release()
  }

  #dispatch(): void {
    const waiting = this.#waiting.splice(0)
    const pool = waiting.length >= BURST || this.#jobsUnderWay > 0 ? this.#pool : undefined
    for (const job of chunks(waiting, CLAIMS_PER_JOB)) {
      const claims = job.map(({ claim }) => claim)
      const answering = pool ? pool.run(claims).catch(() => checkClaims(claims)) : checkClaims(claims)
      this.#jobsUnderWay++
      this.#lastJob = this.#lastJob.then(async () => {
        const answers = await answering
        this.#jobsUnderWay--
        for (const [index, { settle }] of job.entries()) settle(answers[index] === true)
      })
    }
  }
}
