import { nameIn } from '../../../shared/protocol/drafts/fields'
import type { EngineSignals } from '../../../shared/api/engine'
import { newestDraftFirst } from '../../../shared/review/drafts/revisions'
import { saving } from '../outbox/outbox'
import type { Inbox, PendingDraft } from './inbox'

const GATHER_MS = 1000
const QUIET_MS = 10_000
const MOST_NAMES = 3

/** Decides when the owner is told of new drafts: once for each, several together, and only after every check. */
export class Arrivals {
  #timer?: ReturnType<typeof setTimeout>
  #toldAtMs = -Infinity

  constructor(
    readonly inbox: Inbox,
    readonly isSettled: () => boolean,
    readonly tell: (arrivals: EngineSignals['arrivals']) => void,
  ) {}

  consider(): void {
    if (this.#timer || !this.isSettled() || this.#untold.length === 0) return
    const wait = Math.min(QUIET_MS, Math.max(GATHER_MS, this.#toldAtMs + QUIET_MS - Date.now()))
    this.#timer = setTimeout(() => {
      this.#timer = undefined
      this.#announce()
    }, wait)
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  get #untold(): PendingDraft[] {
    const { view, store } = this.inbox
    return view.drafts.filter(({ isNotified, agent }) => !isNotified && store.senders.trust(agent) !== 'unverified')
  }

  #announce(): void {
    if (!this.isSettled()) return
    const { store } = this.inbox
    const untold = this.#untold
    if (!saving('', () => store.drafts.markNotified(untold.map(({ id }) => id))).ok) return
    this.inbox.forget()
    const drafts = untold.filter(({ agent }) => !store.senders.all.get(agent)?.isMuted).sort(newestDraftFirst)
    if (!drafts[0]) return
    this.#toldAtMs = Date.now()
    const names = [...new Set(drafts.map(({ payload }) => nameIn(payload.request)))].slice(0, MOST_NAMES)
    this.tell({ count: drafts.length, newestId: drafts[0].id, names })
  }
}
