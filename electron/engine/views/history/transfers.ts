import { basename } from 'node:path'
import type { TransferProgress } from '../../../../shared/api/history'
import { fileProblem } from '../../../../shared/node/archive/file-problem'
import { fail, ok, type Result } from '../../../../shared/protocol/base/result'

export type OnProgress = (progress: TransferProgress) => void
/** `signal` aborts when the owner cancels, or the console closes. */
type Work<Value> = (signal: AbortSignal, onProgress: OnProgress) => Promise<Result<Value>>

const PROGRESS_EVERY_MS = 100

/** Runs exports and imports one at a time, with their progress. A cancelled one gives null. */
export class Transfers {
  readonly #closing: AbortSignal
  readonly #publish: (progress: TransferProgress | null) => void
  #running: AbortController | undefined

  constructor(closing: AbortSignal, publish: (progress: TransferProgress | null) => void) {
    this.#closing = closing
    this.#publish = publish
  }

  cancel(): void {
    this.#running?.abort()
  }

  /** The answer, or the failure, names the file. */
  async onFile<Value>(
    path: string,
    verb: 'read' | 'written',
    work: Work<Value>,
  ): Promise<Result<(Value & { fileName: string }) | null>> {
    const fileName = basename(path)
    try {
      const result = await this.run(work)
      return result.ok ? ok(result.value ? { ...result.value, fileName } : null) : result
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error
      return fail(`${fileName} cannot be ${verb}: ${fileProblem(error)}.`)
    }
  }

  async run<Value>(work: Work<Value>): Promise<Result<Value | null>> {
    if (this.#running) return fail('Another export or import is under way. Wait for it, or cancel it.')
    const signal = AbortSignal.any([this.#closing, (this.#running = new AbortController()).signal])
    let told = { step: '', atMs: 0 }
    try {
      return await work(signal, (progress) => {
        const isSoon = progress.step === told.step && performance.now() - told.atMs < PROGRESS_EVERY_MS
        if (isSoon && progress.total > 0) return
        told = { step: progress.step, atMs: performance.now() }
        this.#publish(progress)
      })
    } catch (error) {
      if (signal.aborted) return ok(null)
      throw error
    } finally {
      this.#running = undefined
      this.#publish(null)
    }
  }
}
