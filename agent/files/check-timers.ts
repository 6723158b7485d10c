import { statsOf } from './disk'

/** A save is often several writes in a row. A file is looked at once it has been quiet this long. */
const QUIET_MS = 40
/** A file that is missing, empty or new is often the middle of a save, so it gets longer. */
const UNSETTLED_QUIET_MS = 200
/** A file that never goes quiet is looked at all the same, after this many of those periods. */
const MOST_PERIODS = 5

/** Gathers the announcements about each file into one check. */
export class CheckTimers {
  readonly #due = new Map<string, { timer: NodeJS.Timeout; firstHeardMs: number }>()

  constructor(readonly check: (location: string) => void) {}

  afterChange(location: string, hasSignedText: boolean): void {
    const firstHeardMs = this.#due.get(location)?.firstHeardMs ?? performance.now()
    const quietMs = hasSignedText && this.#holdsBytes(location) ? QUIET_MS : UNSETTLED_QUIET_MS
    this.after(location, Math.min(quietMs, firstHeardMs + quietMs * MOST_PERIODS - performance.now()), firstHeardMs)
  }

  after(location: string, delayMs: number, firstHeardMs = performance.now() + delayMs): void {
    clearTimeout(this.#due.get(location)?.timer)
    const run = (): void => {
      this.#due.delete(location)
      this.check(location)
    }
    this.#due.set(location, { timer: setTimeout(run, Math.max(0, delayMs)), firstHeardMs })
  }

  clear(): void {
    for (const { timer } of this.#due.values()) clearTimeout(timer)
  }

  #holdsBytes(location: string): boolean {
    try {
      return Boolean(statsOf(location)?.size)
    } catch {
      // The check will meet the same failure, and report it.
      return false
    }
  }
}
