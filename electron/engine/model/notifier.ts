import { isVerified } from '../../../shared/review/agents/people'
import { newestDraftFirst } from '../../../shared/review/drafts/revisions'
import { saving } from '../store/saving'
import type { Model } from './examination'
import type { PendingDraft } from './queue'
import { draftName } from './naming'

const GATHER_MS = 1000
const QUIET_MS = 10_000
const MOST_NAMES = 3

export type NewDrafts = { count: number; newestId: string; names: string[] }

/** Decides when the owner is told of new drafts: once for each, several together, and only after every check. */
export class Notifier {
  #timer?: ReturnType<typeof setTimeout>
  #toldAtMs = -Infinity

  constructor(
    readonly model: Model,
    readonly signal: AbortSignal,
    readonly hooks: { settled(): Promise<void>; tell(drafts: NewDrafts): void; onFailure(error: unknown): void },
  ) {
    model.store.changes.listen(({ drafts, agents }) => drafts.size + agents.size > 0 && this.start())
    signal.addEventListener('abort', () => clearTimeout(this.#timer))
  }

  start(): void {
    const { settled, onFailure } = this.hooks
    const wait = Math.min(QUIET_MS, Math.max(GATHER_MS, this.#toldAtMs + QUIET_MS - Date.now()))
    const tell = (): Promise<void> => settled().then(() => this.#tell())
    this.#timer ??= setTimeout(() => tell().catch((error) => this.signal.aborted || onFailure(error)), wait)
  }

  #tell(): void {
    this.#timer = undefined
    const { store, queue } = this.model
    const isUntold = ({ isNotified, agent }: PendingDraft): boolean =>
      !isNotified && isVerified(store.senders.trust(agent))
    const untold = [...queue.drafts.values()].filter(isUntold)
    const mark = (): void => store.writeReplaceable(() => store.drafts.markNotified(untold.map(({ id }) => id)))
    if (untold.length === 0 || !saving('', mark).ok) return
    for (const draft of untold) draft.isNotified = true
    const drafts = untold.filter(({ agent }) => !store.senders.all.get(agent)?.isMuted).sort(newestDraftFirst)
    if (!drafts[0]) return
    this.#toldAtMs = Date.now()
    const names = [...new Set(drafts.map((draft) => draftName(this.model, draft)))].slice(0, MOST_NAMES)
    this.hooks.tell({ count: drafts.length, newestId: drafts[0].id, names })
  }
}
