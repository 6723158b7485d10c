import { isDeepStrictEqual } from 'node:util'
import { addTo, groupBy } from '../../../shared/protocol/base/collections'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { tagValue, type NostrEvent } from '../../../shared/protocol/events/event'

const JOB_SIZE = 128

/** `isUrgent`: the queue may be waiting for it. The others hold drafts, each just behind its resolutions. */
export type EventGroup = { events: NostrEvent[]; isUrgent: boolean }

/**
 * The events of one source that are not stored yet. A draft for which a resolution has arrived is checked together
 * with it, after all that may be pending. If the resolution then fails its checks, the draft joins the queue.
 */
export class Backlog {
  /** How many downloads are running. Meanwhile, a draft and its resolution may still be on their way to each other. */
  holds = 0
  addedCount = 0
  /** Each with its number in the order of arrival. */
  readonly #unstored = new Map<NostrEvent, number>()
  readonly #byId = new Map<string, NostrEvent>()
  /** Both by draft id, which a forgery can share with the real draft. */
  readonly #loneDrafts = new Map<string, NostrEvent[]>()
  readonly #loneAnswers = new Map<string, NostrEvent[]>()
  #urgent: NostrEvent[] = []
  readonly #answered: NostrEvent[][] = [[]]
  /** So many of those batches no longer give way to a download. */
  #overdueCount = 0

  get size(): number {
    return this.#unstored.size
  }

  /** So many of the first events to arrive are all stored. */
  get storedCount(): number {
    return this.#unstored.values().next().value ?? this.addedCount
  }

  /** False for a repeat. An id alone proves nothing yet: a forgery that bears it must not stand in for the real event. */
  add(event: NostrEvent): boolean {
    const twin = this.#byId.get(event.id)
    if (twin && isDeepStrictEqual(twin, event)) return false
    this.#byId.set(event.id, event)
    this.#unstored.set(event, this.addedCount++)
    if (event.kind === DRAFT_KIND) this.#pair(event.id, this.#loneDrafts, event)
    else if (event.kind === RESOLUTION_KIND) this.#pair(tagValue(event, 'e') ?? '', this.#loneAnswers, event)
    else this.#urgent.push(event)
    return true
  }

  /** Stops waiting for the other half of each pair. Drafts go last, so that what closes them is stored first. */
  giveUpPairing(): void {
    if (this.#loneAnswers.size + this.#loneDrafts.size > 0) {
      // With each sender's drafts side by side, few conversation keys get derived on two threads.
      const bySender = groupBy([...this.#loneDrafts.values()].flat(), ({ pubkey }) => pubkey)
      this.#urgent = [this.#urgent, ...this.#loneAnswers.values(), ...bySender.values()].flat()
      this.#loneAnswers.clear()
      this.#loneDrafts.clear()
    }
    if (this.#answered.at(-1)?.length) this.#answered.push([])
    this.#overdueCount = this.#answered.length - 1
  }

  /** What a download has just brought is checked one batch at a time, which leaves the other cores to the download. */
  take({ isAnyBeingChecked }: { isAnyBeingChecked: boolean }): EventGroup | undefined {
    if (this.holds === 0) this.giveUpPairing()
    if (this.#urgent.length > 0) return { events: this.#urgent.splice(0, JOB_SIZE), isUrgent: true }
    // The last one is still being filled.
    if (this.#answered.length === 1 || (isAnyBeingChecked && this.#overdueCount === 0)) return undefined
    this.#overdueCount = Math.max(0, this.#overdueCount - 1)
    return { events: this.#answered.shift() ?? [], isUrgent: false }
  }

  /** For a draft that was taken with a resolution which then failed its checks. */
  retry(draft: NostrEvent): void {
    this.#urgent.push(draft)
  }

  remove(event: NostrEvent): void {
    this.#unstored.delete(event)
    if (this.#byId.get(event.id) === event) this.#byId.delete(event.id)
  }

  #pair(draftId: string, lone: Map<string, NostrEvent[]>, event: NostrEvent): void {
    addTo(lone, draftId, event)
    const [drafts, answers] = [this.#loneDrafts.get(draftId), this.#loneAnswers.get(draftId)]
    if (!drafts || !answers) return
    this.#loneDrafts.delete(draftId)
    this.#loneAnswers.delete(draftId)
    const filled = (this.#answered.pop() ?? []).concat(answers, drafts)
    this.#answered.push(...(filled.length < JOB_SIZE ? [filled] : [filled, []]))
  }
}
