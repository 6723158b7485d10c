import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../../shared/protocol/base/json'
import { isHex64, parseEvent } from '../../../shared/protocol/events/event'
import { eventId } from '../../../shared/protocol/events/signatures'
import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { MOST_REJECTIONS_KEPT, type Rejection } from '../store/rejections'
import type { Store } from '../store/store'
import type { Arrival, Source } from './arrival'
import { Backlog } from './backlog'
import { checkJobFor, createChecker, type CheckAnswer, type CheckJob, type CheckThreads } from './check'
import type { Filing } from './filing'
import { Latch } from './latch'

/** `urgent` is whatever the queue may be waiting for. */
export type Stored = 'nothing' | 'history' | 'urgent'

/** An `ahead` job is urgent too, but was begun during a download, and is stored only after it. */
type Job = { known: Arrival[]; fresh: Arrival[]; turn: 'ahead' | 'urgent' | 'history'; answer?: CheckAnswer }

/** So few are checked sooner on this thread than another could start. */
const MOST_CHECKED_HERE = 16
const EVENTS_PER_COMMIT = 2000
const EVENTS_PER_REPORT = 1000
const MOST_EVENTS_WAITING = 40_000
const LONGEST_HOLD_MS = 2000
const KEEP_THREADS_MS = 1000
const KEEP_WARM_MS = 30_000

/** Takes events from any source, has them checked, and stores them in the order in which their checks began. */
export class Intake {
  /** Since the intake was last idle. */
  progress = { received: 0, checked: 0 }
  /** Checked events cannot be written. They are kept, and tried again. */
  isDiskFailing = false
  readonly #checkHere: (job: CheckJob) => CheckAnswer
  readonly #backlog = new Backlog()
  readonly #latch = new Latch()
  readonly #staged = new Map<string, Arrival>()
  #malformed: Rejection[] = []
  #underWay: Job[] = []
  #holds = 0
  #step?: ReturnType<typeof setTimeout>
  #rest?: ReturnType<typeof setTimeout>

  constructor(
    readonly store: Store,
    readonly filing: Filing,
    readonly threads: CheckThreads,
    readonly signal: AbortSignal,
    readonly hooks: { onProgress(stored: Stored): void; onFailure(error: unknown): void },
  ) {
    this.#checkHere = createChecker(store.owner)
    signal.addEventListener('abort', () => {
      clearTimeout(this.#step)
      clearTimeout(this.#rest)
      threads.release()
    })
  }

  get isIdle(): boolean {
    return this.#waitingCount === 0 && this.#malformed.length === 0
  }

  get #waitingCount(): number {
    return this.progress.received - this.progress.checked
  }

  get #checkingCount(): number {
    return this.#underWay.filter(({ answer }) => !answer).length
  }

  /** Resolves when everything added so far is stored or rejected. */
  idle(signal = this.signal): Promise<void> {
    return this.#latch.until(() => this.isIdle, signal)
  }

  /** A source that can wait calls this between batches, which bounds memory. */
  room(signal = this.signal): Promise<void> {
    return this.#latch.until(() => this.#waitingCount < MOST_EVENTS_WAITING, signal)
  }

  /** Puts checks off while a download runs, so that drafts meet their resolutions first. Gives the way to end that. */
  hold(): () => void {
    let isHeld = true
    const release = (): void => {
      clearTimeout(timer)
      if (isHeld) this.#holds--
      isHeld = false
      this.#soon()
    }
    const timer = setTimeout(release, LONGEST_HOLD_MS)
    this.#holds++
    return release
  }

  /** Starts the threads for a download that is likely to come. */
  warmUp(): void {
    // A thread that fails here fails its first real job too, and that is reported.
    for (let job = 0; job < this.threads.capacity; job++)
      this.threads.run({ events: [], onlyIfAttested: [], keys: {} }).catch(() => {})
    this.#restAfter(KEEP_WARM_MS)
  }

  add(raw: unknown, source: Source): void {
    const parsed = parseEvent(raw)
    if (!parsed.ok) return this.#addMalformed(raw, source, parsed.error)
    const event = parsed.value
    const twin = this.#staged.get(event.id)
    // An id alone proves nothing yet: a forgery that bears it must not stand in for the real event.
    if (twin && isDeepStrictEqual(twin.event, event)) {
      if (!twin.sources.includes(source)) twin.sources.push(source)
      return
    }
    const arrival = { event, sources: [source] }
    if (!twin) this.#staged.set(event.id, arrival)
    this.#backlog.add(arrival)
    if (this.isIdle) this.progress = { received: 0, checked: 0 }
    if (++this.progress.received % EVENTS_PER_REPORT === 1) this.hooks.onProgress('nothing')
    if (this.#holds === 0 || this.#backlog.hasLikelyPending) this.#soon()
  }

  #addMalformed(raw: unknown, { url }: Source, cause: string): void {
    const { id, kind } = isRecord(raw) ? raw : {}
    const known = { id: isHex64(id) ? id : '', kind: Number.isSafeInteger(kind) ? (kind as number) : null }
    if (this.#malformed.length < MOST_REJECTIONS_KEPT)
      this.#malformed.push({ ...known, sender: null, created_at: nowSeconds(), relay: url, cause })
    this.#soon()
  }

  #soon(ms = 0): void {
    if (this.signal.aborted) return
    this.#step ??= setTimeout(() => {
      this.#step = undefined
      this.#advance()
    }, ms)
  }

  #advance(): void {
    if (this.signal.aborted) return
    try {
      const before = this.progress.checked
      if (this.#holds === 0) this.#backlog.plan((draft) => this.#keepIfWanted(draft))
      this.#dispatch()
      const stored = this.#commit()
      if (stored !== 'nothing' || this.progress.checked !== before) this.hooks.onProgress(stored)
    } catch (error) {
      if (!isWriteFailure(error)) return this.hooks.onFailure(error)
      this.isDiskFailing = true
      this.#soon(RETRY_WRITE_MS)
      return this.hooks.onProgress('nothing')
    }
    this.#latch.poke()
    if (this.#backlog.hasPlanned && this.#checkingCount === 0) this.#soon()
    if (this.isIdle && this.progress.checked > 0) this.#restAfter(KEEP_THREADS_MS)
  }

  #restAfter(ms: number): void {
    clearTimeout(this.#rest)
    this.#rest = setTimeout(() => {
      if (!this.isIdle) return
      this.threads.release()
      this.store.rest()
    }, ms)
  }

  #keepIfWanted(arrival: Arrival): boolean {
    if (this.filing.wants(arrival)) return true
    this.#finish(arrival)
    return false
  }

  #dispatch(): void {
    const backlog = this.#backlog
    for (let free = this.threads.capacity - this.#checkingCount; free > 0 && backlog.hasPlanned; free--) {
      const turn = backlog.hasUrgent ? 'urgent' : 'history'
      // The queue is stored and shown before the history takes every core.
      if (turn === 'history' && this.#underWay.length > 0 && !this.#underWay.some((job) => job.turn === turn)) break
      this.#begin(backlog.takePlanned(), turn)
    }
    // One job at a time leaves the other cores to the download.
    if (backlog.hasLikelyPending && this.#checkingCount === 0 && this.#waitingCount > MOST_CHECKED_HERE)
      this.#begin(backlog.takeLikelyPending(), 'ahead')
  }

  #begin(arrivals: Arrival[], turn: Job['turn']): void {
    const job: Job = { known: [], fresh: [], turn }
    for (const arrival of arrivals)
      if (this.#keepIfWanted(arrival)) (this.#isCopy(arrival) ? job.known : job.fresh).push(arrival)
    if (job.known.length + job.fresh.length === 0) return
    // A key that one thread has derived is not derived again on another, though it is not stored yet.
    const derived = this.#underWay.flatMap(({ answer }) => (answer ? [answer.keys] : []))
    const keyOf = (agent: string): string | undefined =>
      this.store.senders.all.get(agent)?.key ?? derived.find((keys) => keys[agent])?.[agent]
    const request = checkJobFor(job.fresh, keyOf)
    this.#underWay.push(job)
    if (this.#waitingCount <= MOST_CHECKED_HERE || job.fresh.length === 0) job.answer = this.#checkHere(request)
    else
      this.threads.run(request).then(
        (answer) => {
          job.answer = answer
          this.#advance()
        },
        (error: unknown) => this.signal.aborted || this.hooks.onFailure(error),
      )
  }

  /** The same words as an event that was checked before. */
  #isCopy(arrival: Arrival): boolean {
    return this.filing.isStored(arrival) && eventId(arrival.event) === arrival.event.id
  }

  /** History is stored in large transactions, since each one rewrites index pages all over the file. */
  #commit(): Stored {
    const isUnready = ({ answer, turn }: Job): boolean => !answer || (turn === 'ahead' && this.#holds > 0)
    const next = this.#underWay.find(isUnready)
    const ready = next ? this.#underWay.slice(0, this.#underWay.indexOf(next)) : [...this.#underWay]
    const size = ready.reduce((sum, { known, fresh }) => sum + known.length + fresh.length, 0)
    const isUrgentLeft = next ? next.turn !== 'history' : this.#backlog.hasUrgent
    const endsUrgentRun = ready.some(({ turn }) => turn !== 'history') && !isUrgentLeft
    const isDue = (!next && !isUrgentLeft) || endsUrgentRun || size >= EVENTS_PER_COMMIT
    if (!isDue || ready.length + this.#malformed.length === 0) return 'nothing'

    const didStore = this.store.writeReplaceable(() => {
      for (const rejection of this.#malformed) this.store.rejections.add(rejection)
      return ready.filter((job) => this.#file(job)).length + this.#malformed.length > 0
    })
    this.isDiskFailing = false
    this.#malformed = []
    for (const { known, fresh } of this.#underWay.splice(0, ready.length))
      for (const arrival of [...known, ...fresh]) this.#finish(arrival)
    return !didStore ? 'nothing' : endsUrgentRun ? 'urgent' : 'history'
  }

  #file({ known, fresh, answer }: Job): boolean {
    const news = known.filter((arrival) => this.filing.fileAgain(arrival))
    for (const [index, arrival] of fresh.entries()) {
      const checked = answer?.results[index]
      // One event can be under way twice, with two valid signatures or behind a forged twin.
      if (checked?.is !== 'rejected' && this.filing.isStored(arrival)) this.filing.fileAgain(arrival)
      else if (checked) this.filing.file(arrival, checked, answer.keys)
    }
    return news.length + fresh.length > 0
  }

  #finish(arrival: Arrival): void {
    if (this.#staged.get(arrival.event.id) === arrival) this.#staged.delete(arrival.event.id)
    this.progress.checked++
  }
}
