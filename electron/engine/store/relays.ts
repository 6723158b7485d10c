import type { Database } from '../../../shared/node/sqlite/database'
import { remembered } from '../../../shared/protocol/base/collections'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { expiryOf, type NostrEvent } from '../../../shared/protocol/events/event'
import type { Changes } from './changes'

/** A draft or resolution that a relay is known to hold. `seq` is null for one that is not stored here. */
export type Holding = { id: string; created_at: number; seq: number | null }

/** Past this, what a relay holds in vain is downloaded again rather than remembered. */
const MOST_UNKEPT_PER_RELAY = 20_000

/** How far each relay has been read, and which drafts and resolutions it holds. */
export class Relays {
  readonly #ids = new Map<string, number>()
  readonly #unkeptCounts = new Map<string, number>()

  constructor(
    readonly db: Database,
    readonly changes: Changes,
  ) {}

  reload(): void {
    this.#ids.clear()
    this.#unkeptCounts.clear()
  }

  /** False until a first sync. */
  get hasAny(): boolean {
    return this.db.get('SELECT 1 FROM relays') !== undefined
  }

  idOf(url: string): number {
    const add = (): number => this.db.run('INSERT INTO relays (url) VALUES (?)', url).lastInsertRowid
    return remembered(this.#ids, url, () => this.#find(url) ?? add())
  }

  /** When the last completed sync began, by the relay's clock. */
  syncedAt(url: string): number | null {
    return this.db.get<{ at: number | null }>('SELECT synced_at AS at FROM relays WHERE url = ?', url)?.at ?? null
  }

  setSyncedAt(url: string, at: number | null): void {
    this.db.run('UPDATE relays SET synced_at = ? WHERE id = ?', at, this.idOf(url))
  }

  /** For an event that is being stored in this transaction, which announces it. */
  addFirstSighting(url: string, seq: number): boolean {
    return this.db.run('INSERT OR IGNORE INTO sightings VALUES (?, ?)', this.idOf(url), seq).changes > 0
  }

  addSighting(url: string, seq: number): void {
    if (this.addFirstSighting(url, seq)) this.#announce(seq)
  }

  /** The relay delivered this event, and is not known to have dropped it since. */
  hasDelivered(url: string, seq: number): boolean {
    return this.db.get('SELECT 1 FROM sightings WHERE relay = ? AND seq = ?', this.#find(url), seq) !== undefined
  }

  hasDeliveredDraft(url: string, id: string): boolean {
    const sql = 'SELECT 1 FROM drafts JOIN sightings USING (seq) WHERE id = ? AND relay = ?'
    return this.db.get(sql, id, this.#find(url)) !== undefined
  }

  addUnkept(url: string, event: NostrEvent, { isLeftOut }: { isLeftOut: boolean }): void {
    const count = remembered(this.#unkeptCounts, url, () => this.#count('unkept', url))
    if (count >= MOST_UNKEPT_PER_RELAY) return
    const row = [this.idOf(url), event.id, event.created_at, isLeftOut ? event.pubkey : null, expiryOf(event)]
    if (this.db.run('INSERT OR IGNORE INTO unkept VALUES (?, ?, ?, ?, ?)', ...row).changes === 0) return
    this.#unkeptCounts.set(url, count + 1)
    if (isLeftOut) this.changes.other()
  }

  /** The senders of drafts that were left out, each with the number of those that have not expired. */
  leftOut(url: string): { sender: string; count: number }[] {
    return this.db.all(
      `SELECT stranger AS sender, count(*) FILTER (WHERE expires_at IS NULL OR expires_at > ?) AS count
       FROM unkept INDEXED BY left_out WHERE stranger IS NOT NULL AND relay = ? GROUP BY stranger`,
      ...[nowSeconds(), this.#find(url)],
    )
  }

  /** Forgets that drafts were left out: all of a sender's, or the one with this id. */
  takeBack(url: string, sender: string, id: string | null = null): void {
    const sql = 'DELETE FROM unkept WHERE stranger = ?1 AND relay = ?2 AND (?3 IS NULL OR id = ?3)'
    if (this.db.run(sql, sender, this.#find(url), id).changes === 0) return
    this.#unkeptCounts.delete(url)
    this.changes.other()
  }

  /** What the relay should answer when asked to count. */
  holdingCount(url: string): number {
    return this.#count('sightings', url) + this.#count('unkept', url)
  }

  /** Oldest first. Both bounds are included. */
  holdings(url: string, since: number, until: number): Holding[] {
    const sighted = (table: string): string =>
      `SELECT id, created_at, seq FROM sightings JOIN ${table} USING (seq) WHERE relay = ?1`
    return this.db.all(
      `SELECT * FROM (
         ${sighted('drafts')} UNION ALL ${sighted('resolutions')}
         UNION ALL SELECT id, created_at, NULL FROM unkept WHERE relay = ?1
       ) WHERE created_at BETWEEN ?2 AND ?3 ORDER BY created_at`,
      ...[this.#find(url), since, until],
    )
  }

  /** The relay no longer holds this event. The event itself stays. */
  forget(url: string, { id, seq }: Holding): void {
    if (seq === null) {
      this.db.run('DELETE FROM unkept WHERE relay = ? AND id = ?', this.idOf(url), id)
      this.#unkeptCounts.delete(url)
      this.changes.other()
    } else {
      this.db.run('DELETE FROM sightings WHERE relay = ? AND seq = ?', this.idOf(url), seq)
      this.#announce(seq)
    }
  }

  #announce(seq: number): void {
    const about = this.db.get<{ id: string; agent: string }>(
      'SELECT id, agent FROM drafts WHERE seq = ?1 UNION ALL SELECT draft_id, agent FROM resolutions WHERE seq = ?1',
      seq,
    )
    if (!about) return
    this.changes.draft(about.id)
    this.changes.appeared(about.agent)
  }

  #count(table: 'sightings' | 'unkept', url: string): number {
    const sql = `SELECT count(*) AS count FROM ${table} WHERE relay = ?`
    return this.db.get<{ count: number }>(sql, this.#find(url))?.count ?? 0
  }

  #find(url: string): number | null {
    return this.#ids.get(url) ?? this.db.get<{ id: number }>('SELECT id FROM relays WHERE url = ?', url)?.id ?? null
  }
}
