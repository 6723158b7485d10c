import type { NostrEvent } from '../../../shared/protocol/events/event'
import { addressOf, parseRecord, type BuzzRecord } from '../../../shared/review/agents/buzz-records'
import type { Database } from '../../../shared/node/sqlite/database'
import type { Changes } from './changes'
import { DamagedDataError } from './damage'
import type { Relays } from './relays'
import type { Vault } from './vault'

type Version = { id: string; created_at: number; sealed: Uint8Array }

/** The owner's Buzz records. They are plaintext on the relay, so here they are sealed. Replaced versions are kept. */
export class Records {
  readonly #opened = new Map<string, BuzzRecord>()

  constructor(
    readonly db: Database,
    readonly vault: Vault,
    readonly relays: Relays,
    readonly owner: string,
    readonly changes: Changes,
  ) {}

  has(id: string): boolean {
    return this.db.get('SELECT 1 FROM records WHERE id = ?', id) !== undefined
  }

  add(record: BuzzRecord): void {
    const { event } = record
    this.db.run(
      'INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?)',
      event.id,
      addressOf(record),
      event.created_at,
      this.vault.seal(event),
    )
    this.changes.records()
  }

  addHolder(id: string, url: string): void {
    const { changes } = this.db.run('INSERT OR IGNORE INTO record_holders VALUES (?, ?)', id, this.relays.idOf(url))
    if (changes > 0) this.changes.records()
  }

  /** Notes whether this relay also keeps prompts in a newer kind of event, which outranks these records. */
  setOutranked(url: string, isOutranked: boolean): void {
    const sql = 'UPDATE relays SET outranks_records = ?1 WHERE id = ?2 AND outranks_records != ?1'
    if (this.db.run(sql, Number(isOutranked), this.relays.idOf(url)).changes > 0) this.changes.records()
  }

  /** The record may not be what its agent runs, and writing it may have no effect. */
  isOutranked({ event }: BuzzRecord): boolean {
    const sql =
      'SELECT 1 FROM record_holders JOIN relays ON relays.id = relay WHERE record_holders.id = ? AND outranks_records'
    return this.db.get(sql, event.id) !== undefined
  }

  holdersOf({ event }: BuzzRecord): string[] {
    const sql = 'SELECT url FROM record_holders JOIN relays ON relays.id = relay WHERE record_holders.id = ?'
    return this.db.all<{ url: string }>(sql, event.id).map(({ url }) => url)
  }

  /** The version of each record that stood at a time; by default, now. */
  standing(at = Number.MAX_SAFE_INTEGER): BuzzRecord[] {
    const addresses = this.db.all<{ address: string }>('SELECT DISTINCT address FROM records')
    return addresses.flatMap(({ address }) => this.versionAt(address, at) ?? [])
  }

  versionAt(address: string, at: number): BuzzRecord | undefined {
    const version = this.db.get<Version>(
      'SELECT * FROM records WHERE address = ? AND created_at <= ? ORDER BY created_at DESC, id LIMIT 1',
      address,
      at,
    )
    if (!version) return undefined
    const deletion = this.db.get(
      'SELECT 1 FROM deletions WHERE author = ? AND created_at <= ? AND (target = ? OR (target = ? AND created_at >= ?))',
      ...[this.owner, at, version.id, address, version.created_at],
    )
    return deletion ? undefined : this.#open(version)
  }

  #open(version: Version): BuzzRecord {
    const record = this.#opened.get(version.id) ?? this.#parse(version)
    this.#opened.set(version.id, record)
    return record
  }

  #parse({ sealed }: Version): BuzzRecord {
    const record = parseRecord(this.vault.open<NostrEvent>(sealed))
    if (!record.ok) throw new DamagedDataError('A stored Buzz record cannot be read.')
    return record.value
  }
}
