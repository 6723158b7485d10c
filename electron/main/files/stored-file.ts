import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import type * as z from 'zod/mini'
import { isRecord, parseJson } from '../../../shared/protocol/base/json'
import { fail, messageOf, ok, type Result } from '../../../shared/protocol/base/result'

export type FileProblem = { kind: 'newer-format' | 'damaged' | 'unreadable'; message: string }

/** A rename survives a power cut only once its folder is flushed. */
function flushFolder(folder: string): void {
  let descriptor: number | undefined
  try {
    fsyncSync((descriptor = openSync(folder, 'r')))
  } catch {
    // Windows and some network file systems cannot flush a folder. The file is in place all the same.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Why no file can be made in the folder, if that is so. */
export function writeProblem(folder: string): string | undefined {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    rmdirSync(mkdtempSync(join(folder, 'probe-')))
    return undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? messageOf(error)
  }
}

/** A crash or a full disk leaves the old file or the new one, never a part of either. */
export function writeAtomically(path: string, text: string): Result<null> {
  const draft = `${path}.${process.pid}.tmp`
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    try {
      writeFileSync(draft, text, { mode: 0o600, flush: true })
      renameSync(draft, path)
      flushFolder(dirname(path))
    } finally {
      rmSync(draft, { force: true })
    }
    return ok(null)
  } catch (error) {
    return fail(`${path} could not be saved (${messageOf(error)}).`)
  }
}

/** A small JSON file with a format version. */
export class StoredFile<Value extends object> {
  constructor(
    readonly path: string,
    readonly version: number,
    readonly shape: z.ZodMiniType<Value>,
  ) {}

  /** Gives null where there is no file. */
  read(): Result<Value | null, FileProblem> {
    let stored: unknown
    try {
      stored = parseJson(new TextDecoder().decode(readFileSync(this.path)))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ok(null)
      return fail({ kind: 'unreadable', message: `${this.path} could not be read (${messageOf(error)}).` })
    }
    const version = isRecord(stored) ? stored.version : undefined
    if (typeof version === 'number' && version > this.version) {
      const message = `${this.path} was written by a newer Countersign. Update Countersign to open this profile.`
      return fail({ kind: 'newer-format', message })
    }
    const checked = this.shape.safeParse(stored)
    if (version === this.version && checked.success) return ok(checked.data)
    return fail({ kind: 'damaged', message: `${this.path} is damaged.` })
  }

  write(value: Value): Result<null> {
    return writeAtomically(this.path, `${JSON.stringify({ version: this.version, ...value }, null, 2)}\n`)
  }

  /** Gives the file's new path. */
  setAside(why: string): string {
    const aside = `${this.path}.${why}-${Date.now()}`
    renameSync(this.path, aside)
    return aside
  }
}
