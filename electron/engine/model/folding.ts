import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import type { Store } from '../store/store'

/** A few milliseconds of work, which is all that a call from the window then waits for. */
const FOLDS_PER_TURN = 40
/** During a download the cores are better spent on its checks. The first turn has given the latest values by then. */
const BUSY_GAP_MS = 5000

type Hooks = { isIngestBusy(): boolean; listenToIngest(listener: () => void): void; onFailure(error: unknown): void }

/** Folds new acceptances into their agents' settings, in turns with everything else on the thread. */
export class Folding {
  #timer?: ReturnType<typeof setTimeout>
  #waiters: (() => void)[] = []
  #isStarted = false
  #isResting = false

  constructor(
    readonly store: Store,
    readonly signal: AbortSignal,
    readonly hooks: Hooks,
  ) {
    store.changes.listen(({ drafts }) => drafts.size > 0 && this.#turnAfter(0))
    hooks.listenToIngest(() => this.#isResting && !hooks.isIngestBusy() && this.#hurry())
    signal.addEventListener('abort', () => {
      clearTimeout(this.#timer)
      for (const resume of this.#waiters.splice(0)) resume()
    })
  }

  /** What the last run left undone waits for this. */
  start(): void {
    this.#isStarted = true
    this.#turnAfter(0)
  }

  /** Resolves once every stored acceptance is folded in. */
  async finished(): Promise<void> {
    if (!this.signal.aborted && this.store.settings.isBehind) {
      if (this.#isResting) this.#hurry()
      await new Promise<void>((resolve) => this.#waiters.push(resolve))
    }
    this.signal.throwIfAborted()
  }

  #hurry(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#isResting = false
    this.#turnAfter(0)
  }

  #turnAfter(ms: number): void {
    if (!this.#isStarted || this.signal.aborted) return
    this.#timer ??= setTimeout(() => this.#turn(), ms)
  }

  #turn(): void {
    const { store } = this
    const givesWay = this.#waiters.length === 0 && this.hooks.isIngestBusy()
    let gap = givesWay ? BUSY_GAP_MS : 0
    try {
      if (store.settings.isBehind) store.writeReplaceable(() => store.settings.catchUp(FOLDS_PER_TURN))
    } catch (error) {
      if (!isWriteFailure(error)) return this.hooks.onFailure(error)
      gap = RETRY_WRITE_MS
    }
    this.#timer = undefined
    this.#isResting = givesWay && store.settings.isBehind
    if (store.settings.isBehind) this.#turnAfter(gap)
    else for (const resume of this.#waiters.splice(0)) resume()
  }
}
