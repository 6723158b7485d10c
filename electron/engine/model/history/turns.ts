import { setImmediate } from 'node:timers/promises'

const TURN_MS = 10

/** Does the work a few milliseconds at a time, so that the engine goes on answering the window and the relays. */
export async function inTurns<Item>(
  items: Iterable<Item>,
  signal: AbortSignal,
  work: (item: Item) => void,
): Promise<void> {
  let endsAt = performance.now() + TURN_MS
  for (const item of items) {
    work(item)
    if (performance.now() < endsAt) continue
    await setImmediate()
    signal.throwIfAborted()
    endsAt = performance.now() + TURN_MS
  }
}
