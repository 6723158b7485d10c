import type { Patches } from '../../../shared/api/patches'
import type { Database } from '../../../shared/node/sqlite/database'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Vault } from './vault'

/** `expiresAt` is when the first of its drafts expires. */
export type ShownQueue = { patch: Patches['queuePatch']; expiresAt: number | null }

/** The queue's rows as the console closed, so that the next launch can show them before it reads any draft. */
export class LastQueue {
  constructor(
    readonly db: Database,
    readonly vault: Vault,
  ) {}

  /** `build` names the program that made the rows. Another may judge the same drafts differently. */
  save(build: string, queue: ShownQueue): void {
    this.db.run('REPLACE INTO last_queue VALUES (?, ?)', build, this.vault.seal(queue))
  }

  /** Removes them, so that a launch after a crash never finds rows that the tables have moved on from. */
  take(build: string): ShownQueue['patch'] | undefined {
    const rows = this.db.all<{ build: string; sealed: Uint8Array }>('DELETE FROM last_queue RETURNING *')
    const [queue] = rows.filter((row) => row.build === build).map(({ sealed }) => this.vault.open<ShownQueue>(sealed))
    return queue && (queue.expiresAt ?? Infinity) > nowSeconds() ? queue.patch : undefined
  }
}
