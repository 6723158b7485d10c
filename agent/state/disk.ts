import { randomUUID } from 'node:crypto'
import { chmodSync, closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'

export const PRIVATE_FILE = 0o600

export const systemStateDir = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'countersign')

export const defaultStateDir = (): string => process.env.COUNTERSIGN_STATE_DIR || systemStateDir()

/** What `watch` keeps for one key. The format's version is in the name, so that no release misreads another's. */
export const filesFolderOf = (stateDir: string, pubkey: string): string => join(stateDir, `${pubkey}.files.v1`)

export const hasCode = (error: unknown, code: string): boolean => (error as NodeJS.ErrnoException).code === code

export const makePrivateFolder = (folder: string): void => void mkdirSync(folder, { recursive: true, mode: 0o700 })

/** Makes a new or renamed file's name survive a power cut. Windows cannot flush a folder. */
export function flushFolder(folder: string): void {
  if (process.platform === 'win32') return
  const handle = openSync(folder, 'r')
  try {
    fsyncSync(handle)
  } finally {
    closeSync(handle)
  }
}

/** A reader sees the old file or the new, never a part. A cache, which can be rebuilt, need not wait for the disk. */
export function writeAtomically(
  path: string,
  data: string | Uint8Array,
  mode = PRIVATE_FILE,
  { isCache = false } = {},
): void {
  const temporary = join(dirname(path), `.${basename(path).slice(0, 64)}.${randomUUID()}.tmp`)
  try {
    writeFileSync(temporary, data, { flag: 'wx', mode, flush: !isCache })
    // The umask may have taken bits off the mode.
    chmodSync(temporary, mode)
    renameSync(temporary, path)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
  if (!isCache) flushFolder(dirname(path))
}
