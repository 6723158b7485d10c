// Turns saved copies into drafts, and writes each verdict beside its copy. A copy has its request id before it is
// sent, so sending it again after a kill or an outage makes no second draft.
import { setMaxListeners } from 'node:events'
import { messageOf } from '../../shared/protocol/base/result'
import { backoffMs, pause } from '../../shared/protocol/base/time'
import { AgentError, type Agent, type Draft } from '../core'
import { isUndecided, type Copies, type CopyRecord } from './copies'

/** An agent that writes something new in a loop must not bury the queue. Further copies wait their turn. */
export const MOST_PENDING_PER_FILE = 20
const RESEND_AFTER_MS = 5000
const OWN_VERDICT_WITHIN_MS = 2000
/** A draft's request id counts as reused when it was sent again, and the owner then answered the first sending. */
const ENDINGS: Partial<Record<Draft['status'], CopyRecord['status']>> = {
  withdrawn: 'withdrawn',
  expired: 'expired',
  'reused-id': 'superseded',
}

type Listeners = {
  signedTextOf: (path: string) => string | null | undefined
  onDecided: (copy: CopyRecord) => void
  onProblem: (message: string) => void
}

export class EditSender {
  /** Ids and paths of the copies to send, oldest first. */
  readonly #queue = new Map<string, string>()
  /** For each path, the ids of the copies that await a verdict. */
  readonly #awaited = new Map<string, Set<string>>()
  readonly #stopping = new AbortController()
  #isSending = false

  constructor(
    readonly agent: Agent,
    readonly copies: Copies,
    readonly listeners: Listeners,
  ) {
    setMaxListeners(0, this.#stopping.signal)
  }

  add({ id, path }: CopyRecord): void {
    if (!this.#awaited.get(path)?.has(id)) this.#queue.set(id, path)
    void this.#sendAll()
  }

  isFull(path: string): boolean {
    return (this.#awaited.get(path)?.size ?? 0) >= MOST_PENDING_PER_FILE
  }

  /** For a copy whose text has been signed. Usually that is its own verdict, which is read a moment later. */
  takeBackIfUnanswered(id: string): void {
    const { signal } = this.#stopping
    pause(OWN_VERDICT_WITHIN_MS, signal)
      .then(() => signal.aborted || this.takeBack(id))
      .catch((error: unknown) => this.listeners.onProblem(`A needless draft stays in the queue: ${messageOf(error)}`))
  }

  /** For a copy that the owner need not see, such as the first part of a longer write. */
  takeBack(id: string): void {
    const copy = this.copies.read(id)
    if (!copy || !isUndecided(copy)) return
    if (copy.status === 'pending') void this.#withdraw(copy)
    else this.copies.update(id, { status: 'withdrawn' })
  }

  stop(): void {
    this.#stopping.abort()
  }

  #nextId(): string | undefined {
    for (const [id, path] of this.#queue) {
      if (!this.isFull(path)) return id
      this.listeners.onProblem(
        `${MOST_PENDING_PER_FILE} edits to ${path} await the owner. Later ones are saved, and sent as those are decided.`,
      )
    }
  }

  async #sendAll(): Promise<void> {
    if (this.#isSending) return
    this.#isSending = true
    const { signal } = this.#stopping
    // The signed version goes back before any time is spent on the draft.
    await pause(0)
    for (let failures = 0, id; !signal.aborted && (id = this.#nextId());) {
      try {
        await this.#send(id)
        this.#queue.delete(id)
        failures = 0
      } catch (error) {
        if (signal.aborted) break
        this.listeners.onProblem(`Edits are saved, and will be sent later: ${messageOf(error)}`)
        if (!(error instanceof AgentError && error.retryable)) this.#moveToBack(id)
        await pause(backoffMs(failures++), signal)
      }
    }
    this.#isSending = false
  }

  /** One draft that the relay keeps refusing must not hold up the others. */
  #moveToBack(id: string): void {
    const path = this.#queue.get(id)
    if (path !== undefined && this.#queue.delete(id)) this.#queue.set(id, path)
  }

  async #send(id: string): Promise<void> {
    const copy = this.copies.read(id)
    if (!copy || !isUndecided(copy)) return
    const { path, base, requestId, isHeld } = copy
    const content = this.copies.textOf(copy)
    if (content === undefined)
      return this.#decide(id, { status: 'unsendable', reason: 'Its copy was removed or changed.' })
    if (copy.status === 'unsent' && content === this.listeners.signedTextOf(path))
      return this.#decide(id, { status: 'accepted' })
    try {
      const proposal = { path, content, base, requestId, held: isHeld }
      const draft = await this.agent.proposeFile(proposal, { signal: this.#stopping.signal })
      if (this.copies.read(id)?.status === 'withdrawn') void this.#withdraw(copy)
      this.copies.update(id, { status: 'pending' })
      void this.#awaitVerdict(copy, draft)
    } catch (error) {
      if (!(error instanceof AgentError && error.code === 'user_error')) throw error
      this.#decide(id, { status: 'unsendable', reason: error.message })
    }
  }

  async #awaitVerdict({ id, path }: CopyRecord, sent: Draft): Promise<void> {
    const { signal } = this.#stopping
    const awaited = this.#awaited.get(path) ?? new Set()
    this.#awaited.set(path, awaited.add(id))
    let isDecided = false
    try {
      const { status, resolution } = await this.agent.waitForVerdict(sent, { signal })
      const outcome = resolution?.status ?? ENDINGS[status]
      if (outcome) this.#decide(id, { status: outcome, reason: resolution?.reason, comments: resolution?.comments })
      isDecided = outcome !== undefined
    } catch (error) {
      if (!signal.aborted) this.listeners.onProblem(`A verdict could not be read: ${messageOf(error)}`)
    }
    // Otherwise the relay may have lost the draft.
    if (!isDecided) await pause(RESEND_AFTER_MS, signal)
    awaited.delete(id)
    if (!isDecided) this.#queue.set(id, path)
    void this.#sendAll()
  }

  #decide(id: string, outcome: Pick<CopyRecord, 'status' | 'reason' | 'comments'>): void {
    const copy = this.#stopping.signal.aborted ? undefined : this.copies.update(id, outcome)
    if (copy) this.listeners.onDecided(copy)
  }

  async #withdraw({ requestId, path }: CopyRecord): Promise<void> {
    const { signal } = this.#stopping
    await this.agent.withdraw(requestId, { signal }).catch((error: unknown) => {
      if (!signal.aborted)
        this.listeners.onProblem(`A needless draft of ${path} stays in the queue: ${messageOf(error)}`)
    })
  }
}
