import { RelayError } from '../../../shared/node/relay/relay-error'
import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { chunks } from '../../../shared/protocol/base/collections'
import { backoffMs, pause } from '../../../shared/protocol/base/time'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import type { LiveRelay } from '../ingest/ingest'
import { Waiters } from '../ingest/waiters'
import type { Changed } from '../store/changes'
import type { Answer } from '../store/decision'
import { contained } from '../store/saving'
import { answerJob, dueAnswers, jobIdOf, lookForAnswers, type Sending } from './answer-jobs'
import type { Job } from './job'
import { Resupply } from './resupply'

/** A round grows fourfold while the relay keeps up, and shrinks to what it took when it asks us to slow down. */
const JOBS_PER_ROUND = { first: 8, most: 500 }
/** These are signed and saved together, while the relay works on the ones before. */
const JOBS_PER_WRITE = 100
const RECORD_EVERY_MS = 250
/** For a job that a relay has refused. It is tried sooner if its agent appears, or on a new connection. */
const RETRY_REFUSED_MS = 3_600_000

/** Why a job is not being tried just now. */
type Delay = {
  message: string
  failures: number
  isOver: boolean
  agent?: string
  timer: ReturnType<typeof setTimeout>
}
type Attempt = { job: Job; event: NostrEvent; error?: RelayError }

/** Sends jobs to one relay, for as long as its connection lasts. */
export class Courier {
  readonly #resupply: Resupply
  readonly #waiters = new Waiters()
  readonly #delays = new Map<string, Delay>()
  /** The acceptances whose Buzz records are being written, and what went wrong with that, if no relay did. */
  #writing = new Set<string>()
  #writingError?: { cause: unknown }
  #roundSize = JOBS_PER_ROUND.first
  #mayHaveWork = true
  /** What holds up every job, if anything does. */
  #trouble?: string

  constructor(
    readonly sending: Sending,
    readonly relay: LiveRelay,
    readonly onProgress: () => void,
  ) {
    this.#resupply = new Resupply(sending, relay.url)
  }

  /** Rejects only for a bug or a damaged database. */
  async run(): Promise<void> {
    const { signal } = this.relay.connection
    try {
      for (;;) {
        await this.#waiters.until(() => this.#mayHaveWork, signal)
        // Whatever woke us may be one of many writes in a row.
        await pause(0)
        this.#mayHaveWork = false
        await this.#round().catch(async (error: unknown) => {
          if (!isWriteFailure(error)) throw error
          await this.#pause('The disk is full or cannot be written.', RETRY_WRITE_MS)
        })
      }
    } catch (error) {
      if (!signal.aborted) throw error
    } finally {
      for (const { timer } of this.#delays.values()) clearTimeout(timer)
    }
  }

  wake(): void {
    this.#mayHaveWork = true
    this.#waiters.recheck()
  }

  notice(changed: Changed): void {
    this.#resupply.notice(changed)
    for (const delay of this.#delays.values()) if (delay.agent && changed.appeared.has(delay.agent)) delay.isOver = true
    this.wake()
  }

  troubleWith(jobId: string): string | undefined {
    return this.#trouble ?? this.#delays.get(jobId)?.message
  }

  readonly #isDelayed = (id: string): boolean => this.#delays.get(id)?.isOver === false

  /** Notes go first, since a revocation must not queue. Resupply waits until no decision does. */
  async #round(): Promise<void> {
    const { sending, relay } = this
    const some = (jobs: Job[]): Job[] => jobs.filter(({ id }) => !this.#isDelayed(id)).slice(0, this.#roundSize)
    const hasRecords = (answer: Answer): boolean => sending.records.recordsFor(answer).length > 0
    const mustWait = (answer: Answer): boolean =>
      this.#isDelayed(jobIdOf(answer)) || this.#writing.has(answer.id) || (this.#writing.size > 0 && hasRecords(answer))
    await sending.caughtUp()
    relay.connection.signal.throwIfAborted()
    const failure = this.#writingError
    this.#writingError = undefined
    if (failure) throw failure.cause
    const notes = some(this.#resupply.noteJobs())
    const answers = dueAnswers(sending, relay.url, this.#roundSize, mustWait)
    if (notes.length > 0) await this.#send(notes)
    if (answers.length === 0) return notes.length > 0 ? undefined : this.#send(some(this.#resupply.settingJobs()))

    await lookForAnswers(sending, relay, answers).catch((error: unknown) => this.#failed(answers, error))
    const ready = answers.filter((answer) => !mustWait(answer))
    this.#writeRecords(ready.filter(hasRecords))
    await this.#send(
      ready.filter((answer) => !hasRecords(answer)).map((answer) => answerJob(sending, relay.url, answer)),
    )
    this.wake()
  }

  /** The records may be on another relay, which can be slow, so the other jobs go on meanwhile. */
  #writeRecords(answers: Answer[]): void {
    if (answers.length === 0) return
    this.#writing = new Set(answers.map(({ id }) => id))
    const inOrder = async (): Promise<void> => {
      for (const answer of answers)
        await this.sending.records.write(answer).catch((error: unknown) => this.#failed([answer], error))
    }
    void inOrder()
      .catch((cause: unknown) => (this.#writingError = { cause }))
      .finally(() => {
        this.#writing.clear()
        this.wake()
      })
  }

  async #send(jobs: Job[]): Promise<void> {
    if (jobs.length === 0) return
    const { store } = this.sending.model
    const { connection } = this.relay
    let throttle: RelayError | undefined
    const attempts: Attempt[] = []
    const publish = (job: Job, event: NostrEvent): Promise<unknown> =>
      this.relay.publish(event).then(
        () => attempts.push({ job, event }),
        (error: RelayError) =>
          attempts.push({ job, event, error: error.fault === 'rate-limited' ? (throttle = error) : error }),
      )

    const underWay: Promise<unknown>[] = []
    try {
      for (const some of chunks(jobs, JOBS_PER_WRITE)) {
        if (throttle || !connection.isOpen) break
        const signed = store.write(() => some.map((job) => ({ job, event: this.#sign(job) })))
        for (const { job, event } of signed) if (event) underWay.push(publish(job, event))
        if (jobs.length > JOBS_PER_WRITE) await pause(0)
      }
    } finally {
      await this.#recordAsTheyCome(attempts, underWay)
    }

    const taken = attempts.filter(({ error }) => !error).length
    if (throttle) this.#roundSize = Math.max(taken, JOBS_PER_ROUND.first)
    else if (taken === this.#roundSize) this.#roundSize = Math.min(taken * 4, JOBS_PER_ROUND.most)
    if (throttle) await this.#pause(throttle.message, throttle.retryAfterMs)
    this.wake()
  }

  #sign(job: Job): NostrEvent | undefined {
    const signed = contained(job.sign)
    if (signed.ok) return signed.value
    job.broke?.(signed.error)
    this.#delay(job.id, signed.error, RETRY_REFUSED_MS)
    return undefined
  }

  /** The first are recorded while the relay works on the last, and one that is slow holds up none of the others. */
  async #recordAsTheyCome(attempts: Attempt[], underWay: Promise<unknown>[]): Promise<void> {
    const allIn = new AbortController()
    void Promise.all(underWay).then(() => allIn.abort())
    try {
      for (let recorded = 0; ; await pause(RECORD_EVERY_MS, allIn.signal)) {
        this.#record(attempts.slice(recorded))
        recorded = attempts.length
        if (recorded === underWay.length) return
      }
    } finally {
      await Promise.all(underWay)
      for (const { event } of attempts) this.relay.forgetPublished(event)
    }
  }

  /** A lost write costs only a second look, since the signatures are on disk and the relay has the events. */
  #record(attempts: Attempt[]): void {
    const { store } = this.sending.model
    if (attempts.length === 0 || !store.db.sqlite.isOpen) return
    store.writeReplaceable(() => {
      for (const { job, event, error } of attempts) {
        if (!error) {
          job.taken(event)
          this.#delays.delete(job.id)
        } else if (error.fault === 'refused') {
          const agent = job.refused(event, error) ? job.agent : undefined
          this.#delay(job.id, agent ? 'The agent has not connected to it yet.' : error.message, RETRY_REFUSED_MS, agent)
        } else if (error.fault !== 'rate-limited') this.#delay(job.id, error.message)
      }
      // Folded in the same transaction, an acceptance is never both out of the outbox and missing from the settings.
      store.settings.catchUp(attempts.length)
    })
  }

  async #failed(answers: Answer[], error: unknown): Promise<void> {
    if (!(error instanceof RelayError)) throw error
    const isThrottled = error.fault === 'rate-limited'
    if (isThrottled) await this.#pause(error.message, error.retryAfterMs)
    for (const answer of answers) this.#delay(jobIdOf(answer), error.message, isThrottled ? 0 : undefined)
  }

  #delay(id: string, message: string, ms?: number, agent?: string): void {
    if (!this.relay.connection.isOpen) return
    const failures = (this.#delays.get(id)?.failures ?? 0) + 1
    clearTimeout(this.#delays.get(id)?.timer)
    const end = (): void => {
      delay.isOver = true
      this.wake()
    }
    const delay = { message, failures, agent, isOver: false, timer: setTimeout(end, ms ?? backoffMs(failures)) }
    this.#delays.set(id, delay)
    this.onProgress()
  }

  async #pause(why: string, ms: number): Promise<void> {
    this.#trouble = why
    this.onProgress()
    await pause(ms, this.relay.connection.signal)
    this.#trouble = undefined
    this.onProgress()
    this.wake()
  }
}
