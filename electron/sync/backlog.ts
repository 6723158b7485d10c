import { addTo, chunks } from '../../shared/collections'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../shared/drafts/envelope'
import { tagValue } from '../../shared/nostr/event'
import type { Arrival } from './arrival'

/** Each inner list is checked and stored as one. */
type Plan = { urgent: Arrival[][]; history: Arrival[][] }

const URGENT_JOB_SIZE = 50
/** An exchange is a draft with its resolutions. */
const EXCHANGES_PER_JOB = 64
const EARLY_EXCHANGES = 4
/** A relay that sends resolutions last makes every draft look pending, and opening them all would be wasted. */
const MOST_CHECKED_AHEAD = 500

/** The events whose checks have not begun, and which of them come next. */
export class Backlog {
  readonly #unplanned = new Set<Arrival>()
  readonly #answered = new Set<string | undefined>()
  #likelyPending: Arrival[] = []
  #aheadCount = 0
  #plan: Plan = { urgent: [], history: [] }

  /** `isWanted` is asked once about each event. */
  constructor(readonly isWanted: (arrival: Arrival) => boolean) {}

  get hasUrgent(): boolean {
    return this.#plan.urgent.length > 0
  }

  get hasPlanned(): boolean {
    return this.hasUrgent || this.#plan.history.length > 0
  }

  get hasLikelyPending(): boolean {
    return this.#likelyPending.length > 0
  }

  /** Relays send the newest first, so a draft that comes before any resolution of it is probably pending. */
  add(arrival: Arrival): void {
    const { event, sources } = arrival
    this.#unplanned.add(arrival)
    if (event.kind === RESOLUTION_KIND) this.#answered.add(tagValue(event, 'e'))
    if (event.kind !== DRAFT_KIND || !sources[0]?.vouches || this.#answered.has(event.id)) return
    if (this.#aheadCount++ < MOST_CHECKED_AHEAD) this.#likelyPending.push(arrival)
  }

  /** For checking while a download is still running. */
  takeLikelyPending(): Arrival[] {
    return this.#likelyPending
      .splice(0, URGENT_JOB_SIZE)
      .filter((arrival) => this.#unplanned.delete(arrival) && this.isWanted(arrival))
  }

  /** Puts all that has come into jobs. */
  plan(): void {
    const { urgent, history } = planChecks([...this.#unplanned].filter(this.isWanted))
    this.#plan = { urgent: this.#plan.urgent.concat(urgent), history: this.#plan.history.concat(history) }
    this.#unplanned.clear()
    this.#answered.clear()
    this.#likelyPending = []
    this.#aheadCount = 0
  }

  takePlanned(): Arrival[] | undefined {
    return this.#plan.urgent.shift() ?? this.#plan.history.shift()
  }
}

/**
 * Puts first what the queue needs. A draft for which a resolution has arrived waits with that resolution: if the
 * resolution then fails its checks, the draft joins the queue. So nothing unchecked is ever stored.
 */
function planChecks(arrivals: Arrival[]): Plan {
  const resolutions = new Map<string | undefined, Arrival[]>()
  const others: Arrival[] = []
  const drafts: Arrival[] = []
  for (const arrival of arrivals) {
    if (arrival.event.kind === RESOLUTION_KIND) addTo(resolutions, tagValue(arrival.event, 'e'), arrival)
    else (arrival.event.kind === DRAFT_KIND ? drafts : others).push(arrival)
  }

  const unanswered: Arrival[] = []
  const exchanges = new Map<string, Arrival[][]>()
  for (const draft of drafts) {
    const answers = resolutions.get(draft.event.id)
    if (answers) addTo(exchanges, draft.event.pubkey, [...answers, draft])
    else unanswered.push(draft)
    resolutions.delete(draft.event.id)
  }

  // With each sender's drafts side by side, few conversation keys get derived on two threads at once.
  unanswered.sort(({ event: a }, { event: b }) => (a.pubkey < b.pubkey ? -1 : a.pubkey > b.pubkey ? 1 : 0))
  const urgent = [...others, ...[...resolutions.values()].flat(), ...unanswered]
  // A few of each sender's newest come first, which gives its key, and most likely its current prompt.
  const bySender = [...exchanges.values()]
  const history = [
    ...bySender.flatMap((each) => each.slice(0, EARLY_EXCHANGES)),
    ...bySender.flatMap((each) => each.slice(EARLY_EXCHANGES)),
  ]
  return {
    urgent: chunks(urgent, URGENT_JOB_SIZE),
    history: chunks(history, EXCHANGES_PER_JOB).map((job) => job.flat()),
  }
}
