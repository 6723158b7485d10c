export const DEFAULT_LIMITS = {
  frameBytes: 524_288,
  contentBytes: 262_144,
  bodyBytes: 1_048_576,
  tagsPerEvent: 2000,
  filtersPerRequest: 10,
  /** Kinds, ids, authors and tag values together. */
  valuesPerFilter: 5000,
  eventsPerFilter: 1000,
  subscriptions: 256,
  subscriptionIdBytes: 256,
  /** What one connection's open subscriptions may hold, measured as the text of their requests. */
  subscribedBytes: 8 * 1_048_576,
  connections: 2000,
  /** Failed ones included. */
  signInsPerConnection: 32,
  /** What one key may have stored at a time. The allowed owners have no quota. */
  bytesPerKey: Infinity,
  /** EVENT, REQ, COUNT and HTTP requests of one key, in one window. */
  requestsPerWindow: 5000,
  rateWindowSeconds: 10,
  /** A reader this far behind the live events is disconnected, and catches up when it returns. */
  unsentBytes: 16 * 1_048_576,
  pingEveryMs: 30_000,
}

export type Limits = typeof DEFAULT_LIMITS

/** Fixed windows, all starting together, so that forgetting idle keys is one `clear`. */
export class RateLimiter {
  readonly #used = new Map<string, number>()
  #endsAt = 0

  constructor(readonly limits: Limits) {}

  /** Counts one request, and gives the refusal if it is one too many. */
  charge(pubkey: string): string | undefined {
    const now = performance.now()
    if (now >= this.#endsAt) {
      this.#used.clear()
      this.#endsAt = now + this.limits.rateWindowSeconds * 1000
    }
    const used = (this.#used.get(pubkey) ?? 0) + 1
    this.#used.set(pubkey, used)
    if (used <= this.limits.requestsPerWindow) return undefined
    return `rate-limited: quota exceeded; retry in ${Math.ceil((this.#endsAt - now) / 1000)}s`
  }
}
