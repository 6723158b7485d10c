import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { remembered } from '../../protocol/base/collections'

/** Thrown before anything is written, so that the release that made the file can still open it. */
export class NewerFormatError extends Error {
  override name = 'NewerFormatError'

  constructor(found: number, known: number) {
    super(
      `This data is in format ${found}, from a newer Countersign; this one reads up to ${known}. Upgrade to open it.`,
    )
  }
}

const resultCode = (error: unknown): number | undefined =>
  error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : undefined

/** SQLITE_CORRUPT or SQLITE_NOTADB. */
export const isDamage = (error: unknown): boolean => [11, 26].includes(resultCode(error) ?? 0)
/** SQLITE_READONLY, SQLITE_IOERR, SQLITE_FULL or SQLITE_CANTOPEN. */
export const isWriteFailure = (error: unknown): boolean => [8, 10, 13, 14].includes(resultCode(error) ?? 0)
/** How long to wait after such a failure before writing again. */
export const RETRY_WRITE_MS = 5000

/** A SQLite file in WAL mode whose commits are on disk when they return. Statements are prepared once. */
export class Database {
  readonly sqlite: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  /** Migration N takes format N - 1 to format N. A released migration is never edited: add the next one. */
  constructor(path: string, migrations: readonly string[], pageBytes = 4096) {
    this.sqlite = new DatabaseSync(path, { timeout: 5000 })
    try {
      const format = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
      if (format > migrations.length) throw new NewerFormatError(format, migrations.length)
      this.sqlite.exec(`PRAGMA page_size = ${pageBytes}`)
      this.sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON')
      for (const [index, migration] of migrations.entries())
        if (index >= format)
          this.transaction(() => this.sqlite.exec(`${migration}; PRAGMA user_version = ${index + 1}`))
    } catch (error) {
      this.sqlite.close()
      throw error
    }
  }

  statement(sql: string): StatementSync {
    return remembered(this.#statements, sql, () => this.sqlite.prepare(sql))
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.statement(sql).all(...values) as Row[]
  }

  run(sql: string, ...values: SQLInputValue[]): { changes: number; lastInsertRowid: number } {
    return this.statement(sql).run(...values) as { changes: number; lastInsertRowid: number }
  }

  /** All or nothing. Inside another transaction, the work is simply part of that one. */
  transaction<T>(work: () => T): T {
    if (this.sqlite.isTransaction) return work()
    this.sqlite.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.sqlite.exec('COMMIT')
      return result
    } catch (error) {
      // SQLite rolls back by itself on a full disk.
      if (this.sqlite.isTransaction) this.sqlite.exec('ROLLBACK')
      throw error
    }
  }

  close(): void {
    if (this.sqlite.isOpen) this.sqlite.close()
  }
}
