// Says which locations may have changed. It keeps no idea of what each file holds, and so, unlike a library that
// compares sizes and times, it cannot take an edit that follows one of our own writes for no change.
import { readdirSync, watch, type FSWatcher } from 'node:fs'
import { basename, join } from 'node:path'
import { messageOf } from '../../shared/protocol/base/result'
import { statsOf, stepsFrom } from './disk'
import { hasCode } from '../state/disk'
import type { Coverage } from './scopes'

const LOOK_FOR_ROOT_EVERY_MS = 1000

type Listeners = {
  onFile: (location: string) => void
  /** The files that were in it get no announcement of their own. */
  onFolderReplaced: (folder: string) => void
  onProblem: (message: string) => void
}

export class FolderWatches {
  readonly #watches = new Map<string, FSWatcher>()
  #rootTimer?: NodeJS.Timeout

  constructor(
    readonly coverage: Coverage,
    readonly listeners: Listeners,
  ) {}

  /** Watches every folder that needs it, and lists the covered files. */
  *scan(): Generator<string> {
    for (const root of this.coverage.roots) yield* this.#scan(root)
    this.#awaitMissingRoots()
  }

  close(): void {
    clearTimeout(this.#rootTimer)
    for (const each of this.#watches.values()) each.close()
  }

  *#scan(folder: string): Generator<string> {
    try {
      if (!statsOf(folder)?.isDirectory()) return
      // Watching comes first, so that nothing is missed between the two.
      this.#watch(folder)
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const location = join(folder, entry.name)
        if (entry.isDirectory()) yield* this.coverage.leadsToFiles(location) ? this.#scan(location) : []
        else if (this.coverage.scopeOf(location)) yield location
      }
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) this.listeners.onProblem(`${folder} cannot be read: ${messageOf(error)}`)
    }
  }

  #watch(folder: string): void {
    if (this.#watches.has(folder)) return
    try {
      const watcher = watch(folder, (type, name) => this.#heard(folder, type, name))
      watcher.on('error', () => this.#watchAfresh(folder))
      this.#watches.set(folder, watcher)
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return
      this.listeners.onProblem(`Changes in ${folder} will not be noticed without --poll: ${messageOf(error)}`)
    }
  }

  #heard(folder: string, type: string, name: string | null): void {
    // A folder that is itself removed or moved is announced under its own name.
    if (name === null || (type === 'rename' && name === basename(folder))) this.#watchAfresh(folder)
    if (name === null) return
    const location = join(folder, name)
    if (this.coverage.scopeOf(location)) this.listeners.onFile(location)
    if (type !== 'rename' || !this.coverage.leadsToFiles(location)) return
    if (this.#watches.has(location)) return this.#watchAfresh(location)
    this.#announce(location)
  }

  /** A new folder under an old name needs a new watch, even where it was given the old one's inode. */
  #watchAfresh(folder: string): void {
    for (const [each, watcher] of this.#watches) {
      if (!stepsFrom(folder, each)) continue
      watcher.close()
      this.#watches.delete(each)
    }
    this.#announce(folder)
    this.#awaitMissingRoots()
  }

  /** It may be a folder that came and went before it could be watched. */
  #announce(folder: string): void {
    for (const file of this.#scan(folder)) this.listeners.onFile(file)
    this.listeners.onFolderReplaced(folder)
  }

  /** Nothing above a project is watched, so only a timer can notice that one is back. */
  #awaitMissingRoots(): void {
    clearTimeout(this.#rootTimer)
    const missing = this.coverage.roots.filter((root) => !this.#watches.has(root))
    const lookAgain = (): void => {
      for (const root of missing) if (statsOf(root)) this.#watchAfresh(root)
      this.#awaitMissingRoots()
    }
    if (missing.length > 0) this.#rootTimer = setTimeout(lookAgain, LOOK_FOR_ROOT_EVERY_MS)
  }
}
