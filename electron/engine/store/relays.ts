import { remembered } from '../../../shared/protocol/base/collections'
import type { Database } from '../../../shared/node/sqlite/database'

export type RelayProgress = {
  /** When the last completed sync began, by the relay's clock. */
  synced_at: number | null
  /** How far the relay's COUNT was above our sightings after the last whole download: rejected less deleted events. */
  uncounted: number | null
}

/** How far each relay has been read, and which events it delivered. */
export class Relays {
  readonly #ids = new Map<string, number>()

  constructor(readonly db: Database) {}

  reload(): void {
    this.#ids.clear()
  }

  /** False until a first sync. */
  get hasAny(): boolean {
    return this.db.get('SELECT 1 FROM relays') !== undefined
  }

  idOf(url: string): number {
    return remembered(
      this.#ids,
      url,
      () => this.#find(url) ?? this.db.run('INSERT INTO relays (url) VALUES (?)', url).lastInsertRowid,
    )
  }

  progress(url: string): RelayProgress {
    return (
      this.db.get('SELECT synced_at, uncounted FROM relays WHERE url = ?', url) ?? { synced_at: null, uncounted: null }
    )
  }

  saveProgress(url: string, change: Partial<RelayProgress>): void {
    const { synced_at, uncounted } = { ...this.progress(url), ...change }
    this.db.run('UPDATE relays SET synced_at = ?, uncounted = ? WHERE id = ?', synced_at, uncounted, this.idOf(url))
  }

  addSighting(url: string, seq: number): boolean {
    return this.db.run('INSERT OR IGNORE INTO sightings VALUES (?, ?)', this.idOf(url), seq).changes > 0
  }

  hasDelivered(url: string, seq: number): boolean {
    return (
      this.db.get('SELECT 1 FROM sightings WHERE relay = ? AND seq = ?', this.#find(url) ?? null, seq) !== undefined
    )
  }

  sightingCount(url: string): number {
    return (
      this.db.get<{ count: number }>('SELECT count(*) AS count FROM sightings WHERE relay = ?', this.#find(url) ?? null)
        ?.count ?? 0
    )
  }

  #find(url: string): number | undefined {
    return this.#ids.get(url) ?? this.db.get<{ id: number }>('SELECT id FROM relays WHERE url = ?', url)?.id
  }
}
