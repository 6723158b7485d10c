/** Lets tasks wait for a condition that other code makes true. */
export class Latch {
  #waiting = new Set<() => void>()

  /** Has every waiter test its condition again. */
  poke(): void {
    for (const test of [...this.#waiting]) test()
  }

  /** Rejects with the signal's reason if that aborts first. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const test = (): void => {
        if (!signal.aborted && !condition()) return
        this.#waiting.delete(test)
        signal.removeEventListener('abort', test)
        if (signal.aborted) reject(signal.reason)
        else resolve()
      }
      this.#waiting.add(test)
      signal.addEventListener('abort', test)
      test()
    })
  }
}
