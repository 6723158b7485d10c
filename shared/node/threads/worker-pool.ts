import { availableParallelism } from 'node:os'
import { parentPort, Worker } from 'node:worker_threads'

export type JobRunner<Job, Answer> = {
  /** How many jobs to keep under way so that no thread waits for its next. */
  readonly capacity: number
  run(job: Job): Promise<Answer>
  /** Frees the threads; the next job starts new ones. */
  release(): void
}

type Thread<Answer> = { worker: Worker; waiting: { resolve(answer: Answer): void; reject(error: unknown): void }[] }

const MOST_THREADS = 8
/** A job leaves nothing behind, so a larger nursery would only be more memory to fault in. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 }

/**
 * Threads start on demand. `script` calls `serveJobs`. tinypool would do, but it finds its threads' entry point beside
 * its own file, so it cannot be bundled, and it starts 15 ms later.
 */
export class WorkerPool<Job, Answer> implements JobRunner<Job, Answer> {
  readonly size: number
  readonly capacity: number
  #threads: Thread<Answer>[] = []

  /** `spareCores` are left to a caller that is busy itself. */
  constructor(
    readonly script: string,
    readonly workerData?: unknown,
    spareCores = 0,
  ) {
    this.size = Math.max(1, Math.min(availableParallelism() - spareCores, MOST_THREADS))
    this.capacity = this.size * 3
  }

  run(job: Job): Promise<Answer> {
    const [quietest] = this.#threads.toSorted((a, b) => a.waiting.length - b.waiting.length)
    const useQuietest = quietest && (quietest.waiting.length === 0 || this.#threads.length === this.size)
    const thread = useQuietest ? quietest : this.#start()
    thread.worker.postMessage(job)
    return new Promise((resolve, reject) => thread.waiting.push({ resolve, reject }))
  }

  release(): void {
    for (const { worker } of this.#threads.splice(0)) void worker.terminate()
  }

  #start(): Thread<Answer> {
    const worker = new Worker(this.script, { workerData: this.workerData, resourceLimits })
    const thread: Thread<Answer> = { worker, waiting: [] }
    const end = (error: unknown): void => {
      this.#threads = this.#threads.filter((other) => other !== thread)
      for (const { reject } of thread.waiting.splice(0)) reject(error)
    }
    thread.worker.on('message', (answer: Answer) => thread.waiting.shift()?.resolve(answer))
    thread.worker.on('error', end).on('exit', () => end(new Error('A worker thread stopped.')))
    this.#threads.push(thread)
    return thread
  }
}

export function serveJobs<Job, Answer>(work: (job: Job) => Answer): void {
  parentPort?.on('message', (job: Job) => parentPort?.postMessage(work(job)))
}
