import { isDeepStrictEqual } from 'node:util'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import { tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import type { Signer } from '../../../shared/protocol/events/signer'
import { isDamaged } from '../store/damage'
import type { Rejection } from '../store/rejections'
import type { Store } from '../store/store'
import { admit, type Admission } from './admission'
import type { EventGroup } from './backlog'
import { createChecker, unreadable, type CheckAnswer, type CheckJob, type CheckThreads } from './check'
import { Filing, type Finding } from './filing'
import type { Incoming, Source } from './source'
import type { Strangers } from './strangers'

export type CheckSetup = {
  store: Store
  signer: Signer
  strangers: Strangers
  threads: CheckThreads
  signal: AbortSignal
  onFailure(error: unknown): void
}

/** `isUnanswered`: a stranger's draft whose resolution failed its checks. It is not filed, and must be admitted again. */
export type Finished = Incoming & { isUnanswered?: boolean }
/** `twin` is the same event from another source, whose checks are under way and count for both. */
type Item = Finished & { admission: Admission; outcome?: Finding; twin?: Item }
/** `keys` is there once the checks are done. */
type Run = { items: Item[]; isUrgent: boolean; keys?: CheckAnswer['keys'] }

/** Up to this many events are checked inline: starting a worker would take longer. */
const MOST_CHECKED_INLINE = 16
/** Each transaction rewrites index pages all over the file, so history is stored in large ones. */
const EVENTS_PER_COMMIT = 2000

const sizeOf = (jobs: Run[]): number => jobs.reduce((sum, { items }) => sum + items.length, 0)

/**
 * The batches whose checks have begun. They are stored in the order in which they began, so that a draft is never
 * stored before a resolution or a note that came ahead of it.
 */
export class CheckQueue {
  readonly #jobs: Run[] = []
  readonly #beingChecked = new Map<string, Item>()
  readonly #filing: Filing
  readonly #checkInline: (job: CheckJob) => CheckAnswer

  constructor(
    readonly setup: CheckSetup,
    /** A thread has finished a job. */
    readonly onChecked: () => void,
  ) {
    this.#filing = new Filing(setup.store, setup.strangers, setup.signer.pubkey)
    this.#checkInline = createChecker(setup.signer)
  }

  get checkingCount(): number {
    return this.#jobs.filter(({ keys }) => !keys).length
  }

  /** Checked events that are not stored yet count too, or a full disk would let them pile up. */
  get isFull(): boolean {
    return this.checkingCount >= this.setup.threads.capacity || sizeOf(this.#readyJobs) >= 2 * EVENTS_PER_COMMIT
  }

  /** Stores the jobs that are due, together with these rejections, and gives their events. Undefined if none is due. */
  storeDue(malformed: Rejection[]): Finished[] | undefined {
    const ready = this.#readyJobs
    const next = this.#jobs[ready.length]
    const endsUrgentRun = ready.some(({ isUrgent }) => isUrgent) && !next?.isUrgent
    const isDue = !next || endsUrgentRun || sizeOf(ready) >= EVENTS_PER_COMMIT
    if (!isDue || ready.length + malformed.length === 0) return undefined

    this.#write(ready, malformed)
    const items = this.#jobs.splice(0, ready.length).flatMap((job) => job.items)
    for (const item of items) {
      this.setup.strangers.finished(item.event.id)
      if (this.#beingChecked.get(item.event.id) === item) this.#beingChecked.delete(item.event.id)
    }
    return items
  }

  begin({ events, isUrgent }: EventGroup, source: Source): void {
    const { strangers, threads, signal, onFailure } = this.setup
    if (isUrgent && !source.vouches) strangers.recount()
    const items = events.map((event) => this.#admit({ event, source }, !isUrgent))
    const job: Run = { items, isUrgent }
    this.#jobs.push(job)
    const unchecked = job.items.filter(({ outcome, twin }) => !outcome && !twin)
    const request = this.#requestFor(unchecked, source)
    const finish = ({ results, keys }: CheckAnswer): void => {
      for (const [index, item] of unchecked.entries()) {
        item.outcome = results[index]
        item.isUnanswered = !isUrgent && item.event.kind === DRAFT_KIND && item.outcome?.is === 'left-out'
      }
      job.keys = keys
    }
    if (unchecked.length <= MOST_CHECKED_INLINE) return finish(this.#checkInline(request))
    threads.run(request).then(
      (answer) => {
        finish(answer)
        this.onChecked()
      },
      (error: unknown) => signal.aborted || onFailure(error),
    )
  }

  #admit(incoming: Incoming, isAnswered: boolean): Item {
    const admission = admit(incoming, this.#filing, { isAnswered })
    const item: Item = { ...incoming, admission }
    const other = this.#beingChecked.get(item.event.id)
    if (admission !== 'check' && admission !== 'check-if-backed') item.outcome = { is: admission }
    else if (other?.admission === 'check' && isDeepStrictEqual(other.event, item.event)) item.twin = other
    else this.#beingChecked.set(item.event.id, item)
    return item
  }

  #requestFor(items: Item[], { isSignatureChecked }: Source): CheckJob {
    const request: CheckJob = { events: [], mustBeBacked: [], attested: [], keys: {}, isSignatureChecked }
    for (const { event, admission } of items) {
      request.events.push(event)
      if (admission === 'check-if-backed') request.mustBeBacked.push(event.id)
    }
    const partyTo = (event: NostrEvent): string => tagValue(event, 'agent') ?? event.pubkey
    for (const agent of new Set(request.events.map(partyTo))) {
      const { key, isAttested } = this.setup.store.senders.all.get(agent) ?? {}
      // A key that one thread has derived is not derived again on another, though it is not stored yet.
      const known = key ?? this.#jobs.find(({ keys }) => keys?.[agent])?.keys?.[agent]
      if (known) request.keys[agent] = known
      if (isAttested) request.attested.push(agent)
    }
    return request
  }

  get #readyJobs(): Run[] {
    const firstUnready = this.#jobs.findIndex(({ keys }) => !keys)
    return this.#jobs.slice(0, firstUnready < 0 ? undefined : firstUnready)
  }

  /** An event that cannot be filed is rejected, and the transaction is run again for the rest. */
  #write(jobs: Run[], malformed: Rejection[]): void {
    const { store } = this.setup
    let current: Item | undefined
    try {
      store.writeReplaceable(() => {
        for (const rejection of malformed) store.rejections.add(rejection)
        for (const { items, keys = {} } of jobs)
          for (current of items)
            if (!current.isUnanswered) this.#filing.file(current, current.outcome ?? current.twin!.outcome!, keys)
        current = undefined
      })
    } catch (error) {
      if (!current || current.outcome?.is === 'rejected' || isWriteFailure(error) || isDamaged(error)) throw error
      current.outcome = unreadable(error)
      this.#write(jobs, malformed)
    }
  }
}
