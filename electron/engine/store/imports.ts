import type { Database } from '../../../shared/node/sqlite/database'

/**
 * The copy of an archive that an import works from. Once it has begun, the import no longer depends on the file, and
 * can be finished after a restart.
 */
export class Imports {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Blocks are numbered from 0. */
  addBlock(number: number, lines: Uint8Array): void {
    this.#db.run('INSERT INTO import_blocks VALUES (?, ?)', number, lines)
  }

  block(number: number): Uint8Array | undefined {
    return this.#db.get<{ lines: Uint8Array }>('SELECT lines FROM import_blocks WHERE number = ?', number)?.lines
  }

  get hasBlocks(): boolean {
    return this.#db.get('SELECT 1 FROM import_blocks') !== undefined
  }

  begin(): void {
    this.#db.run('INSERT INTO import_begun SELECT count(*) FROM import_blocks')
  }

  /** How many blocks the import has, or undefined if none has begun. */
  get begunBlocks(): number | undefined {
    return this.#db.get<{ blocks: number }>('SELECT blocks FROM import_begun')?.blocks
  }

  clear(): void {
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM import_begun')
      this.#db.run('DELETE FROM import_blocks')
    })
  }
}
