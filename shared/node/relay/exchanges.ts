import { RelayError } from './relay-error'

export type Verb = 'REQ' | 'COUNT' | 'EVENT' | 'AUTH'
/** The rest of the relay's frame, or why there is none. */
type Outcome = unknown[] | RelayError
type Exchange = { verb: Verb; heardAt: number; eventCount: number; settle(outcome: Outcome): void }

const LONGEST_SILENCE_MS = 20_000
/** However steadily the relay keeps sending. */
const LONGEST_EXCHANGE_MS = 90_000
/** Far more than any page that is asked for. It bounds what a relay that never ends its answer can cost. */
const MOST_EVENTS_IN_AN_ANSWER = 50_000

/** The requests on one socket that await an answer, by subscription or event id. Each has a deadline. */
export class Exchanges {
  readonly #byId = new Map<string, Exchange>()
  /** A relay works through published events in turn, so each OK shows that those behind it are not lost. */
  #lastOkAt = -Infinity

  expect(id: string, verb: Verb, silenceMs = LONGEST_SILENCE_MS): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      const earlier = this.#byId.get(id)
      const settle = (outcome: Outcome): void => {
        clearTimeout(timer)
        this.#byId.delete(id)
        earlier?.settle(outcome)
        if (outcome instanceof RelayError) reject(outcome)
        else resolve(outcome)
      }
      const exchange = { verb, heardAt: performance.now(), eventCount: 0, settle }
      const deadline = exchange.heardAt + LONGEST_EXCHANGE_MS
      const watch = (): void => {
        const heardAt = verb === 'EVENT' ? Math.max(exchange.heardAt, this.#lastOkAt) : exchange.heardAt
        const leftMs = Math.min(heardAt + silenceMs, deadline) - performance.now()
        if (leftMs > 0) timer = setTimeout(watch, leftMs)
        else settle(new RelayError('no-answer', 'The relay did not finish its answer.'))
      }
      let timer = setTimeout(watch, silenceMs)
      this.#byId.set(id, exchange)
    })
  }

  /** An event arrived for this subscription. */
  heard(id: string): void {
    const exchange = this.#byId.get(id)
    if (!exchange) return
    exchange.heardAt = performance.now()
    if (++exchange.eventCount > MOST_EVENTS_IN_AN_ANSWER)
      exchange.settle(new RelayError('relay-error', 'The relay sends far more events than it was asked for.'))
  }

  /** Says whether anything awaited this answer. */
  settle(id: string, outcome: Outcome): boolean {
    const exchange = this.#byId.get(id)
    if (exchange?.verb === 'EVENT') this.#lastOkAt = performance.now()
    exchange?.settle(outcome)
    return exchange !== undefined
  }

  fail(cause: RelayError, verbs?: Verb[]): void {
    for (const exchange of this.#byId.values()) if (verbs?.includes(exchange.verb) ?? true) exchange.settle(cause)
  }
}
