import { useRef, useState } from 'react'

/** Shorter than it takes to look from the editor to the diff, and longer than the gap between two keys. */
const QUIET_MS = 250

/** Whether `note` has been called just now, as it is for each key while the owner types. */
export function useBurst(): { isOn: boolean; note: () => void } {
  const [isOn, setOn] = useState(false)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  function note(): void {
    setOn(true)
    clearTimeout(timer.current)
    timer.current = setTimeout(() => setOn(false), QUIET_MS)
  }
  return { isOn, note }
}
