import type { Agent, SkippedFile } from '../core'
import type { Found } from './disk'
import { idOf, RecordFolder } from './records'
import type { WatchedFile } from './types'

type SkippedRecord = SkippedFile & { location: string; isSigned: boolean }

/** The files that cannot be sent. The list is on disk, since all of an agent's watchers share one report. */
export class SkippedFiles {
  readonly #records: RecordFolder<SkippedRecord>
  /** Undefined for a record from an earlier run, whose file has yet to be looked at. */
  readonly #sizes: Map<string, number | undefined>
  #reportTimer?: NodeJS.Timeout

  constructor(
    readonly agent: Agent,
    readonly onSkipped: (file: SkippedFile) => void,
  ) {
    this.#records = RecordFolder.of(agent, 'skipped')
    this.#sizes = new Map(this.#records.all().map(([, { location }]) => [location, undefined]))
  }

  get locations(): Iterable<string> {
    return this.#sizes.keys()
  }

  note({ path, location }: WatchedFile, found: Found, isSigned: boolean): void {
    if (found.kind === 'unsendable') {
      const [before, file] = [this.#sizes.get(location), { path, size: found.size, reason: found.reason }]
      if (before === file.size) return
      this.#records.write(idOf(location), { ...file, location, isSigned })
      this.#sizes.set(location, file.size)
      if (before === undefined) this.onSkipped(file)
    } else if (this.#sizes.delete(location)) this.#records.remove(idOf(location))
    else return
    this.#reportTimer ??= setTimeout(() => this.report())
  }

  /** Does nothing unless the list has changed. */
  report(): void {
    if (!this.#reportTimer) return
    clearTimeout(this.#reportTimer)
    this.#reportTimer = undefined
    // The report has room for few, and a signed file that is no longer kept as signed matters most.
    const records = this.#records.all().map(([, record]) => record)
    this.agent.setSkippedFiles(records.sort((a, b) => Number(b.isSigned) - Number(a.isSigned)))
  }
}
