import type { Database } from '../../../shared/node/sqlite/database'
import type { Vault } from './vault'

/** A table of a key and an encrypted value. Its keys are held in memory, and each value is from its first use on. */
export class SealedTable<Value> {
  readonly #values = new Map<string, Value | undefined>()

  /** `table` and `keyColumn` are names from the schema, never data. */
  constructor(
    readonly db: Database,
    readonly vault: Vault,
    readonly table: string,
    readonly keyColumn: string,
    readonly onChange: (key: string, isAddedOrRemoved: boolean) => void,
  ) {
    this.reload()
  }

  /** After a transaction was rolled back, memory may be ahead of the disk. */
  reload(): void {
    this.#values.clear()
    const sql = `SELECT ${this.keyColumn} AS key FROM ${this.table} ORDER BY rowid`
    for (const { key } of this.db.all<{ key: string }>(sql)) this.#values.set(key, undefined)
  }

  get keys(): string[] {
    return [...this.#values.keys()]
  }

  /** In the order in which they were added. */
  get values(): Value[] {
    const values: Value[] = []
    for (const [key, held] of this.#values) values.push(held ?? this.get(key)!)
    return values
  }

  get size(): number {
    return this.#values.size
  }

  has(key: string): boolean {
    return this.#values.has(key)
  }

  get(key: string): Value | undefined {
    const held = this.#values.get(key)
    if (held !== undefined || !this.has(key)) return held
    const row = this.db.get<{ sealed: Uint8Array }>(`SELECT sealed FROM ${this.table} WHERE ${this.keyColumn} = ?`, key)
    const value = row && this.vault.open<Value>(row.sealed)
    this.#values.set(key, value)
    return value
  }

  set(key: string, value: Value): void {
    const sql = `INSERT INTO ${this.table} VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sealed = ?2`
    this.db.run(sql, key, this.vault.seal(value))
    const isAdded = !this.has(key)
    this.#values.set(key, value)
    this.onChange(key, isAdded)
  }

  delete(key: string): void {
    if (!this.has(key)) return
    this.db.run(`DELETE FROM ${this.table} WHERE ${this.keyColumn} = ?`, key)
    this.#values.delete(key)
    this.onChange(key, true)
  }
}
