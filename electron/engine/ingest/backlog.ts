import { addTo, chunks } from '../../../shared/protocol/base/collections'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { tagValue } from '../../../shared/protocol/events/event'
import type { Arrival } from './arrival'

/** A draft's resolutions, and then the draft. They are checked and stored as one. */
type Exchange = Arrival[]

const URGENT_JOB_SIZE = 50
const EXCHANGES_PER_JOB = 64
const EARLY_EXCHANGES = 4
/** A relay that sends resolutions last makes every draft look pending, and opening them all would be wasted. */
const MOST_CHECKED_AHEAD = 500

const bySender = ({ event: a }: Arrival, { event: b }: Arrival): number =>
  a.pubkey < b.pubkey ? -1 : a.pubkey > b.pubkey ? 1 : 0

/**
 * The events whose checks have not begun, in jobs that put first what the queue needs. A draft for which a resolution
 * has arrived waits with that resolution: if the resolution then fails its checks, the draft joins the queue. So
 * nothing unchecked is ever stored.
 */
export class Backlog {
  /** Both by draft id, which a forgery can share with the real draft. */
  readonly #unanswered = new Map<string, Arrival[]>()
  readonly #loneAnswers = new Map<string, Arrival[]>()
  readonly #exchangesBySender = new Map<string, Exchange[]>()
  #others: Arrival[] = []
  #aheadCount = 0
  #urgentJobs: Arrival[][] = []
  #historyJobs: Arrival[][] = []

  get hasUrgent(): boolean {
    return this.#urgentJobs.length > 0
  }

  get hasPlanned(): boolean {
    return this.hasUrgent || this.#historyJobs.length > 0
  }

  /** Relays send the newest first, so a draft that comes before any resolution of it is probably pending. */
  get hasLikelyPending(): boolean {
    return this.#unanswered.size > 0 && this.#aheadCount < MOST_CHECKED_AHEAD
  }

  add(arrival: Arrival): void {
    const { event } = arrival
    const isDraft = event.kind === DRAFT_KIND
    if (!isDraft && event.kind !== RESOLUTION_KIND) return void this.#others.push(arrival)
    const id = isDraft ? event.id : (tagValue(event, 'e') ?? '')
    addTo(isDraft ? this.#unanswered : this.#loneAnswers, id, arrival)
    const [drafts, answers] = [this.#unanswered.get(id), this.#loneAnswers.get(id)]
    if (!drafts?.[0] || !answers) return
    this.#unanswered.delete(id)
    this.#loneAnswers.delete(id)
    addTo(this.#exchangesBySender, drafts[0].event.pubkey, answers.concat(drafts))
  }

  /** A job to begin while a download is still running. It takes only drafts that their relay vouches for. */
  takeLikelyPending(): Arrival[] {
    const job: Arrival[] = []
    for (const [id, drafts] of this.#unanswered) {
      if (job.length >= URGENT_JOB_SIZE || this.#aheadCount++ >= MOST_CHECKED_AHEAD) break
      if (drafts.every(({ sources }) => sources[0]?.vouches) && this.#unanswered.delete(id)) job.push(...drafts)
    }
    return job
  }

  /** Puts all that has come into jobs. `isWanted` sees drafts as they came, so a stranger's newest are the ones kept. */
  plan(isWanted: (draft: Arrival) => boolean): void {
    // With each sender's drafts side by side, few keys get derived twice.
    const unanswered = [...this.#unanswered.values()].flat().filter(isWanted).sort(bySender)
    const urgent = [...this.#others, ...[...this.#loneAnswers.values()].flat(), ...unanswered]
    // A few of each sender's newest come first, which gives its key, and most likely its current prompt.
    const senders = [...this.#exchangesBySender.values()]
    const history = [
      ...senders.flatMap((each) => each.slice(0, EARLY_EXCHANGES)),
      ...senders.flatMap((each) => each.slice(EARLY_EXCHANGES)),
    ]
    this.#urgentJobs = this.#urgentJobs.concat(chunks(urgent, URGENT_JOB_SIZE))
    this.#historyJobs = this.#historyJobs.concat(chunks(history, EXCHANGES_PER_JOB).map((job) => job.flat()))
    for (const waiting of [this.#unanswered, this.#loneAnswers, this.#exchangesBySender]) waiting.clear()
    this.#others = []
    this.#aheadCount = 0
  }

  takePlanned(): Arrival[] {
    return this.#urgentJobs.shift() ?? this.#historyJobs.shift() ?? []
  }
}
