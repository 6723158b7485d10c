import { useLayoutEffect, useRef, type RefObject } from 'react'
import { useDialog } from '../state/dialogs'

/** One action. Declaring it gives it its key, its line on the shortcut sheet and its entry in the palette. */
export type Shortcut = {
  /**
   * A `KeyboardEvent.key`. A capital letter means Shift with that letter. "Mod+k" is Ctrl or ⌘ with that key, and works
   * in a field too. Without a key, the action is in the palette only.
   */
  key?: string
  label: string
  /** Without it the key is only listed, for one that a widget handles itself. */
  run?: () => void
  /** Whether holding the key repeats it. Only moving should, and moving is left out of the palette. */
  repeats?: boolean
  /** A key waits a moment, in case it starts a word. `instant` is for a harmless one, and `triage` for deciding. */
  pace?: 'instant' | 'triage'
  /** It stays on the sheet, but neither its key nor the palette runs it. */
  disabled?: boolean
}

export type ShortcutGroup = { title: string; shortcuts: Shortcut[] }

const groups = new Set<RefObject<ShortcutGroup>>()

export const activeShortcuts = (): ShortcutGroup[] => [...groups].map((group) => group.current)

/** The newest declaration wins, and is looked up at the last moment, so that it acts on what is now on screen. */
export const findShortcut = (matches: (shortcut: Shortcut) => boolean): Shortcut | undefined =>
  activeShortcuts()
    .flatMap((group) => group.shortcuts)
    .findLast((each) => each.run && !each.disabled && matches(each))

/** Whether a newer declaration has taken this shortcut's key. */
export const isOverridden = (shortcut: Shortcut): boolean =>
  Boolean(shortcut.run) && !shortcut.disabled && findShortcut(({ key }) => key === shortcut.key) !== shortcut

/** Offers actions while the component is mounted. The sheet and the palette list them under `title`. */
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

/** A shortcut's key as a `Key` draws it. */
export const hintFor = (key: string): string => key.replace(/(?<=^|\+)[A-Z]$/, 'Shift+$&')

const FIELDS = [
  'input:not([type=checkbox], [type=radio])',
  'textarea',
  '[contenteditable]',
  '[aria-haspopup=listbox]',
  '.popover',
  // react-aria repeats each key of a search field on the list of its results.
  '.options',
].join()
const DIALOGS = '[role=dialog], [role=alertdialog]'

/** Whether the focus is somewhere that takes letters: a text field, a select, a menu or a date. */
export const isInField = ({ target }: KeyboardEvent): boolean => target instanceof Element && !!target.closest(FIELDS)

export const hasModifier = (event: KeyboardEvent): boolean => event.ctrlKey || event.metaKey

/** Shift decides a letter's case here, so that Caps Lock changes no shortcut. */
function keyOf({ key, shiftKey }: KeyboardEvent): string {
  if (key.length > 1) return key
  return shiftKey ? key.toUpperCase() : key.toLowerCase()
}

/** The shortcut for this key press. A dialog turns them all off, and a field those without a modifier. */
export function shortcutFor(event: KeyboardEvent): Shortcut | undefined {
  // A dialog that was asked for may still be loading, and keys typed meanwhile are meant for it.
  const hasDialog = useDialog.getState() !== null || document.querySelector(DIALOGS) !== null
  if (event.isComposing || event.altKey || hasDialog) return undefined
  if (!hasModifier(event) && isInField(event)) return undefined
  const key = hasModifier(event) ? `Mod+${keyOf(event)}` : keyOf(event)
  return findShortcut((each) => each.key === key)
}
