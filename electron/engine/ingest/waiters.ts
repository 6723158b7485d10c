/** Lets tasks wait for a condition that other code makes true. */
export class Waiters {
  readonly #tests = new Set<() => void>()

  /** Has every waiter test its condition again. */
  recheck(): void {
    for (const test of [...this.#tests]) test()
  }

  /** Rejects with the signal's reason if that aborts first. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const test = (): void => {
        if (!signal.aborted && !condition()) return
        this.#tests.delete(test)
        signal.removeEventListener('abort', test)
        if (signal.aborted) reject(signal.reason)
        else resolve()
      }
      this.#tests.add(test)
      signal.addEventListener('abort', test)
      test()
    })
  }
}
