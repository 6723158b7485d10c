import {
  acceptanceOf,
  foldConfiguration,
  withAcceptance,
  type Acceptance,
  type Configuration,
} from '../../../shared/protocol/settings/settings'
import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { Database } from '../../../shared/node/sqlite/database'
import type { DraftRow, Drafts } from './drafts'
import type { Rejections } from './rejections'
import type { Vault } from './vault'

/** Each agent's accepted drafts, folded once and kept, so that a launch costs the same however long the history is. */
export class Configurations {
  readonly #byAgent = new Map<string, Configuration>()

  constructor(
    readonly db: Database,
    readonly vault: Vault,
    readonly drafts: Drafts,
    readonly rejections: Rejections,
  ) {
    this.reload()
  }

  reload(): void {
    this.#byAgent.clear()
    for (const { agent, sealed } of this.db.all<{ agent: string; sealed: Uint8Array }>('SELECT * FROM configurations'))
      this.#byAgent.set(agent, this.vault.open(sealed))
  }

  get all(): ReadonlyMap<string, Configuration> {
    return this.#byAgent
  }

  get isBehind(): boolean {
    return this.db.get('SELECT 1 FROM unfolded') !== undefined
  }

  /** Folds in up to `most` accepted drafts, of one sender if given, and says whether there were any. */
  catchUp(most: number, sender: string | null = null): boolean {
    const rows = this.db.all<DraftRow>(
      'SELECT drafts.* FROM unfolded CROSS JOIN drafts ON seq = draft_seq WHERE ?1 IS NULL OR agent = ?1 LIMIT ?2',
      sender,
      most,
    )
    if (rows.length === 0) return false
    const changed = new Map<string, Configuration>()
    this.db.transaction(() => {
      for (const row of rows) this.#fold(row, changed)
      for (const [agent, configuration] of changed) {
        if (Object.keys(configuration).length === 0) this.db.run('DELETE FROM configurations WHERE agent = ?', agent)
        else this.db.run('INSERT OR REPLACE INTO configurations VALUES (?, ?)', agent, this.vault.seal(configuration))
      }
    })
    for (const [agent, configuration] of changed) {
      if (Object.keys(configuration).length === 0) this.#byAgent.delete(agent)
      else this.#byAgent.set(agent, configuration)
    }
    return true
  }

  #fold(row: DraftRow, changed: Map<string, Configuration>): void {
    const held = (agent: string): Configuration => changed.get(agent) ?? this.#byAgent.get(agent) ?? {}
    // A resolution that was folded in can lose its standing to an earlier one that arrives later.
    for (const { subject } of this.drafts.resolutionsOf(row).slice(1))
      if (subject && Object.values(held(subject)).some(({ draftId }) => draftId === row.id))
        changed.set(subject, this.#refold(subject))
    const acceptance = this.#acceptance(row)
    if (acceptance) changed.set(acceptance.agent, withAcceptance(held(acceptance.agent), acceptance))
    this.db.run('DELETE FROM unfolded WHERE draft_seq = ?', row.seq)
  }

  #refold(agent: string): Configuration {
    const rows = this.db.all<DraftRow>(
      'SELECT * FROM drafts WHERE id IN (SELECT draft_id FROM resolutions WHERE subject = ?)',
      agent,
    )
    return foldConfiguration(
      agent,
      rows.flatMap((row) => this.#acceptance(row) ?? []),
    )
  }

  #acceptance(row: DraftRow): Acceptance | undefined {
    const [standing] = this.drafts.resolutionsOf(row)
    if (standing?.status !== 'accepted') return undefined
    const draft = this.drafts.openDraft(row)
    if (draft.ok) {
      const resolution = { created_at: standing.created_at, payload: this.drafts.openResolution(standing) }
      return acceptanceOf({ id: row.id, request: draft.value.request }, resolution)
    }
    this.rejections.add({
      id: row.id,
      kind: DRAFT_KIND,
      sender: row.agent,
      created_at: row.created_at,
      relay: null,
      cause: draft.error,
    })
    return undefined
  }
}
