import type { RelayState, SyncState } from '../../../shared/api/inbox'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { RelayChoice } from '../contract'
import type { Download } from './download'
import { RelaySync, type SyncSetup } from './relay-sync'

const DISK_PROBLEM = {
  fault: 'storage',
  message:
    'New events cannot be saved: the disk is full or cannot be written. Free some space; nothing is lost meanwhile.',
} as const

/** The owner's relays, and what can be said of them together. */
export class RelaySet {
  readonly #byUrl = new Map<string, RelaySync>()
  #isChosen = false
  #unusable: RelayState[] = []

  constructor(readonly setup: SyncSetup) {}

  get urls(): string[] {
    return [...this.#byUrl.keys()]
  }

  get #all(): RelaySync[] {
    return [...this.#byUrl.values()]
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
    for (const [url, relay] of this.#byUrl)
      if (!urls.includes(url)) {
        relay.stop()
        this.#byUrl.delete(url)
      }
    for (const url of urls) if (!this.#byUrl.has(url)) this.#byUrl.set(url, new RelaySync(url, this.setup))
    this.setup.onChange()
  }

  /** The relay, if it is connected and has been read to the end. */
  live(url: string): Download | undefined {
    const download = this.#byUrl.get(url)?.live
    return download?.connection.isOpen ? download : undefined
  }

  stateOf(url: string): RelayState | undefined {
    return this.#byUrl.get(url)?.state
  }

  /** Every relay that can be reached has been read, and all that arrived is verified and stored. */
  get isSettled(): boolean {
    return (
      this.#isChosen &&
      this.setup.intake.isIdle &&
      !this.#all.some((relay) => relay.isCatchingUp || relay.isCheckingSenders)
    )
  }

  get state(): SyncState {
    const { intake } = this.setup
    const followed = this.#all.map(({ state }) => (intake.isDiskFailing ? { ...state, problem: DISK_PROBLEM } : state))
    const relays = [...this.#unusable, ...followed]
    return { phase: this.#phase(relays), relays, ...intake.progress }
  }

  poke(): void {
    for (const relay of this.#all) relay.poke()
  }

  wake(): void {
    for (const relay of this.#all) relay.wake()
  }

  stop(): void {
    for (const relay of this.#all) relay.stop()
  }

  #phase(relays: RelayState[]): SyncState['phase'] {
    const isTrouble = ({ phase, problem }: RelayState): boolean =>
      phase === 'down' || (problem !== null && problem.fault !== 'no-nip-ad')
    const someAre = (wanted: RelayState['phase']): boolean => relays.some(({ phase }) => phase === wanted)
    if (!this.#isChosen) return 'connecting'
    if (relays.length === 0 || relays.some(isTrouble)) return 'problem'
    if (someAre('syncing'))
      return this.setup.intake.progress.checked > 0 && !this.setup.intake.isIdle ? 'checking' : 'syncing'
    if (someAre('connecting')) return 'connecting'
    return this.isSettled ? 'up-to-date' : 'checking'
  }
}
