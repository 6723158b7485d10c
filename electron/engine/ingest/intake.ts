import { isDeepStrictEqual } from 'node:util'
import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { remembered } from '../../../shared/protocol/base/collections'
import { isRecord } from '../../../shared/protocol/base/json'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { isHex64, parseEvent, tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import type { Signer } from '../../../shared/protocol/events/signer'
import { isDamaged } from '../store/damage'
import { MOST_REJECTIONS_KEPT, type Rejection } from '../store/rejections'
import type { Store } from '../store/store'
import { admit, type Admission } from './admission'
import { Backlog, type Batch } from './backlog'
import { createChecker, unreadable, type CheckAnswer, type CheckJob, type CheckThreads } from './check'
import { Filing, type Outcome } from './filing'
import type { Incoming, Source } from './source'
import type { Strangers } from './strangers'
import { Waiters } from './waiters'

type IntakeSetup = {
  store: Store
  signer: Signer
  strangers: Strangers
  threads: CheckThreads
  signal: AbortSignal
  /** Events arrived, or were stored. */
  onProgress(): void
  onFailure(error: unknown): void
}

/** `twin` is the same event from another source, whose checks are under way and count for both. */
type Item = Incoming & { admission: Admission; outcome?: Outcome; twin?: Item }
/** `keys` is there once the checks are done. */
type Job = { items: Item[]; isUrgent: boolean; keys?: CheckAnswer['keys'] }

/** Up to this many events are checked inline: starting a worker would take longer. */
const MOST_CHECKED_INLINE = 16
/** Each transaction rewrites index pages all over the file, so history is stored in large ones. */
const EVENTS_PER_COMMIT = 2000
const MOST_WAITING_PER_SOURCE = 40_000
/** However long a download takes, a draft waits no longer than this for its resolution. */
const LONGEST_HOLD_MS = 2000
const KEEP_THREADS_MS = 1000

const sizeOf = (jobs: Job[]): number => jobs.reduce((sum, { items }) => sum + items.length, 0)

/** Takes events from any source, has them checked, and stores them. Sources take turns, so none holds up another. */
export class Intake {
  /** Since the intake was last idle. */
  progress = { received: 0, checked: 0 }
  /** Checked events cannot be written. They are kept, and tried again. */
  isDiskFailing = false
  readonly #filing: Filing
  readonly #checkInline: (job: CheckJob) => CheckAnswer
  /** In the order of their turns. */
  readonly #backlogs = new Map<Source, Backlog>()
  readonly #waiters = new Waiters()
  /** Stored in this order, so that a draft is never stored before a resolution or a note that came with it. */
  readonly #jobs: Job[] = []
  readonly #beingChecked = new Map<string, Item>()
  #malformed: Rejection[] = []
  #step?: ReturnType<typeof setTimeout>
  #rest?: ReturnType<typeof setTimeout>

  constructor(readonly setup: IntakeSetup) {
    const { store, strangers, signer, signal, threads } = setup
    this.#filing = new Filing(store, strangers, signer.pubkey)
    this.#checkInline = createChecker(signer)
    signal.addEventListener('abort', () => {
      clearTimeout(this.#step)
      clearTimeout(this.#rest)
      threads.release()
    })
  }

  get isIdle(): boolean {
    return this.progress.received === this.progress.checked && this.#malformed.length === 0
  }

  /** The sources whose events are not all stored yet. */
  get busySources(): Source[] {
    return [...this.#backlogs].flatMap(([source, { size }]) => (size > 0 ? [source] : []))
  }

  /** Even a source that cannot wait for `room` must stop now. */
  isOverrun(source: Source): boolean {
    return (this.#backlogs.get(source)?.size ?? 0) > 3 * MOST_WAITING_PER_SOURCE
  }

  /** Resolves when everything that this source has added so far is stored or rejected. */
  stored(source: Source, signal = this.setup.signal): Promise<void> {
    const backlog = this.#backlogs.get(source)
    const mark = backlog?.addedCount ?? 0
    return this.#waiters.until(() => (backlog?.storedCount ?? 0) >= mark, signal)
  }

  /** A source that can wait calls this between batches, which bounds memory. */
  room(source: Source, signal = this.setup.signal): Promise<void> {
    return this.#waiters.until(() => (this.#backlogs.get(source)?.size ?? 0) < MOST_WAITING_PER_SOURCE, signal)
  }

  /** Has drafts wait for their resolutions while a download runs. Gives the function to call, once, at its end. */
  hold(source: Source): () => void {
    const backlog = this.#backlogOf(source)
    backlog.holds++
    const timer = setInterval(() => {
      backlog.giveUpPairing()
      this.#soon()
    }, LONGEST_HOLD_MS)
    return () => {
      clearInterval(timer)
      backlog.holds--
      this.#soon()
    }
  }

  /** Starts the threads for a download that is likely to come. */
  warmUp(): void {
    const { threads } = this.setup
    // A thread that fails here fails its first real job too, and that is reported.
    for (let job = 0; job < threads.capacity; job++)
      threads.run({ events: [], mustBeBacked: [], attested: [], keys: {} }).catch(() => {})
  }

  add(raw: unknown, source: Source): void {
    const event = parseEvent(raw)
    if (!event.ok) this.#addMalformed(raw, source, event.error)
    else if (this.#backlogOf(source).add(event.value)) {
      const wasIdle = this.isIdle
      if (wasIdle) this.progress = { received: 0, checked: 0 }
      this.progress.received++
      if (wasIdle) this.setup.onProgress()
    }
    this.#soon()
  }

  #backlogOf(source: Source): Backlog {
    return remembered(this.#backlogs, source, () => new Backlog())
  }

  #addMalformed(raw: unknown, { url }: Source, cause: string): void {
    const { id, kind } = isRecord(raw) ? raw : {}
    const known = { id: isHex64(id) ? id : '', kind: Number.isSafeInteger(kind) ? (kind as number) : null }
    if (this.#malformed.length < MOST_REJECTIONS_KEPT)
      this.#malformed.push({ ...known, sender: null, created_at: nowSeconds(), relay: url, cause, step: 'signature' })
  }

  #soon(ms = 0): void {
    if (this.setup.signal.aborted) return
    this.#step ??= setTimeout(() => {
      this.#step = undefined
      this.#advance()
    }, ms)
  }

  #advance(): void {
    const { signal, onProgress, onFailure } = this.setup
    if (signal.aborted) return
    try {
      this.#dispatch()
      if (!this.#commit()) return this.#restWhenIdle()
      this.isDiskFailing = false
      this.#soon()
    } catch (error) {
      if (!isWriteFailure(error)) return onFailure(error)
      this.isDiskFailing = true
      this.#soon(RETRY_WRITE_MS)
    }
    onProgress()
    this.#waiters.recheck()
  }

  #restWhenIdle(): void {
    clearTimeout(this.#rest)
    if (this.#backlogs.size > 0) return
    this.#rest = setTimeout(() => {
      if (this.#backlogs.size > 0) return
      this.setup.threads.release()
      this.setup.store.rest()
    }, KEEP_THREADS_MS)
  }

  #dispatch(): void {
    // Checked events that cannot be stored yet count too, or a full disk would let them pile up.
    const isFull = (): boolean =>
      this.#jobs.filter(({ keys }) => !keys).length >= this.setup.threads.capacity ||
      sizeOf(this.#readyJobs) >= 2 * EVENTS_PER_COMMIT
    // A source that got a job moves to the end of the map, where this loop meets it again.
    for (const [source, backlog] of this.#backlogs) {
      if (isFull()) return
      const batch = backlog.take({ isAnyBeingChecked: this.#jobs.some(({ keys }) => !keys) })
      if (batch || backlog.size + backlog.holds === 0) this.#backlogs.delete(source)
      if (!batch) continue
      this.#backlogs.set(source, backlog)
      this.#begin(batch, source)
    }
  }

  #begin({ events, isUrgent }: Batch, source: Source): void {
    const { strangers, threads, signal, onFailure } = this.setup
    if (isUrgent && !source.vouches) strangers.recount()
    const job: Job = { items: events.map((event) => this.#admit({ event, source }, !isUrgent)), isUrgent }
    this.#jobs.push(job)
    const unchecked = job.items.filter(({ outcome, twin }) => !outcome && !twin)
    const request = this.#requestFor(unchecked, source)
    const finish = ({ results, keys }: CheckAnswer): void => {
      for (const [index, item] of unchecked.entries()) item.outcome = results[index]
      job.keys = keys
    }
    if (unchecked.length <= MOST_CHECKED_INLINE) return finish(this.#checkInline(request))
    threads.run(request).then(
      (answer) => {
        finish(answer)
        this.#advance()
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

  get #readyJobs(): Job[] {
    const firstUnready = this.#jobs.findIndex(({ keys }) => !keys)
    return this.#jobs.slice(0, firstUnready < 0 ? undefined : firstUnready)
  }

  /** Says whether anything was due. */
  #commit(): boolean {
    const ready = this.#readyJobs
    const next = this.#jobs[ready.length]
    const endsUrgentRun = ready.some(({ isUrgent }) => isUrgent) && !next?.isUrgent
    const isDue = !next || endsUrgentRun || sizeOf(ready) >= EVENTS_PER_COMMIT
    if (!isDue || ready.length + this.#malformed.length === 0) return false

    this.#write(ready)
    this.#malformed = []
    this.#jobs.splice(0, ready.length)
    this.progress.checked += sizeOf(ready)
    for (const item of ready.flatMap(({ items }) => items)) {
      this.#backlogs.get(item.source)?.remove(item.event)
      this.setup.strangers.finished(item.event.id)
      if (this.#beingChecked.get(item.event.id) === item) this.#beingChecked.delete(item.event.id)
    }
    return true
  }

  /** An event that cannot be filed is rejected, and the transaction is run again for the rest. */
  #write(jobs: Job[]): void {
    const { store } = this.setup
    let current: Item | undefined
    try {
      store.writeReplaceable(() => {
        for (const rejection of this.#malformed) store.rejections.add(rejection)
        for (const { items, keys = {} } of jobs)
          for (current of items) this.#filing.file(current, current.outcome ?? current.twin!.outcome!, keys)
        current = undefined
      })
    } catch (error) {
      if (!current || current.outcome?.is === 'rejected' || isWriteFailure(error) || isDamaged(error)) throw error
      current.outcome = unreadable(error)
      this.#write(jobs)
    }
  }
}
