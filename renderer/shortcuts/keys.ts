import { hasModifier, shortcutFor } from './shortcuts'

function runShortcut(event: KeyboardEvent): void {
  const shortcut = event.defaultPrevented ? undefined : shortcutFor(event)
  if (!shortcut) return
  event.preventDefault()
  event.stopPropagation()
  if (!event.repeat || shortcut.repeats) shortcut.run?.()
}

/** A held Enter presses the focused button again and again, and then whichever button takes the focus next. */
function stopHeldPress(event: KeyboardEvent): void {
  const isPress = event.key === 'Enter' || event.key === ' '
  if (!event.repeat || !isPress || !(event.target instanceof HTMLButtonElement)) return
  event.preventDefault()
  event.stopPropagation()
}

// A single key goes to the focused element first. One with a modifier does not, since some fields let no key back up.
window.addEventListener('keydown', (event) => !hasModifier(event) && runShortcut(event))
window.addEventListener('keydown', (event) => hasModifier(event) && runShortcut(event), { capture: true })
window.addEventListener('keydown', stopHeldPress, { capture: true })
