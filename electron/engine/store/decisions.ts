import type { Database } from '../../../shared/node/sqlite/database'
import type { Changes } from './changes'
import type { Answer, Decision, Revocation } from './decision'
import { SealedTable } from './sealed-table'
import type { Vault } from './vault'

/** The outbox's decisions. One is never changed in place, so a part that holds an old one can tell. */
export class Decisions {
  readonly table: SealedTable<Decision>

  constructor(db: Database, vault: Vault, changes: Changes) {
    this.table = new SealedTable(db, vault, 'decisions', 'id', (id) => changes.decision(id))
  }

  /** In the order in which they were made. */
  get all(): Decision[] {
    return this.table.values
  }

  get answers(): Answer[] {
    return this.all.filter((each) => each.kind !== 'revocation')
  }

  get revocations(): Revocation[] {
    return this.all.filter((each) => each.kind === 'revocation')
  }

  get(id: string): Decision | undefined {
    return this.table.get(id)
  }

  answer(id: string): Answer | undefined {
    const decision = this.get(id)
    return decision?.kind === 'revocation' ? undefined : decision
  }

  /** Replaces any earlier decision on the same draft that came back unsent. */
  add(decision: Decision): void {
    this.table.delete(decision.id)
    this.table.set(decision.id, decision)
  }

  /** Does nothing if the decision has been undone since, even if its draft was decided again. */
  update<Kind extends Decision>({ id, serial }: Kind, change: Partial<Kind>): void {
    const held = this.get(id)
    if (held?.serial === serial) this.table.set(id, { ...held, ...change })
  }

  remove({ id }: Decision): void {
    this.table.delete(id)
  }
}
