import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Signer } from '../../../shared/protocol/events/signer'
import { isDamaged } from '../store/damage'
import type { Rejection } from '../store/rejections'
import type { Store } from '../store/store'
import { admit } from './admission'
import type { EventGroup } from './backlog'
import { Checker, unreadable, type Proofs } from './check'
import { CurveWork, type CurveThreads } from './curve-work'
import { Filing, type Finding } from './filing'
import type { Incoming, Source } from './source'
import type { Strangers } from './strangers'

export type CheckSetup = {
  store: Store
  signer: Signer
  strangers: Strangers
  threads: CurveThreads
  signal: AbortSignal
  onFailure(error: unknown): void
}

/** `isUnanswered`: a stranger's draft whose resolution failed its checks. It is not filed, and must be admitted again. */
export type Finished = Incoming & { isUnanswered?: boolean }
type Item = Finished & { proofs: Proofs; mustBeBacked: boolean; outcome?: Finding }
type Run = { items: Item[]; isUrgent: boolean; isOnThread: boolean }

/** Each transaction rewrites index pages all over the file, so history is stored in large ones. */
const EVENTS_PER_COMMIT = 2000

const sizeOf = (runs: Run[]): number => runs.reduce((sum, { items }) => sum + items.length, 0)

/**
 * The groups of events whose checks have begun. None is stored before an urgent one that began earlier, so a draft
 * never overtakes a note, or a resolution that came ahead of it alone.
 */
export class CheckQueue {
  #runs: Run[] = []
  readonly #filing: Filing
  readonly #curveWork: CurveWork
  readonly #checker: Checker

  constructor(
    readonly setup: CheckSetup,
    /** A thread has finished a job. */
    readonly onBack: () => void,
  ) {
    const { store, signer, strangers, threads } = setup
    this.#filing = new Filing(store, strangers, signer.pubkey)
    this.#curveWork = new CurveWork(threads, signer, store.senders)
    this.#checker = new Checker(signer, this.#curveWork)
  }

  get jobCount(): number {
    return this.#runs.filter(({ isOnThread }) => isOnThread).length
  }

  /** Events that are back but not stored yet count too, or a full disk would let them pile up. */
  get isFull(): boolean {
    return this.jobCount >= this.setup.threads.capacity || sizeOf(this.#runs) >= 2 * EVENTS_PER_COMMIT
  }

  begin({ events, isUrgent }: EventGroup, source: Source): void {
    const { strangers, signal, onFailure } = this.setup
    if (isUrgent && !source.vouches) strangers.recount()
    const items = events.map((event) => this.#admit({ event, source }, !isUrgent))
    const job = this.#curveWork.send()
    const run: Run = { items, isUrgent, isOnThread: job !== undefined }
    this.#runs.push(run)
    job?.then(
      () => {
        run.isOnThread = false
        this.onBack()
      },
      (error: unknown) => signal.aborted || onFailure(error),
    )
  }

  /** Stores the runs that are due, together with these rejections, and gives their events. Undefined if none is due. */
  storeDue(malformed: Rejection[]): Finished[] | undefined {
    const ready = this.#readyRuns
    for (const run of ready) this.#finishChecks(run)
    const due = this.#dueRuns(ready)
    if (!due || due.length + malformed.length === 0) return undefined

    const items = due.flatMap((run) => run.items)
    this.#write(items, malformed)
    this.#runs = this.#runs.filter((run) => !due.includes(run))
    if (this.#runs.length === 0) this.#curveWork.keys.clear()
    for (const { event, proofs } of items) {
      this.setup.strangers.finished(event.id)
      this.#curveWork.forget(proofs.signature)
      this.#curveWork.forget(proofs.attestation)
    }
    return items
  }

  #admit(incoming: Incoming, isAnswered: boolean): Item {
    const admission = admit(incoming, this.#filing, { isAnswered })
    const mustBeBacked = admission === 'check-if-backed'
    return admission === 'check' || mustBeBacked
      ? { ...incoming, mustBeBacked, proofs: this.#checker.prepare(incoming, { mustBeBacked }) }
      : { ...incoming, mustBeBacked, proofs: {}, outcome: { is: admission } }
  }

  /** A later run may rest on the work of an earlier one, so these end at the first that is still on a thread. */
  get #readyRuns(): Run[] {
    const firstAway = this.#runs.findIndex(({ isOnThread }) => isOnThread)
    return this.#runs.slice(0, firstAway < 0 ? undefined : firstAway)
  }

  /** The queue does not wait while history is stored. */
  #dueRuns(ready: Run[]): Run[] | undefined {
    const next = this.#runs[ready.length]
    const urgent = ready.filter(({ isUrgent }) => isUrgent)
    if (next && !next.isUrgent && urgent.length > 0) return urgent
    return !next || sizeOf(ready) >= EVENTS_PER_COMMIT ? ready : undefined
  }

  #finishChecks({ items, isUrgent }: Run): void {
    const answered = new Set<string>()
    for (const item of items.filter(({ outcome }) => !outcome)) {
      item.outcome = this.#checker.check(item, answered)
      item.isUnanswered = !isUrgent && item.event.kind === DRAFT_KIND && item.outcome.is === 'left-out'
    }
  }

  /** An event that cannot be filed is rejected, and the transaction is run again for the rest. */
  #write(items: Item[], malformed: Rejection[]): void {
    const { store } = this.setup
    let current: Item | undefined
    try {
      store.writeReplaceable(() => {
        for (const rejection of malformed) store.rejections.add(rejection)
        for (current of items)
          if (!current.isUnanswered) this.#filing.file(current, current.outcome!, this.#curveWork.keys)
        current = undefined
      })
    } catch (error) {
      if (!current || current.outcome?.is === 'rejected' || isWriteFailure(error) || isDamaged(error)) throw error
      current.outcome = unreadable(error)
      this.#write(items, malformed)
    }
  }
}
