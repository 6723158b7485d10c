import { RETRY_WRITE_MS } from '../../shared/node/sqlite/database'
import { saving } from './outbox/outbox'
import type { Store } from './store/store'
import type { Intake } from './ingest/intake'

/** A few milliseconds of work, which is all that a call from the window then waits for. */
const FOLDS_PER_TURN = 40
/** Enough of one sender's latest acceptances to find its current prompt while the rest are still being folded. */
const FOLDS_PER_REVIEW = 20
/** What the last run left undone waits until the window has been drawn. */
const FIRST_SCREEN_MS = 500
/** After a long sync, "Up to date" goes out first. */
const STATUS_FIRST_MS = 60

/**
 * Chooses when accepted drafts are decrypted and folded into their agents' configurations: once every signature is
 * checked, and in turns with the window's calls.
 */
export class Folding {
  #timer?: ReturnType<typeof setTimeout>

  constructor(
    readonly store: Store,
    readonly intake: Intake,
    readonly hooks: { onChange(): void; guarded(work: () => void): void },
  ) {}

  start(): void {
    if (this.store.configurations.isBehind) this.#turnAfter(FIRST_SCREEN_MS)
  }

  /** Call when the intake has made progress. */
  proceed(): void {
    const { isIdle, progress } = this.intake
    if (isIdle && progress.checked > FOLDS_PER_TURN) this.#turnAfter(STATUS_FIRST_MS)
    else this.#turn()
  }

  /** For a draft that is being opened now. */
  hurry(sender: string): void {
    if (this.store.configurations.isBehind) this.#fold(FOLDS_PER_REVIEW, sender)
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  #turn(): void {
    if (this.#timer || !this.intake.isIdle || !this.store.configurations.isBehind) return
    this.#turnAfter(this.#fold(FOLDS_PER_TURN) ? 0 : RETRY_WRITE_MS)
  }

  #turnAfter(ms: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.hooks.guarded(() => this.#turn())
    }, ms)
  }

  /** False when the disk would not take it. */
  #fold(most: number, sender?: string): boolean {
    const { store } = this
    const folded = saving('', () => store.writeReplaceable(() => store.configurations.catchUp(most, sender)))
    if (folded.ok && folded.value) this.hooks.onChange()
    return folded.ok
  }
}
