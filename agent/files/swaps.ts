// Changes a watched file without ever overwriting it. Another program may write at any moment: between our reading
// the file and replacing it, or long afterwards through a handle that it keeps open. So the old file is moved aside
// whole and watched for a while longer, and the new one is put in by a call that fails if the name is taken again.
import { randomUUID } from 'node:crypto'
import { chmodSync, chownSync, constants, copyFileSync, linkSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { symlinkSync, watch, writeFileSync, type FSWatcher } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../../shared/protocol/base/result'
import type { Agent } from '../core'
import { hasCode } from '../state/disk'
import { lookAt, realLocation, statsOf, type Permissions } from './disk'
import { HAS_PROCESS_FOLDER, openFiles } from './processes'
import { idOf, RecordFolder } from './records'
import type { WatchedFile } from './types'

/** What is to stand at the location. A text of null is nothing. */
export type Replacement = { text: string | null; permissions?: Permissions } | { linkTo: string }

/** What the caller read in the file, and the copy that it saved of that, if it needed one. */
export type Seen = { text: string | null; copyId?: string }

/** Written before anything moves, so that the next start can finish a swap that a kill cut short. */
type Swap = { file: WatchedFile; seen: Seen }

type Listeners = {
  /** A file that was moved aside holds other text than was seen. Gives the id of the copy that now has it. */
  onLateText: (file: WatchedFile, text: string, seen: Seen) => string | undefined
  onLateUnsendable: (file: WatchedFile, aside: string) => void
  onProblem: (message: string) => void
}

const KEEP_ASIDE_MS = 60_000
/** A program that keeps appending would make a draft of every line, so each one that it makes lengthens the wait. */
const SETTLE = { firstMs: 200, growth: 4, longestMs: 30_000 }

/** `code` is the one failure that means there was nothing to do. */
function unless(code: string, act: () => void): boolean {
  try {
    act()
    return true
  } catch (error) {
    if (!hasCode(error, code)) throw error
    return false
  }
}

function putIfFree(incoming: string, location: string): boolean {
  try {
    return unless('EEXIST', () => linkSync(incoming, location))
  } catch {
    // FAT drives and some shared folders have no hard links.
    return unless('EEXIST', () => copyFileSync(incoming, location, constants.COPYFILE_EXCL))
  }
}

function writeIncoming(incoming: string, text: string, permissions?: Permissions): void {
  writeFileSync(incoming, text, { flag: 'wx', mode: permissions ? 0o600 : 0o666, flush: true })
  if (!permissions) return
  chmodSync(incoming, permissions.mode)
  // Only root may give a file to another user.
  unless('EPERM', () => chownSync(incoming, permissions.uid, permissions.gid))
}

export class Swaps {
  readonly #records: RecordFolder<Swap>
  readonly #kept = new Map<
    string,
    { aside: string; changedAtMs: number; watcher?: FSWatcher; timer?: NodeJS.Timeout }
  >()
  #releaseTimer?: NodeJS.Timeout

  constructor(
    agent: Agent,
    readonly listeners: Listeners,
  ) {
    this.#records = new RecordFolder(realLocation(RecordFolder.of(agent, 'aside').folder))
  }

  /** False if another program put a file there first. That file is untouched, and is announced as a change. */
  replace(file: WatchedFile, seen: Seen, replacement: Replacement): boolean {
    const { location } = file
    const id = idOf(randomUUID())
    const { incoming, asides } = this.#namesFor(id, location)
    const text = 'text' in replacement ? replacement.text : null
    this.#records.write(id, { file, seen })
    try {
      mkdirSync(dirname(location), { recursive: true })
      if ('text' in replacement && text !== null) writeIncoming(incoming, text, replacement.permissions)
      const moveTo = (aside: string): boolean => unless('ENOENT', () => renameSync(location, aside))
      // The state folder keeps the project tidy, but a file cannot be moved to another disk with its open handles.
      if (!unless('EXDEV', () => moveTo(asides[0]))) moveTo(asides[1])
      if ('linkTo' in replacement) return unless('EEXIST', () => symlinkSync(replacement.linkTo, location))
      return text === null || putIfFree(incoming, location)
    } finally {
      rmSync(incoming, { force: true })
      this.#keep(id, asides)
    }
  }

  /** Finishes the swaps that an earlier process left, for the files that are now ours. */
  resume(isOurs: (file: WatchedFile) => boolean): void {
    for (const [id, { file }] of this.#records.all()) {
      if (this.#kept.has(id) || !isOurs(file)) continue
      const { incoming, asides } = this.#namesFor(id, file.location)
      this.#attempt(() => {
        // The incoming file is whole before the old one moves.
        if (statsOf(incoming) && asides.some(statsOf)) putIfFree(incoming, file.location)
        rmSync(incoming, { force: true })
        this.#keep(id, asides)
      })
    }
  }

  /** What may still be written to stays aside, and the next start looks at it again. */
  close(): void {
    this.#release(HAS_PROCESS_FOLDER ? 0 : KEEP_ASIDE_MS)
    clearTimeout(this.#releaseTimer)
    for (const id of this.#kept.keys()) this.#forget(id)
  }

  #namesFor(id: string, location: string): { incoming: string; asides: [string, string] } {
    const beside = join(dirname(location), `.countersign-${id}`)
    return { incoming: `${beside}.new`, asides: [join(this.#records.folder, `${id}.old`), `${beside}.old`] }
  }

  #keep(id: string, asides: string[]): void {
    const aside = asides.find(statsOf)
    if (!aside) return this.#records.remove(id)
    this.#kept.set(id, { aside, changedAtMs: Date.now() })
    const kept = this.#kept.get(id)!
    let settleMs = SETTLE.firstMs
    const examineSoon = (): void => {
      kept.changedAtMs = Date.now()
      kept.timer ??= setTimeout(() => {
        kept.timer = undefined
        this.#attempt(() => {
          if (this.#examine(id, aside)) settleMs = Math.min(settleMs * SETTLE.growth, SETTLE.longestMs)
        })
      }, settleMs)
    }
    this.#attempt(() => {
      if (statsOf(aside)?.isFile()) kept.watcher = watch(aside, examineSoon).on('error', examineSoon)
    })
    // Not at once: the caller has yet to record the swap.
    examineSoon()
    this.#releaseLater()
  }

  /** Gives whether it found new text. */
  #examine(id: string, aside: string): boolean {
    const swap = this.#records.read(id)
    const found = lookAt(aside)
    if (!swap || found.kind !== 'text' || found.text === swap.seen.text) return false
    const copyId = this.listeners.onLateText(swap.file, found.text, swap.seen)
    this.#records.write(id, { ...swap, seen: { text: found.text, copyId } })
    return true
  }

  #releaseLater(): void {
    this.#releaseTimer ??= setTimeout(() => {
      this.#releaseTimer = undefined
      this.#release(KEEP_ASIDE_MS)
      if (this.#kept.size > 0) this.#releaseLater()
    }, KEEP_ASIDE_MS)
  }

  /** Deletes the files that have been quiet this long and that nobody has open, once their text is saved. */
  #release(quietMs: number): void {
    const open = this.#kept.size > 0 ? openFiles() : new Set()
    for (const [id, { aside, changedAtMs }] of this.#kept) {
      if (open.has(aside) || Date.now() - changedAtMs < quietMs) continue
      this.#attempt(() => {
        this.#examine(id, aside)
        const swap = this.#records.read(id)
        if (swap && lookAt(aside).kind === 'unsendable') this.listeners.onLateUnsendable(swap.file, aside)
        rmSync(aside, { force: true })
        this.#records.remove(id)
        this.#forget(id)
      })
    }
  }

  #forget(id: string): void {
    const kept = this.#kept.get(id)
    kept?.watcher?.close()
    clearTimeout(kept?.timer)
    this.#kept.delete(id)
  }

  #attempt(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.listeners.onProblem(`A replaced file is kept, since it could not be checked: ${messageOf(error)}`)
    }
  }
}
