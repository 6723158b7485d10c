import type { Database } from '../../../shared/node/sqlite/database'
import type { Changes } from './changes'

/** The check that failed: the event's form or signature, its envelope, its decryption, or its payload. */
export type FailedStep = 'signature' | 'address' | 'encryption' | 'content'

export type Rejection = {
  id: string
  kind: number | null
  sender: string | null
  created_at: number
  relay: string | null
  cause: string
  /** Release 0.1.0 did not record it. */
  step?: FailedStep | null
}

export const MOST_REJECTIONS_KEPT = 500

/** The latest events that failed a check. Only the cause is kept, never the content. */
export class Rejections {
  constructor(
    readonly db: Database,
    readonly changes: Changes,
  ) {}

  add({ id, cause, kind, sender, created_at, relay, step = null }: Rejection): void {
    const { changes, lastInsertRowid } = this.db.run(
      'INSERT OR IGNORE INTO rejected VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)',
      ...[id, cause, kind, sender, created_at, relay, step],
    )
    if (changes === 0) return
    this.db.run('DELETE FROM rejected WHERE seq <= ?', lastInsertRowid - MOST_REJECTIONS_KEPT)
    this.changes.other()
  }

  list(): Rejection[] {
    return this.db.all('SELECT * FROM rejected')
  }

  get count(): number {
    return this.db.get<{ count: number }>('SELECT count(*) AS count FROM rejected')?.count ?? 0
  }
}
