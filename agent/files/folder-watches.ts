// Says which locations may have changed. It keeps no idea of what each file holds, and so, unlike a library that
// compares sizes and times, it cannot take an edit that follows one of our own writes for no change.
import { lstatSync, readdirSync, watch, type FSWatcher } from 'node:fs'
import { basename, join } from 'node:path'
import { messageOf } from '../../shared/protocol/base/result'
import { statsOf, stepsFrom } from './disk'
import { hasCode } from '../state/disk'
import type { Coverage } from './scopes'

const LOOK_AT_ROOTS_EVERY_MS = 2000

/** It differs for a new folder under an old name, and is undefined for one that is gone or out of reach. */
function identityOf(folder: string): string | undefined {
  try {
    const { dev, ino } = lstatSync(folder)
    return `${dev} ${ino}`
  } catch {
    return undefined
  }
}

type Listeners = {
  onFile: (location: string) => void
  /** The files that were in it get no announcement of their own. */
  onFolderReplaced: (folder: string) => void
  onProblem: (message: string) => void
}

export class FolderWatches {
  readonly #watches = new Map<string, FSWatcher>()
  readonly #rootIdentities: Map<string, string | undefined>
  readonly #rootTimer = setInterval(() => this.#lookAtRoots(), LOOK_AT_ROOTS_EVERY_MS)

  constructor(
    readonly coverage: Coverage,
    readonly listeners: Listeners,
  ) {
    this.#rootIdentities = new Map(coverage.roots.map((root) => [root, identityOf(root)]))
  }

  /** Watches every folder that needs it, and lists the covered files. */
  *scan(): Generator<string> {
    for (const root of this.coverage.roots) yield* this.#scan(root)
  }

  close(): void {
    clearInterval(this.#rootTimer)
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
  }

  /** It may be a folder that came and went before it could be watched. */
  #announce(folder: string): void {
    for (const file of this.#scan(folder)) this.listeners.onFile(file)
    this.listeners.onFolderReplaced(folder)
  }

  /** Nothing above a project is watched, and its removal is not announced while it is a program's working folder. */
  #lookAtRoots(): void {
    for (const [root, before] of this.#rootIdentities) {
      const now = identityOf(root)
      this.#rootIdentities.set(root, now)
      if (now !== before || (now && !this.#watches.has(root))) this.#watchAfresh(root)
    }
  }
}
