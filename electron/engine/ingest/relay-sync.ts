import type { RelayState } from '../../../shared/api/inbox'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { stayConnected, type Reconnecting } from '../../../shared/node/relay/reconnect'
import type { RelayError } from '../../../shared/node/relay/relay-error'
import type { Transport } from '../../../shared/node/relay/transport'
import { nowSeconds, pause } from '../../../shared/protocol/base/time'
import { Download, enforcesDrafts, type SyncParts } from './download'
import { Latch } from './latch'
import { Lookups } from './lookups'

export type SyncSetup = SyncParts & {
  transport: Transport
  channelsInQueue(): Iterable<string>
  onChange(): void
  onFailure(error: unknown): void
}

/** Buzz silently drops a live event when its send queue is full, so listening alone is not enough. */
const CATCH_UP_EVERY_MS = 15 * 60_000
/** For a relay that cannot count, whose whole history has to be read to know that none is missing. */
const RECONCILE_EVERY_MS = 86_400_000
/** Keeps a stream of new senders from using up the relay's rate limit. */
const LOOKUP_GAP_MS = 500
const QUICK_LOOKUPS = 4

const NO_NIP_AD =
  'This relay does not support NIP-AD, so it may refuse drafts, and an empty inbox proves nothing. ' +
  'Use the built-in relay (in Settings), and have agents send with "countersign agents".'

/** Keeps one relay read to the end, through outages. */
export class RelaySync {
  state: RelayState
  /** Set while the relay is read to the end and listening. */
  live?: Download
  readonly #stopping = new AbortController()
  readonly #latch = new Latch()
  readonly #reconnecting: Reconnecting
  #lookups?: Lookups
  #reconciledAtMs = -Infinity
  #mustReadAgain = false
  #brokenSyncs = 0

  constructor(
    readonly url: string,
    readonly setup: SyncSetup,
  ) {
    this.state = { url, phase: 'connecting', since: nowSeconds(), problem: null }
    const { transport, store } = setup
    const onLateSignIn = (): void => {
      this.#mustReadAgain = true
      this.poke()
    }
    const options = { url, transport, identity: store.owner, signal: this.#stopping.signal, onLateSignIn }
    this.#reconnecting = stayConnected(
      options,
      (connection) => this.#follow(connection),
      (cause) => this.#down(cause),
    )
    this.#reconnecting.done.catch(setup.onFailure)
  }

  /** More may be about to arrive. A relay that keeps failing halfway stops counting, so that it holds nothing up. */
  get isCatchingUp(): boolean {
    return this.state.phase === 'connecting' || (this.state.phase === 'syncing' && this.#brokenSyncs < 2)
  }

  get isCheckingSenders(): boolean {
    return this.live !== undefined && this.#lookups?.isSenderDue === true
  }

  /** Call when the store has changed. */
  poke(): void {
    this.#latch.poke()
  }

  wake(): void {
    this.#reconnecting.wake()
    this.poke()
  }

  stop(): void {
    this.#stopping.abort()
  }

  #enter(phase: RelayState['phase'], problem: RelayState['problem'] = null): void {
    const isSame = phase === this.state.phase
    this.state = { url: this.url, phase, problem, since: isSame ? this.state.since : nowSeconds() }
    if (phase !== 'live') this.live = undefined
    this.setup.onChange()
  }

  #down({ fault, message }: RelayError): void {
    if (this.state.phase === 'syncing') this.#brokenSyncs++
    this.#enter('down', { fault, message })
  }

  async #follow(connection: RelayConnection): Promise<void> {
    this.#enter('syncing')
    const vouches = await enforcesDrafts(connection)
    const download = new Download(connection, { url: this.url, vouches }, this.setup)
    const lookups = (this.#lookups = new Lookups(download, this.setup.channelsInQueue))
    this.#enter('syncing', problemWith(download))
    await download.listen()
    // Senders are looked up as soon as they are known, while the rest of the history is still being checked.
    await Promise.race([this.#keepReading(download, lookups), this.#keepLookingUp(lookups, connection.signal)])
  }

  async #keepReading(download: Download, lookups: Lookups): Promise<never> {
    const { signal } = download.connection
    const goLive = async (): Promise<void> => {
      const leftOut = [...this.setup.strangers.leftOut.keys()]
      await this.#latch.until(
        () => this.setup.intake.isIdle && !lookups.isSenderDue && lookups.hasAsked(leftOut),
        signal,
      )
      signal.throwIfAborted()
      this.live = download
      this.#brokenSyncs = 0
      this.#enter('live', problemWith(download))
    }
    for (;;) {
      const mustReadAgain = this.#mustReadAgain
      this.#mustReadAgain = false
      if (mustReadAgain) this.#enter('syncing', problemWith(download))
      if (mustReadAgain ? await download.readWhole() : await download.catchUp()) this.#reconciledAtMs = Date.now()
      await goLive()
      if (Math.abs(Date.now() - this.#reconciledAtMs) > RECONCILE_EVERY_MS) {
        await download.readWhole()
        this.#reconciledAtMs = Date.now()
        await goLive()
      }
      await this.#rest(signal)
      lookups.askAgain()
      this.poke()
    }
  }

  async #keepLookingUp(lookups: Lookups, signal: AbortSignal): Promise<never> {
    for (let round = 0; ; round++) {
      await this.#latch.until(() => lookups.isAnythingDue, signal)
      await lookups.run()
      this.setup.onChange()
      if (round >= QUICK_LOOKUPS) await pause(LOOKUP_GAP_MS, signal)
    }
  }

  async #rest(signal: AbortSignal): Promise<void> {
    const startedAtMs = Date.now()
    const isOver = (): boolean => this.#mustReadAgain || Math.abs(Date.now() - startedAtMs) >= CATCH_UP_EVERY_MS
    // Timers stand still while the computer sleeps, but waking pokes the latch.
    const timer = setInterval(() => this.poke(), CATCH_UP_EVERY_MS + 1000)
    await this.#latch.until(isOver, signal).finally(() => clearInterval(timer))
  }
}

function problemWith({ source, crowdedSeconds: [second] }: Download): RelayState['problem'] {
  if (second === undefined) return source.vouches ? null : { fault: 'no-nip-ad', message: NO_NIP_AD }
  const time = new Date(second * 1000).toISOString()
  const message = `This relay holds more events dated ${time} than it will send, so drafts may be missing. Ask its operator to raise its page limit.`
  return { fault: 'incomplete', message }
}
