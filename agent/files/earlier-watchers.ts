// Two watchers on one file would each send the same edit, or undo each other for ever. So every watcher takes a
// number, and leaves a file to the earliest running watcher that covers it.
import { linkSync } from 'node:fs'
import { join } from 'node:path'
import { hasCode } from '../state/disk'
import { markOf } from './processes'
import { RecordFolder } from './records'
import { Coverage, type Scope } from './scopes'

type Entry = { pid: number; mark?: string; agent: string; scopes: readonly Scope[] }
export type EarlierWatcher = Entry & { id: string; coverage: Coverage }

const CHECK_EVERY_MS = 500

export class EarlierWatchers {
  readonly #entries: RecordFolder<Entry>
  readonly #id: string
  #earlier: EarlierWatcher[] = []
  #timer?: NodeJS.Timeout

  /** `onOneStopped` is called when files that were left to another watcher may have become ours. */
  constructor(
    agent: string,
    { scopes, stateDir }: Coverage,
    readonly onOneStopped: () => void,
  ) {
    this.#entries = new RecordFolder(join(stateDir, 'watchers.v1'))
    this.#id = this.#takeNumber({ pid: process.pid, mark: markOf(process.pid), agent, scopes })
    for (const [id, entry] of this.#entries.all()) {
      if (!(Number(id) < Number(this.#id))) continue
      if (this.#isRunning(id, entry))
        this.#earlier.push({ ...entry, id, coverage: new Coverage(entry.scopes, stateDir) })
      else this.#entries.remove(id)
    }
  }

  /** The watcher that this file is left to, if any. */
  inChargeOf(location: string): EarlierWatcher | undefined {
    const watcher = this.#earlier.find(({ coverage }) => coverage.scopeOf(location))
    // Only a watcher that shares files with another has to keep looking at it.
    if (watcher) this.#timer ??= setInterval(() => this.#forgetStopped(), CHECK_EVERY_MS)
    return watcher
  }

  leave(): void {
    clearInterval(this.#timer)
    this.#entries.remove(this.#id)
  }

  #isRunning(id: string, { pid, mark }: Entry): boolean {
    return markOf(pid) === mark && this.#entries.read(id)?.pid === pid
  }

  #forgetStopped(): void {
    const running = this.#earlier.filter((watcher) => this.#isRunning(watcher.id, watcher))
    if (running.length === this.#earlier.length) return
    this.#earlier = running
    clearInterval(this.#timer)
    this.#timer = undefined
    this.onOneStopped()
  }

  /** A link fails if its name is taken, so two watchers that start together get different numbers. */
  #takeNumber(entry: Entry): string {
    const unnumbered = `starting${process.pid}`
    this.#entries.write(unnumbered, entry)
    for (let number = Math.max(0, ...this.#entries.all().map(([id]) => Number(id) || 0)) + 1; ; number++) {
      try {
        linkSync(this.#entries.locationOf(unnumbered), this.#entries.locationOf(String(number)))
        this.#entries.remove(unnumbered)
        return String(number)
      } catch (error) {
        if (!hasCode(error, 'EEXIST')) throw error
      }
    }
  }
}
