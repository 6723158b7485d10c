import { backoffMs, pause } from '../../shared/protocol/base/time'
import { AgentError, explained } from './errors'

/** Rejects as soon as the signal aborts. The work itself goes on. */
export function abortable<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal?.reason)
    if (signal?.aborted) giveUp()
    signal?.addEventListener('abort', giveUp)
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', giveUp))
  })
}

/** Tries again for as long as the relay is away or busy. */
export async function throughOutages<T>(
  attempt: () => Promise<T>,
  warn: (message: string) => void,
  signal?: AbortSignal,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted()
    try {
      return await attempt()
    } catch (error) {
      const problem = explained(error)
      if (!(problem instanceof AgentError) || !problem.retryable) throw error
      warn(`${problem.message} Trying again.`)
      await pause(backoffMs(failures), signal)
    }
  }
}

type Batch<Item, Outcome> = { items: Item[]; callers: number; abandoned: AbortController; outcome: Promise<Outcome> }

/** Serves with one run all the calls that were made together, or while the run before was under way. */
export function batched<Item, Outcome>(
  run: (items: Item[], signal: AbortSignal) => Promise<Outcome>,
): (items: Item[], signal?: AbortSignal) => Promise<Outcome> {
  let next: Batch<Item, Outcome> | undefined
  let previous: Promise<unknown> = Promise.resolve()

  function open(): Batch<Item, Outcome> {
    const outcome = previous.then(async () => {
      await new Promise(setImmediate)
      if (next === batch) next = undefined
      return run(batch.items, batch.abandoned.signal)
    })
    const batch: Batch<Item, Outcome> = { items: [], callers: 0, abandoned: new AbortController(), outcome }
    previous = outcome.catch(() => undefined)
    return batch
  }

  return async (items, signal) => {
    if (!next || next.abandoned.signal.aborted) next = open()
    const batch = next
    for (const item of items) batch.items.push(item)
    batch.callers++
    try {
      return await abortable(batch.outcome, signal)
    } finally {
      if (--batch.callers === 0) batch.abandoned.abort()
    }
  }
}
