import { existsSync, renameSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { isDamage, type Database } from '../../../shared/node/sqlite/database'

/** Damage inside a value, which SQLite itself does not notice. */
export class DamagedDataError extends Error {
  override name = 'DamagedDataError'
}

export const isDamaged = (error: unknown): boolean => error instanceof DamagedDataError || isDamage(error)

/** Nothing is deleted: the file may hold history that no relay has any more. Gives its new path. */
export function setAside(path: string): string {
  const aside = `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  return aside
}

/** What no relay can give back. */
const IRREPLACEABLE = ['decisions', 'senders', 'chat_conversations', 'chat_settings'] as const

/** Copies the rows that still read and decrypt. Says whether every decision was among them. */
export function salvage(aside: string, fresh: Database, check: (sealed: Uint8Array) => unknown): boolean {
  const whole = IRREPLACEABLE.filter((table) => {
    let damaged: DatabaseSync | undefined
    try {
      damaged = new DatabaseSync(aside, { readOnly: true })
      for (const row of damaged.prepare(`SELECT * FROM ${table}`).iterate()) {
        check(row.sealed as Uint8Array)
        fresh.run(`INSERT INTO ${table} VALUES (?, ?)`, ...Object.values(row))
      }
      return true
    } catch {
      return false
    } finally {
      damaged?.close()
    }
  })
  return whole.includes('decisions')
}
