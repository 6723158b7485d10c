import { createStore, type StoreApi } from 'zustand'
import { NO_FILTERS, type Filters } from './filters'

/** What the owner has in front of them in one list of drafts. It outlives the screen, so leaving loses nothing. */
export type DeskState = {
  openId: string | null
  /** The window opens a draft by itself only once, at the start. */
  hasStarted: boolean
  /** The open draft appeared too recently for a key press or click to have been meant for it. */
  isJustShown: boolean
  selected: ReadonlySet<string>
  filters: Filters
}
export type Desk = StoreApi<DeskState>

/** Longer than the gap within a double click or a bouncing key, and shorter than anyone takes to read a draft. */
const HOLD_MS = 450
export const NOTHING: ReadonlySet<string> = new Set()

const createDesk = (): Desk =>
  createStore<DeskState>(() => ({
    openId: null,
    hasStarted: false,
    isJustShown: false,
    selected: NOTHING,
    filters: NO_FILTERS,
  }))

export const desks = { rows: createDesk(), unverified: createDesk() }
export type ListName = keyof typeof desks

const holdTimers = new Map<Desk, ReturnType<typeof setTimeout>>()

/** The owner chose this draft, so it can be decided at once. */
export const openDraft = (desk: Desk, openId: string | null): void =>
  desk.setState({ openId, hasStarted: true, isJustShown: false })

/** The window chose what to show, so decisions wait a moment. */
export function present(desk: Desk, openId: string | null, selected = NOTHING): void {
  desk.setState({ openId, selected, hasStarted: true, isJustShown: true })
  clearTimeout(holdTimers.get(desk))
  holdTimers.set(
    desk,
    setTimeout(() => desk.setState({ isJustShown: false }), HOLD_MS),
  )
}

export function toggleSelected(desk: Desk, id: string): void {
  const selected = new Set(desk.getState().selected)
  if (!selected.delete(id)) selected.add(id)
  desk.setState({ selected })
}

export const addSelected = (desk: Desk, ids: string[]): void =>
  desk.setState(({ selected }) => ({ selected: new Set([...selected, ...ids]) }))

export const clearSelected = (desk: Desk): void => desk.setState({ selected: NOTHING })
