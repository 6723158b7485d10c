import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { isDamage, type Database } from '../../../shared/node/sqlite/database'

/** Damage inside a value, which SQLite itself does not notice. */
export class DamagedDataError extends Error {
  override name = 'DamagedDataError'
}

export const isDamaged = (error: unknown): boolean => error instanceof DamagedDataError || isDamage(error)

const markerOf = (path: string): string => `${path}.created`

/** Leaves an empty file beside the database, by which a later launch can tell a lost database from a new one. */
export function markCreated(path: string): void {
  if (!existsSync(markerOf(path))) writeFileSync(markerOf(path), '', { mode: 0o600 })
}

/** Call it before opening: SQLite takes an empty or missing file for a new database, and discards the log beside it. */
export function checkNotLost(path: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size
  if (size === 0) throw new DamagedDataError('The database was cut to nothing.')
  if (size === undefined && (existsSync(markerOf(path)) || existsSync(`${path}-wal`)))
    throw new DamagedDataError('The database has vanished.')
}

/** Nothing is deleted: the file may hold history that no relay has any more. Gives its new path, unless it had vanished. */
export function setAside(path: string): string | undefined {
  const aside = `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  rmSync(markerOf(path), { force: true })
  return existsSync(aside) ? aside : undefined
}

/**
 * Copies the rows that still read and decrypt, from tables that no relay can give back. Says whether the first of the
 * tables came over whole.
 */
export function salvage(
  aside: string | undefined,
  fresh: Database,
  check: (sealed: Uint8Array) => unknown,
  tables: readonly string[],
): boolean {
  if (!aside) return false
  const [isFirstWhole = false] = tables.map((table) => {
    let damaged: DatabaseSync | undefined
    let isWhole = true
    try {
      damaged = new DatabaseSync(aside, { readOnly: true })
      for (const row of damaged.prepare(`SELECT * FROM ${table}`).iterate()) {
        const names = Object.keys(row)
        try {
          if (row.sealed) check(row.sealed as Uint8Array)
          fresh.run(`INSERT INTO ${table} (${names}) VALUES (${names.map(() => '?')})`, ...Object.values(row))
        } catch {
          isWhole = false
        }
      }
      return isWhole
    } catch {
      return false
    } finally {
      damaged?.close()
    }
  })
  return isFirstWhole
}
