import { useSyncExternalStore } from 'react'

const MINUTE_MS = 60_000
const listeners = new Set<() => void>()
let timer: ReturnType<typeof setInterval> | undefined

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  timer ??= setInterval(() => listeners.forEach((each) => each()), MINUTE_MS)
  return () => {
    listeners.delete(listener)
    if (listeners.size > 0) return
    clearInterval(timer)
    timer = undefined
  }
}

const endOfMinute = (): number => Math.ceil(Date.now() / MINUTE_MS) * 60

/** The end of the current minute, in Unix seconds. One timer serves every time on screen. */
export const useMinute = (): number => useSyncExternalStore(subscribe, endOfMinute)
