import type { RelayState } from '../../../shared/api/inbox'
import type { RelayConnection } from '../../../shared/node/relay/connection'
import { stayConnected, type Reconnecting } from '../../../shared/node/relay/reconnect'
import type { Transport } from '../../../shared/node/relay/transport'
import { nowSeconds, pause } from '../../../shared/protocol/base/time'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Store } from '../store/store'
import { Download } from './download'
import type { Intake } from './intake'
import { Lookups } from './lookups'
import { enforcesDrafts, RelayReader } from './reader'
import type { Strangers } from './strangers'
import { Waiters } from './waiters'

export type SyncSetup = {
  store: Store
  signer: Signer
  transport: Transport
  intake: Intake
  strangers: Strangers
  /** The channels whose names are wanted. */
  channels: ReadonlySet<string>
  onChange(): void
  onFailure(error: unknown): void
}

/** Buzz silently drops a live event when its send queue is full, so listening alone is not enough. */
const CATCH_UP_EVERY_MS = 15 * 60_000
/** For a relay that cannot count, whose whole history has to be read to know that none is missing. */
const RECONCILE_EVERY_MS = 86_400_000
/** After a relay sent less than it counts. It doubles each time. */
const FIRST_RETRY_MS = 5000
/** A sync takes a few lookups in a row. After those, the gap keeps new senders from using up the relay's rate limit. */
const QUICK_LOOKUPS = 4
const LOOKUP_GAP_MS = 500

/** Keeps one relay read to the end, through outages. */
export class RelaySync {
  state: RelayState
  /** Set while the relay is read to the end and listening. */
  live?: RelayReader
  readonly #stopping = new AbortController()
  readonly #waiters = new Waiters()
  readonly #reconnecting: Reconnecting
  #lookups?: Lookups
  #isReconcileDue = (): boolean => true
  #hasSignedInLate = false

  constructor(
    readonly url: string,
    readonly setup: SyncSetup,
  ) {
    this.state = { url, phase: 'connecting', since: nowSeconds(), problem: null }
    const { transport, signer } = setup
    const onLateSignIn = (): void => {
      this.#hasSignedInLate = true
      this.#waiters.recheck()
    }
    this.#reconnecting = stayConnected(
      { url, transport, signer, signal: this.#stopping.signal, onLateSignIn },
      (connection) => this.#read(connection),
      ({ fault, message }) => this.#enter('down', { fault, message }),
    )
    this.#reconnecting.done.catch(setup.onFailure)
  }

  /** Nothing more is about to arrive. */
  get isQuiet(): boolean {
    return this.state.phase === 'down' || (this.state.phase === 'live' && !this.#lookups?.isSenderDue)
  }

  /** Call when senders or channels may have been added. */
  lookUpNews(): void {
    this.#lookups?.storeChanged()
    this.#waiters.recheck()
  }

  wake(): void {
    this.#reconnecting.wake()
    this.#waiters.recheck()
  }

  stop(): void {
    this.#stopping.abort()
  }

  #enter(phase: RelayState['phase'], problem: RelayState['problem'] = null): void {
    const since = phase === this.state.phase ? this.state.since : nowSeconds()
    this.state = { ...this.state, phase, problem, since }
    if (phase !== 'live') this.live = undefined
    this.setup.onChange()
  }

  async #read(connection: RelayConnection): Promise<void> {
    const { store, intake, signer } = this.setup
    this.#enter('syncing')
    const vouches = await enforcesDrafts(connection)
    this.state = { ...this.state, isOpenToAll: !vouches }
    this.#enter('syncing')
    const reader = new RelayReader(connection, intake, { vouches })
    const download = new Download(reader, store, signer.pubkey)
    const lookups = (this.#lookups = new Lookups(reader, { ...this.setup, owner: signer.pubkey }))
    this.#hasSignedInLate = false
    await download.listen()
    // Senders are looked up as soon as they are known, while the rest of the history is still being checked.
    await Promise.race([this.#keepReading(download, lookups), this.#keepLookingUp(lookups, connection.signal)])
  }

  async #keepReading(download: Download, lookups: Lookups): Promise<never> {
    for (let retryMs = FIRST_RETRY_MS; ;) {
      const left = await download.catchUp()
      await this.#goLive(download, lookups)
      if (left === 'dropped' || (left === 'uncounted' && this.#isReconcileDue())) {
        await download.reconcile()
        await this.#goLive(download, lookups)
        this.#isReconcileDue = countdown(RECONCILE_EVERY_MS)
      } else if (left === 'done') this.#isReconcileDue = countdown(RECONCILE_EVERY_MS)

      const isShort = download.missingCount > 0
      await this.#rest(Math.min(isShort ? retryMs : Infinity, CATCH_UP_EVERY_MS), download.reader.connection.signal)
      retryMs = isShort ? retryMs * 2 : FIRST_RETRY_MS
      if (this.#hasSignedInLate) {
        // Earlier answers may have left out what only a signed-in reader is shown.
        this.#hasSignedInLate = false
        this.#enter('syncing')
        await download.readOwnEvents()
        await download.reconcile()
      } else await download.readOwnEvents()
      lookups.askAgain()
      this.#waiters.recheck()
    }
  }

  /** A profile can verify a sender, which makes its other drafts due. A stream of new senders must not go on for ever. */
  async #goLive(download: Download, lookups: Lookups): Promise<void> {
    const { reader } = download
    await reader.settled()
    for (let round = 0; round < QUICK_LOOKUPS && lookups.isSenderDue; round++) {
      await lookups.run()
      await reader.settled()
    }
    await reader.settled()
    if (this.#hasSignedInLate) return
    this.live = reader
    this.#enter('live', problemWith(download))
  }

  async #keepLookingUp(lookups: Lookups, signal: AbortSignal): Promise<never> {
    for (let round = 0; ; round++) {
      await this.#waiters.until(() => lookups.isAnythingDue, signal)
      await lookups.run()
      this.setup.onChange()
      if (round >= QUICK_LOOKUPS) await pause(LOOKUP_GAP_MS, signal)
    }
  }

  async #rest(ms: number, signal: AbortSignal): Promise<void> {
    const isOver = countdown(ms)
    // Waking has the condition tested too.
    const timer = setInterval(() => this.#waiters.recheck(), ms + 100)
    await this.#waiters.until(() => this.#hasSignedInLate || isOver(), signal).finally(() => clearInterval(timer))
  }
}

/** Gives a test of whether the time is up. The wall clock can be set back, and the other stands still during sleep. */
function countdown(ms: number): () => boolean {
  const [wallMs, steadyMs] = [Date.now(), performance.now()]
  return () => Math.max(Date.now() - wallMs, performance.now() - steadyMs) >= ms
}

function problemWith({ crowdedSeconds: [second], missingCount }: Download): RelayState['problem'] {
  if (second === undefined && missingCount === 0) return null
  const message =
    second === undefined
      ? `This relay counts ${missingCount} more ${missingCount === 1 ? 'event' : 'events'} than it sends, so drafts may be missing. It will be asked again; if this lasts, tell its operator.`
      : `This relay holds more events dated ${new Date(second * 1000).toISOString()} than it will send, so drafts may be missing. Ask its operator to raise its page limit.`
  return { fault: 'incomplete', message }
}
