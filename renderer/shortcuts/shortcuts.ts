import { useLayoutEffect, useRef, type RefObject } from 'react'

export type Shortcut = {
  /** A `KeyboardEvent.key`. A capital letter means Shift with that letter. */
  key: string
  /** For the `?` sheet. */
  label: string
  /** Without it the key is only listed, for one that a widget handles itself. */
  run?: () => void
  /** Whether holding the key repeats it. Only moving should. */
  repeats?: boolean
}

export type ShortcutGroup = { title: string; shortcuts: Shortcut[] }

const groups = new Set<RefObject<ShortcutGroup>>()

export const activeShortcuts = (): ShortcutGroup[] => [...groups].map((group) => group.current)

/** Registers shortcuts while the component is mounted, and lists them on the `?` sheet under `title`. */
export function useShortcuts(title: string, shortcuts: Shortcut[]): void {
  const group = useRef({ title, shortcuts })
  useLayoutEffect(() => {
    group.current = { title, shortcuts }
  })
  useLayoutEffect(() => {
    groups.add(group)
    return () => void groups.delete(group)
  }, [])
}

const FIELDS = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=menu]'
const DIALOGS = '[role=dialog], [role=alertdialog]'

/** Shift decides a letter's case here, so that Caps Lock changes no shortcut. */
function keyOf({ key, shiftKey }: KeyboardEvent): string {
  if (key.length > 1) return key
  return shiftKey ? key.toUpperCase() : key.toLowerCase()
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return
  if (event.target instanceof Element && event.target.closest(FIELDS)) return
  if (document.querySelector(DIALOGS)) return
  const key = keyOf(event)
  const shortcut = activeShortcuts()
    .flatMap((group) => group.shortcuts)
    .findLast((each) => each.key === key && each.run)
  if (!shortcut) return
  event.preventDefault()
  if (!event.repeat || shortcut.repeats) shortcut.run?.()
}

/** A held Enter presses the focused button again and again, and then whichever button takes the focus next. */
function stopHeldPress(event: KeyboardEvent): void {
  const isPress = event.key === 'Enter' || event.key === ' '
  if (!event.repeat || !isPress || !(event.target instanceof HTMLButtonElement)) return
  event.preventDefault()
  event.stopPropagation()
}

window.addEventListener('keydown', onKeyDown)
window.addEventListener('keydown', stopHeldPress, { capture: true })
