import type { Database } from '../../../shared/node/sqlite/database'

export type Rejection = {
  id: string
  kind: number | null
  sender: string | null
  created_at: number
  relay: string | null
  cause: string
}

export const MOST_REJECTIONS_KEPT = 500

/** The latest events that failed a check. Only the cause is kept, never the content. */
export class Rejections {
  constructor(readonly db: Database) {}

  add({ id, cause, kind, sender, created_at, relay }: Rejection): void {
    const { changes, lastInsertRowid } = this.db.run(
      'INSERT OR IGNORE INTO rejected VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      ...[id, cause, kind, sender, created_at, relay],
    )
    if (changes > 0) this.db.run('DELETE FROM rejected WHERE seq <= ?', lastInsertRowid - MOST_REJECTIONS_KEPT)
  }

  list(): Rejection[] {
    return this.db.all('SELECT * FROM rejected')
  }

  get count(): number {
    return this.db.get<{ count: number }>('SELECT count(*) AS count FROM rejected')?.count ?? 0
  }
}
