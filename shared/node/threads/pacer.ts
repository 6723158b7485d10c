/** While history is being checked, views change many times a second and nobody can read them that fast. */
const BUSY_GAP_MS = 250

/** Runs a task soon after it is asked for, once for many requests, and never for more than a fifth of the time. */
export class Pacer {
  #timer?: ReturnType<typeof setTimeout>
  #dueAtMs = Infinity
  #ranAtMs = -Infinity
  #costMs = 0

  constructor(readonly task: () => void) {}

  request(isBusy: boolean): void {
    const now = performance.now()
    const dueAtMs = Math.max(now, this.#ranAtMs + Math.max(this.#costMs * 4, isBusy ? BUSY_GAP_MS : 0))
    if (dueAtMs >= this.#dueAtMs) return
    clearTimeout(this.#timer)
    this.#dueAtMs = dueAtMs
    this.#timer = setTimeout(() => this.#run(), dueAtMs - now)
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  #run(): void {
    const startedAt = performance.now()
    this.#dueAtMs = Infinity
    this.task()
    this.#ranAtMs = performance.now()
    this.#costMs = this.#ranAtMs - startedAt
  }
}
