import type { InboxTopics } from '../../../shared/api/inbox'
import type { Patches } from '../../../shared/api/patches'
import { Pacer } from '../../../shared/node/threads/pacer'
import { changeDetector } from '../../../shared/protocol/base/json'
import type { Ingest } from '../ingest/ingest'
import type { Model } from '../model/examination'
import type { Outbox } from '../outbox/outbox'
import type { ShownQueue } from '../store/last-queue'
import { DecisionsView } from './decisions'
import { isEmpty } from './list-topic'
import { QueueView } from './queue'

type Messages = Patches & Pick<InboxTopics, 'sync' | 'revision'>

type Parts = {
  model: Model
  ingest: Pick<Ingest, 'state' | 'leftOutCount' | 'isSettled' | 'listen' | 'wantChannels' | 'intake'>
  outbox: Outbox
  publish<Name extends keyof Messages>(name: Name, value: Messages[Name]): void
  signal: AbortSignal
  onFailure(error: unknown): void
}

const LONGEST_TIMER_MS = 3_600_000

/** Keeps the window's picture of the inbox current. It only reads. */
export class InboxPublisher {
  readonly queue: QueueView
  readonly #decisions: DecisionsView
  readonly #pacer: Pacer
  readonly #isNews = changeDetector()
  #hasDataChanged = true
  #revision = 0
  #expiry?: ReturnType<typeof setTimeout>

  constructor(readonly parts: Parts) {
    const { model, ingest, outbox, signal, onFailure } = parts
    this.queue = new QueueView(model)
    this.#decisions = new DecisionsView(model.store, outbox)
    this.#pacer = new Pacer(() => {
      try {
        this.flush()
      } catch (error) {
        onFailure(error)
      }
    })
    const isBusy = (): boolean => !ingest.intake.isIdle || model.store.settings.isBehind
    model.store.changes.listen(({ hasNewPending, decisions }) => {
      this.#hasDataChanged = true
      // A new draft is shown at once, even in the middle of a download or while many decisions go out.
      this.#pacer.request((isBusy() || decisions.size > 1) && !hasNewPending)
    })
    ingest.listen(() => this.#pacer.request(!ingest.intake.isIdle))
    outbox.listen(() => this.#pacer.request(false))
    signal.addEventListener('abort', () => {
      this.#pacer.stop()
      clearTimeout(this.#expiry)
    })
  }

  /** History is still being checked or folded, so current values may yet change. */
  get isProvisional(): boolean {
    return !this.parts.ingest.isSettled || this.parts.model.store.settings.isBehind
  }

  /** `lastQueue` stands in for the queue until the store next announces anything. */
  start(lastQueue?: Patches['queuePatch']): void {
    if (lastQueue) this.parts.publish('queuePatch', lastQueue)
    this.#hasDataChanged = !lastQueue
    this.flush()
  }

  /** The whole queue, for the next launch to start with. */
  wholeQueue(): ShownQueue {
    const { model, ingest } = this.parts
    const { counts } = this.queue.patch(ingest.leftOutCount)
    const { nextExpiry } = model.queue
    return {
      patch: { isWhole: true, put: this.queue.rows, drop: [], counts },
      expiresAt: nextExpiry < Infinity ? nextExpiry : null,
    }
  }

  flush(): void {
    const { model, ingest, publish, signal } = this.parts
    if (signal.aborted) return
    model.store.changes.announce()
    // The queue goes out first, so that "Up to date" is never shown beside an older count.
    if (this.#hasDataChanged) this.#publishQueue()
    const decisions = this.#decisions.patch()
    if (!isEmpty(decisions)) publish('decisionsPatch', decisions)
    const { state } = ingest
    if (this.#isNews('sync', state)) publish('sync', state)
    if (this.#isNews('provisional', this.isProvisional) || this.#hasDataChanged) publish('revision', ++this.#revision)
    this.#hasDataChanged = false
  }

  #publishQueue(): void {
    const { model, ingest, publish } = this.parts
    const patch = this.queue.patch(ingest.leftOutCount)
    if (this.#isNews('counts', patch.counts) || !isEmpty(patch)) publish('queuePatch', patch)
    ingest.wantChannels(patch.put.map(({ channel }) => channel.id))
    clearTimeout(this.#expiry)
    const wait = model.queue.nextExpiry * 1000 - Date.now() + 1
    if (wait < Infinity) this.#expiry = setTimeout(() => model.store.changes.other(), Math.min(wait, LONGEST_TIMER_MS))
  }
}
