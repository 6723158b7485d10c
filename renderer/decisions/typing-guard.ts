// Puts the rules of typing.ts between the keyboard and the shortcuts.
import { create } from 'zustand'
import { isInField, shortcutFor, type Shortcut } from '../shortcuts/shortcuts'
import { afterAct, afterKey, AT_REST, PAUSE_MS, WORD_GAP_MS, type KeyKind, type Typing } from './typing'

export type Retractable = {
  takeBack: () => void
  /** Called at each further key, for an act that would otherwise become final in the middle of a word. */
  postpone?: () => void
}

/** `prose`: every key is being ignored. `too-soon`: one was, in case it was part of a word. */
export type IgnoredKeys = { cause: 'prose' | 'too-soon'; hasTakenBack: boolean }

export const useIgnoredKeys = create<IgnoredKeys | null>(() => null)

let typing: Typing<Retractable> = AT_REST
let waiting: { run: () => void; timer: ReturnType<typeof setTimeout> } | undefined
let noticeTimer: ReturnType<typeof setTimeout> | undefined

/** Call it as the act begins. If the key behind it turns out to have been prose, the act is taken back. */
export function retractIfProse(act: Retractable): void {
  typing = afterAct(typing, act)
}

const MODIFIERS = new Set(['Shift', 'Control', 'Alt', 'AltGraph', 'Meta', 'CapsLock'])
const EDITING_KEYS = new Set(['Backspace', 'Delete', 'Dead', 'Process'])
const CONTROLS = 'button, input, summary, [role=tab], [role=option], [role=row]'

function kindOf(event: KeyboardEvent, shortcut: Shortcut | undefined): KeyKind {
  const { key, target } = event
  const hasCommandKey = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph')
  const isWriting = [...key].length === 1 || key === 'Enter' || EDITING_KEYS.has(key)
  if (hasCommandKey || !isWriting) return 'gesture'
  if (isInField(event)) return 'field'
  if (shortcut) return shortcut.repeats ? 'move' : (shortcut.pace ?? 'command')
  if (key === 'Enter') return 'press'
  // In a pane that has the focus in order to be scrolled, Space turns the page.
  const takesSpace = target instanceof Element && (target.closest(CONTROLS) || target.matches('.page'))
  return key === ' ' && takesSpace ? 'press' : 'text'
}

function endWait(shouldRun: boolean): void {
  const ended = waiting
  waiting = undefined
  clearTimeout(ended?.timer)
  if (shouldRun) ended?.run()
}

function announce(ignored: IgnoredKeys | null): void {
  useIgnoredKeys.setState(ignored, true)
  clearTimeout(noticeTimer)
  if (ignored) noticeTimer = setTimeout(() => announce(null), PAUSE_MS)
}

/** For a key that came before what it would act on was ready. */
export const announceTooSoon = (): void => announce({ cause: 'too-soon', hasTakenBack: false })

function swallow(event: Event): void {
  event.preventDefault()
  event.stopPropagation()
}

function onKeyDown(event: KeyboardEvent): void {
  if (MODIFIERS.has(event.key)) return
  // Tab moves on to a button that the next Space would press, so it does not end prose.
  if (event.key === 'Tab' && typing.isProse) return
  const shortcut = shortcutFor(event)
  const kind = kindOf(event, shortcut)
  if (event.repeat) {
    if (typing.isProse) swallow(event)
    return
  }

  // The event's own time, so that a busy window does not stretch a word into single keys.
  const { key } = afterKey(typing, kind, event.timeStamp)
  const wasWaiting = waiting !== undefined
  endWait(key !== 'ignore' && event.key !== 'Escape')
  // Asked again, since the key that waited may just have done something that has to be kept track of.
  const { next, takeBack } = afterKey(typing, kind, event.timeStamp)
  const wasProse = typing.isProse
  typing = next
  for (const act of takeBack.toReversed()) act.takeBack()
  for (const { act } of next.acts) act.postpone?.()

  if (key === 'ignore') {
    swallow(event)
    const hasTakenBack = takeBack.length > 0 || useIgnoredKeys.getState()?.hasTakenBack === true
    // One stray character that cost the owner nothing is not worth a notice.
    if (kind !== 'text' || wasProse || wasWaiting || hasTakenBack)
      announce({ cause: next.isProse ? 'prose' : 'too-soon', hasTakenBack })
    return
  }
  announce(null)
  if (key === 'wait' && shortcut?.run) {
    swallow(event)
    // This `run` acts on what was on screen at the press, whatever is drawn during the wait.
    waiting = { run: shortcut.run, timer: setTimeout(() => endWait(true), WORD_GAP_MS) }
  }
}

function onPointerDown(): void {
  endWait(true)
  typing = AT_REST
}

window.addEventListener('keydown', onKeyDown, { capture: true })
window.addEventListener('pointerdown', onPointerDown, { capture: true })
// Not at the press, since what is under the pointer would shift before the release.
window.addEventListener('pointerup', () => announce(null), { capture: true })
