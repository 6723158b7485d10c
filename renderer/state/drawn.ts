import { bridge } from './bridge'

let isReported = false

/** Tells the main process, once, that the frame now being prepared is on the display. */
export function reportDrawn(): void {
  if (isReported) return
  isReported = true
  // An animation frame runs before the paint, and a task that it queues runs after.
  requestAnimationFrame(() => setTimeout(() => void bridge.windowDrawn({})))
}
