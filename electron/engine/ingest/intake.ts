import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { remembered } from '../../../shared/protocol/base/collections'
import { isRecord } from '../../../shared/protocol/base/json'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { isHex64, parseEvent } from '../../../shared/protocol/events/event'
import { MOST_REJECTIONS_KEPT, type Rejection } from '../store/rejections'
import { Backlog } from './backlog'
import { CheckQueue, type CheckSetup } from './check-queue'
import type { Source } from './source'
import { Waiters } from './waiters'

/** `onProgress` is called when events have arrived, or were stored. */
type IntakeSetup = CheckSetup & { onProgress(): void }

const MOST_WAITING_PER_SOURCE = 40_000
/** However long a download takes, a draft waits no longer than this for its resolution. */
const LONGEST_HOLD_MS = 2000
const KEEP_THREADS_MS = 1000

/** Takes events from any source, has them checked, and stores them. Sources take turns, so none holds up another. */
export class Intake {
  /** Since the intake was last idle. */
  progress = { received: 0, checked: 0 }
  /** Checked events cannot be written. They are kept, and tried again. */
  isDiskFailing = false
  /** In the order of their turns. */
  readonly #backlogs = new Map<Source, Backlog>()
  readonly #waiters = new Waiters()
  readonly #checks: CheckQueue
  #malformed: Rejection[] = []
  #step?: ReturnType<typeof setTimeout>
  #rest?: ReturnType<typeof setTimeout>

  constructor(readonly setup: IntakeSetup) {
    const { signal, threads } = setup
    this.#checks = new CheckQueue(setup, () => this.#advance())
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
    for (let job = 0; job < threads.capacity; job++) threads.run([]).catch(() => {})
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
    // A source that got a job moves to the end of the map, where this loop meets it again.
    for (const [source, backlog] of this.#backlogs) {
      if (this.#checks.isFull) return
      const batch = backlog.take({ isAnyBeingChecked: this.#checks.jobCount > 0 })
      if (batch || backlog.size + backlog.holds === 0) this.#backlogs.delete(source)
      if (!batch) continue
      this.#backlogs.set(source, backlog)
      this.#checks.begin(batch, source)
    }
  }

  /** Says whether anything was due. */
  #commit(): boolean {
    const stored = this.#checks.storeDue(this.#malformed)
    if (!stored) return false
    this.#malformed = []
    for (const { source, event, isUnanswered } of stored)
      if (isUnanswered) this.#backlogOf(source).retry(event)
      else {
        this.progress.checked++
        this.#backlogs.get(source)?.remove(event)
      }
    return true
  }
}
