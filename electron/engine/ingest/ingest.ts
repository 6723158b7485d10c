import type { RelayState, SyncState } from '../../../shared/api/inbox'
import type { Transport } from '../../../shared/node/relay/transport'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { canonicalId, isChannelId, NO_CHANNEL } from '../../../shared/protocol/drafts/channel'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Store } from '../store/store'
import type { CurveThreads } from './curve-work'
import { Intake } from './intake'
import type { RelayReader } from './reader'
import { RelaySync, type SyncSetup } from './relay-sync'
import { Strangers } from './strangers'
import { Waiters } from './waiters'

/** The whole list, as `parseRelayUrl` spells them. `unusable` ones are never dialled, and keep the status from "Up to date". */
export type RelayChoice = { urls: string[]; unusable?: { url: string; why: string }[] }

/** A relay that is connected and has been read to the end. */
export type LiveRelay = Pick<RelayReader, 'url' | 'connection' | 'take' | 'settled' | 'publish' | 'forgetPublished'>

export type IngestSetup = {
  store: Store
  signer: Signer
  transport: Transport
  threads: CurveThreads
  /** Stops everything. */
  signal: AbortSignal
  onFailure(error: unknown): void
}

/** How long a relay that is behind can keep the engine from acting on what a live one delivered. */
const GRACE_MS = 5000

const DISK_PROBLEM = {
  fault: 'storage',
  message:
    'New events cannot be saved: the disk is full or cannot be written. Free some space; nothing is lost meanwhile.',
} as const

/** Brings events from the owner's relays into the store, and says how far that has got. */
export class Ingest {
  readonly intake: Intake
  readonly #setup: IngestSetup & SyncSetup
  readonly #relays = new Map<string, RelaySync>()
  readonly #channels = new Set<string>()
  readonly #listeners = new Set<() => void>()
  readonly #waiters = new Waiters()
  /** The relays that are behind, by address. */
  readonly #graces = new Map<string, { timer: ReturnType<typeof setTimeout>; isOver: boolean }>()
  #unusable: RelayState[] = []
  #isChosen = false

  constructor(setup: IngestSetup) {
    const { store, signal } = setup
    const strangers = new Strangers(store)
    const onChange = (): void => this.#changed()
    const intake = (this.intake = new Intake({ ...setup, strangers, onProgress: onChange }))
    this.#setup = { ...setup, intake, strangers, channels: this.#channels, onChange }
    store.changes.listen(() => {
      for (const relay of this.#relays.values()) relay.lookUpNews()
    })
    signal.addEventListener('abort', () => {
      for (const relay of this.#relays.values()) relay.stop()
      for (const { timer } of this.#graces.values()) clearTimeout(timer)
    })
    if (!store.relays.hasAny) intake.warmUp()
  }

  get urls(): string[] {
    return [...this.#relays.keys()]
  }

  get state(): SyncState {
    const { intake } = this
    const states = [...this.#relays.values()].map(({ state }) => state)
    const relays = [
      ...this.#unusable,
      ...states.map((state) => (intake.isDiskFailing ? { ...state, problem: DISK_PROBLEM } : state)),
    ]
    return { phase: this.#phaseOf(relays), relays, ...intake.progress }
  }

  /** How many drafts from strangers are not shown, for want of room. */
  get leftOutCount(): number {
    const { store, strangers } = this.#setup
    // Relays mostly hold the same drafts.
    const counts = new Map<string, number>()
    for (const { sender, count } of this.urls.flatMap((url) => store.relays.leftOut(url)))
      if (!strangers.isVerified(sender)) counts.set(sender, Math.max(count, counts.get(sender) ?? 0))
    return [...counts.values()].reduce((sum, count) => sum + count, 0)
  }

  /** All that has arrived is checked and stored, and no more is about to: but for relays that are past their grace. */
  get isSettled(): boolean {
    const isAnyLive = this.urls.some((url) => this.live(url))
    const isExcused = (url: string | null): boolean => isAnyLive && this.#graces.get(url ?? '')?.isOver === true
    return this.#isChosen && this.#behind.every(isExcused)
  }

  settled(signal = this.#setup.signal): Promise<void> {
    return this.#waiters.until(() => this.isSettled, signal)
  }

  choose({ urls, unusable = [] }: RelayChoice): void {
    const since = (url: string): number => this.#unusable.find((relay) => relay.url === url)?.since ?? nowSeconds()
    this.#unusable = unusable.map(({ url, why }) => ({
      url,
      phase: 'down',
      since: since(url),
      problem: { fault: 'unreachable', message: why },
    }))
    this.#isChosen = true
    for (const [url, relay] of this.#relays) if (!urls.includes(url) && this.#relays.delete(url)) relay.stop()
    for (const url of urls) if (!this.#relays.has(url)) this.#relays.set(url, new RelaySync(url, this.#setup))
    // `leftOutCount` depends on the relays.
    this.#setup.store.changes.other()
    this.#changed()
  }

  live(url: string): LiveRelay | undefined {
    const reader = this.#relays.get(url)?.live
    return reader?.connection.isOpen ? reader : undefined
  }

  stateOf(url: string): RelayState | undefined {
    return this.#relays.get(url)?.state
  }

  /** The listener is called when a relay's state, the progress or `isSettled` may have changed. */
  listen(listener: () => void): void {
    this.#listeners.add(listener)
  }

  /** Has the relays asked for these channels' names. An id is the agent's own text, so only a plausible one is sent. */
  wantChannels(ids: Iterable<string>): void {
    const { size } = this.#channels
    for (const id of [...ids].map(canonicalId)) if (id !== NO_CHANNEL && isChannelId(id)) this.#channels.add(id)
    if (this.#channels.size > size) for (const relay of this.#relays.values()) relay.lookUpNews()
  }

  /** The computer woke, or its network changed. */
  wake(): void {
    for (const relay of this.#relays.values()) relay.wake()
  }

  /** The addresses from which more is about to arrive, or whose events are not all stored. Null is an import. */
  get #behind(): (string | null)[] {
    const reading = [...this.#relays.values()].filter(({ isQuiet }) => !isQuiet)
    return [...reading, ...this.intake.busySources].map(({ url }) => url)
  }

  #changed(): void {
    if (this.#setup.signal.aborted) return
    try {
      this.#timeGraces()
      this.#waiters.recheck()
      for (const listener of this.#listeners) listener()
    } catch (error) {
      this.#setup.onFailure(error)
    }
  }

  /** A relay that is down keeps its grace running, or one that keeps failing halfway would get a new one each time. */
  #timeGraces(): void {
    const behind = this.#behind
    for (const [url, { timer }] of this.#graces)
      if (!behind.includes(url) && this.stateOf(url)?.phase !== 'down' && this.#graces.delete(url)) clearTimeout(timer)
    for (const url of behind) {
      if (url === null || this.#graces.has(url)) continue
      const end = (): void => {
        grace.isOver = true
        this.#changed()
      }
      const grace = { isOver: false, timer: setTimeout(end, GRACE_MS) }
      this.#graces.set(url, grace)
    }
  }

  #phaseOf(relays: RelayState[]): SyncState['phase'] {
    const { progress, isIdle } = this.intake
    const someAre = (wanted: RelayState['phase']): boolean => relays.some(({ phase }) => phase === wanted)
    if (!this.#isChosen) return 'connecting'
    if (relays.length === 0 || relays.some(({ problem }) => problem)) return 'problem'
    if (someAre('syncing')) return progress.checked > 0 && !isIdle ? 'checking' : 'syncing'
    if (someAre('connecting')) return 'connecting'
    return isIdle && this.#behind.length === 0 ? 'up-to-date' : 'checking'
  }
}
