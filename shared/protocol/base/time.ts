export const nowSeconds = (): number => Math.floor(Date.now() / 1000)

/** Waits, but returns early once the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve()
    const finish = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', finish)
      resolve()
    }
    const timer = setTimeout(finish, ms)
    signal?.addEventListener('abort', finish)
  })
}

/** Doubles from a quarter of a second to 30 s, with jitter so that clients do not return in step. */
export const backoffMs = (failures: number): number =>
  Math.min(30_000, 250 * 2 ** failures) * (0.75 + Math.random() / 4)
