import { DRAFT_KIND } from '../../shared/drafts/envelope'
import { tagValue, type NostrEvent } from '../../shared/nostr/event'
import type { JobRunner } from '../../shared/threads/worker-pool'
import type { Senders } from '../store/senders'
import type { Arrival } from './arrival'
import type { CheckAnswer, CheckJob } from './check'

export type CheckThreads = JobRunner<CheckJob, CheckAnswer>

/** Beyond this many, deriving ahead would only hold up the checks that the queue is waiting for. */
const MOST_DERIVED_AHEAD = 64

/** Puts check jobs together, with the conversation keys that they need, so that each key is derived once. */
export class CheckRequests {
  readonly #ahead = new Map<string, string | undefined>()

  constructor(
    readonly senders: Senders,
    readonly threads: CheckThreads,
  ) {}

  /** The threads have nothing else to do while a first download runs. */
  deriveAhead({ kind, pubkey }: NostrEvent): void {
    if (kind !== DRAFT_KIND || this.#ahead.size >= MOST_DERIVED_AHEAD || this.#ahead.has(pubkey)) return
    if (this.senders.all.get(pubkey)?.key) return
    this.#ahead.set(pubkey, undefined)
    this.threads.run({ events: [], onlyIfAttested: [], keys: {}, alsoDerive: pubkey }).then(
      ({ keys }) => this.#ahead.has(pubkey) && this.#ahead.set(pubkey, keys[pubkey]),
      // A thread that fails here fails its next real job too, and that is reported.
      () => {},
    )
  }

  jobFor(arrivals: Arrival[]): CheckJob {
    const keys: Record<string, string> = {}
    for (const { event } of arrivals) {
      const agent = tagValue(event, 'agent') ?? ''
      const key = this.senders.all.get(agent)?.key ?? this.#ahead.get(agent)
      if (key) keys[agent] = key
    }
    const onlyIfAttested = arrivals.filter((arrival) => arrival.onlyIfAttested).map(({ event }) => event.id)
    return { events: arrivals.map(({ event }) => event), onlyIfAttested, keys }
  }

  forget(): void {
    this.#ahead.clear()
  }
}
