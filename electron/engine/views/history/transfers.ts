import { once } from 'node:events'
import { basename } from 'node:path'
import { fileProblem } from '../../../../shared/node/archive/file-problem'
import { archiveText } from '../../../../shared/node/archive/write'
import type { Exported, HistoryFilter, Imported } from '../../../../shared/api/history'
import { fail, ok, type Result } from '../../../../shared/protocol/base/result'
import type { EngineContext } from '../../context'
import { archivedEvents } from './export'
import { importArchive, type Report } from './import'
import type { HistoryReader } from './reader'
import { reportText } from './report'
import { writeWhole } from './write-file'

const PROGRESS_EVERY_MS = 100

function* reported<Item, Value>(items: Item[], read: (item: Item) => Value, report: Report): Generator<Value> {
  for (const [done, item] of items.entries()) {
    report({ step: 'writing', done, total: items.length })
    yield read(item)
  }
}

/** Exports and imports, one at a time. */
export class Transfers {
  #running: AbortController | undefined

  constructor(readonly context: EngineContext) {}

  cancel(): void {
    this.#running?.abort()
  }

  writeArchive(path: string): Promise<Result<Exported | null>> {
    const { store } = this.context
    return this.#run(path, 'written', async (signal, report) => {
      await this.#afterWaiting(this.context.verified(), signal, report)
      const events = archivedEvents(store)
      await writeWhole(
        path,
        archiveText(
          reported(events, (read) => read(), report),
          store.owner,
        ),
        signal,
      )
      return ok({ fileName: basename(path), count: events.length })
    })
  }

  writeReport(
    path: string,
    filter: HistoryFilter,
    currentReader: () => HistoryReader,
  ): Promise<Result<Exported | null>> {
    return this.#run(path, 'written', async (signal, report) => {
      await this.#afterWaiting(this.context.verified(), signal, report)
      const reader = currentReader()
      await this.#afterWaiting(reader.catalog.read(), signal, report)
      const cases = reader.catalog.matching(filter)
      await writeWhole(path, reportText(reported(cases, (each) => reader.entryOf(each), report)), signal)
      return ok({ fileName: basename(path), count: cases.length })
    })
  }

  restoreArchive(path: string): Promise<Result<Imported | null>> {
    return this.#run(path, 'read', (signal, report) => importArchive(path, this.context, signal, report))
  }

  async #afterWaiting(work: Promise<void>, signal: AbortSignal, report: Report): Promise<void> {
    report({ step: 'waiting', done: 0, total: 0 })
    await Promise.race([work, once(signal, 'abort')])
    signal.throwIfAborted()
  }

  async #run<Value>(
    path: string,
    verb: 'read' | 'written',
    work: (signal: AbortSignal, report: Report) => Promise<Result<Value>>,
  ): Promise<Result<Value | null>> {
    if (this.#running) return fail('Another export or import is under way. Wait for it, or cancel it.')
    const { publish } = this.context
    const signal = AbortSignal.any([this.context.signal, (this.#running = new AbortController()).signal])
    let told = { step: '', atMs: 0 }
    const report: Report = (progress) => {
      if (progress.step === told.step && progress.total > 0 && performance.now() - told.atMs < PROGRESS_EVERY_MS) return
      told = { step: progress.step, atMs: performance.now() }
      publish('historyTransfer', progress)
    }
    try {
      return await work(signal, report)
    } catch (error) {
      if (signal.aborted) return ok(null)
      if (!(error instanceof Error && 'syscall' in error)) throw error
      return fail(`${basename(path)} cannot be ${verb}: ${fileProblem(error)}.`)
    } finally {
      this.#running = undefined
      publish('historyTransfer', null)
    }
  }
}
