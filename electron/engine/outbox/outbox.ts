import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { isWriteFailure } from '../../../shared/node/sqlite/database'
import type { Store } from '../store/store'
import type { Decision } from './decision'

/** Reports a full disk as a result. Anything else is damage or a bug, and is thrown. */
export function saving<T>(what: string, write: () => T): Result<T> {
  try {
    return ok(write())
  } catch (error) {
    if (!isWriteFailure(error)) throw error
    return fail(`${what} was not saved: the disk is full or cannot be written. Free some space and try again.`)
  }
}

/** The decisions on disk. Memory changes only after the disk has, so nothing shows as saved that is not. */
export class Outbox {
  readonly #byDraft = new Map<string, Decision>()

  constructor(
    readonly store: Store,
    readonly onChange: () => void,
  ) {
    const rows = store.db.all<{ sealed: Uint8Array }>('SELECT sealed FROM decisions ORDER BY rowid')
    for (const decision of rows.map(({ sealed }) => store.vault.open<Decision>(sealed)))
      this.#byDraft.set(decision.draftId, decision)
  }

  /** In the order in which they were made. */
  get all(): Decision[] {
    return [...this.#byDraft.values()]
  }

  get(draftId: string): Decision | undefined {
    return this.#byDraft.get(draftId)
  }

  /** Replaces any earlier decision on the same draft that came back unsent. */
  add(decisions: Decision[]): void {
    const { db, vault } = this.store
    db.transaction(() => {
      for (const decision of decisions)
        db.run('INSERT OR REPLACE INTO decisions VALUES (?, ?)', decision.draftId, vault.seal(decision))
    })
    for (const decision of decisions) {
      this.#byDraft.delete(decision.draftId)
      this.#byDraft.set(decision.draftId, decision)
    }
    this.onChange()
  }

  update(decision: Decision, change: Partial<Decision>): void {
    if (this.get(decision.draftId) !== decision) return
    const { db, vault } = this.store
    db.run(
      'UPDATE decisions SET sealed = ? WHERE draft_id = ?',
      vault.seal({ ...decision, ...change }),
      decision.draftId,
    )
    Object.assign(decision, change)
    this.onChange()
  }

  remove(decisions: Decision[]): void {
    const { db } = this.store
    db.transaction(() => {
      for (const { draftId } of decisions) db.run('DELETE FROM decisions WHERE draft_id = ?', draftId)
    })
    for (const { draftId } of decisions) this.#byDraft.delete(draftId)
    this.onChange()
  }

  /** Works past the five seconds too, for as long as nothing has left this computer. */
  undo(batch: number): Result<string[]> {
    const decisions = this.all.filter((decision) => decision.batch === batch && decision.state === 'waiting')
    const isTooLate = this.all.some(
      (decision) => decision.batch === batch && decision.isStarted && decision.state !== 'refused',
    )
    if (isTooLate) return fail('It is too late to undo: the decision has been sent.')
    if (decisions.length === 0) return fail('There is nothing to undo.')
    return saving('The undo', () => {
      this.remove(decisions)
      return decisions.map(({ draftId }) => draftId)
    })
  }
}
