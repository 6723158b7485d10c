import { EventEmitter } from 'node:events'
import type { RelayConnection } from '../../shared/node/relay/connection'
import type { RelayError } from '../../shared/node/relay/relay-error'
import { eventsIn } from '../state/indexed-journal'
import { saysRevoked } from './errors'
import type { Sync } from './sync'

/** Reconnecting cannot cure these, so they end every wait. */
const LASTING_FAULTS = ['refused', 'not-a-member', 'sign-in']
/** Timers stand still while a computer sleeps, so a listener with a deadline is woken this often. */
const LONGEST_SLEEP_MS = 60_000

/** One stretch of listening, from the first listener to the last. */
type Run = { listeners: number; ended: AbortController; failure?: { error: unknown } }

/** The one connection on which all the waits and watches of an agent hear their news. It is open while any listens. */
export class LiveFeed {
  /**
   * Present while connected and caught up: all that the relay has for this agent is then in memory. It holds the drafts
   * that the relay is known to have had during this connection.
   */
  draftsOnRelay?: Set<string>
  readonly #news = new EventEmitter().setMaxListeners(0)
  #serial = 0
  #run?: Run

  constructor(
    readonly sync: Sync,
    readonly warn: (message: string) => void,
  ) {}

  /** Yields once caught up, then after each event and each reconnection, and at `wakeAtMs`. It ends on abort. */
  async *listen(signal?: AbortSignal, wakeAtMs = (): number => Infinity): AsyncGenerator<Set<string>, void> {
    if (signal?.aborted) return
    if (!this.#run || this.#run.ended.signal.aborted) this.#run = this.#start()
    const run = this.#run
    run.listeners++
    let hasLeft = false
    // A listener that is aborted while its caller is busy elsewhere must not keep the connection open.
    const leave = (): void => {
      if (!hasLeft && --run.listeners === 0) this.#end(run)
      hasLeft = true
    }
    signal?.addEventListener('abort', leave)
    try {
      for (let heard = -1; !signal?.aborted;) {
        if (run.failure) throw run.failure.error
        if (this.draftsOnRelay && heard !== this.#serial) {
          heard = this.#serial
          yield this.draftsOnRelay
        } else if (!(await this.#nextNews(this.draftsOnRelay ? wakeAtMs() : Infinity, signal))) heard = -1
      }
    } finally {
      signal?.removeEventListener('abort', leave)
      leave()
    }
  }

  /** Makes every listener look again, as after a change that this process made. */
  announce(): void {
    this.#serial++
    this.#news.emit('news')
  }

  /** False if the time came, or the signal aborted, before any news. */
  #nextNews(wakeAtMs: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (hasNews: boolean): void => {
        clearTimeout(timer)
        this.#news.off('news', onNews)
        signal?.removeEventListener('abort', onTime)
        resolve(hasNews)
      }
      const [onNews, onTime] = [() => finish(true), () => finish(false)]
      const sleepMs = Math.min(LONGEST_SLEEP_MS, wakeAtMs - Date.now())
      const timer = wakeAtMs < Infinity ? setTimeout(onTime, Math.max(1, sleepMs)) : undefined
      this.#news.on('news', onNews)
      signal?.addEventListener('abort', onTime)
    })
  }

  #end(run: Run): void {
    if (run === this.#run) this.draftsOnRelay = undefined
    run.ended.abort()
  }

  #start(): Run {
    const run: Run = { listeners: 0, ended: new AbortController() }
    this.#stayConnected(run.ended.signal).catch((error: unknown) => {
      run.failure = { error }
      this.#end(run)
      this.announce()
    })
    return run
  }

  async #stayConnected(signal: AbortSignal): Promise<void> {
    const { stayConnected } = await import('../../shared/node/relay/reconnect')
    const { network } = await import('../../shared/node/relay/network')
    const { relay, memory, liveFilters } = this.sync
    const session = async (connection: RelayConnection): Promise<void> => {
      relay.lent = connection
      const filters = liveFilters.map((filter) => ({ ...filter, limit: 1 }))
      await connection.subscribe(filters, (raw) => {
        memory.keep(eventsIn([raw]))
        this.announce()
      })
      await this.sync.readAnswers({ signal: connection.signal })
      if (signal.aborted) return
      this.draftsOnRelay = new Set()
      this.announce()
    }
    const onDown = (cause: RelayError): void => {
      this.draftsOnRelay = undefined
      if (LASTING_FAULTS.includes(cause.fault) || saysRevoked(cause)) throw cause
      this.warn(`${cause.message} Trying again.`)
    }
    await stayConnected({ ...relay.access, transport: network, signal }, session, onDown).done
  }
}
