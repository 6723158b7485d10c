// Each simulated computer has a wall clock of its own, which can be wrong and can jump. Timers are not affected.
import { AsyncLocalStorage } from 'node:async_hooks'
import { vi } from 'vitest'

const computers = new AsyncLocalStorage()

/** Runs work, and all that follows from it, by this clock: `{ offsetMs }`. */
export const byClock = (clock, work) => computers.run(clock, work)
export const byTrueTime = (work) => computers.run(undefined, work)
export const boundToClock = (work) => AsyncLocalStorage.bind(work)

export function useFakeClocks(now) {
  vi.useFakeTimers({ now })
  const { Date: TrueDate, setTimeout: timeout, setInterval: interval } = globalThis
  const read = () => TrueDate.now() + (computers.getStore()?.offsetMs ?? 0)
  const LocalDate = new Proxy(TrueDate, {
    construct: (_, args) => new TrueDate(...(args.length > 0 ? args : [read()])),
    get: (_, name) => (name === 'now' ? read : TrueDate[name]),
  })
  const bound = (start) => (work, ms) => start(boundToClock(work), ms)
  Object.assign(globalThis, { Date: LocalDate, setTimeout: bound(timeout), setInterval: bound(interval) })
  return () => {
    Object.assign(globalThis, { Date: TrueDate, setTimeout: timeout, setInterval: interval })
    vi.useRealTimers()
  }
}
