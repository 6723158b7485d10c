import { create } from 'zustand'
import type { FieldValues } from '../../shared/protocol/drafts/fields'

/** What the owner has typed or picked for one draft. */
export type Work = { reason: string; edits: FieldValues; target?: string; isEditing: boolean }

const UNTOUCHED: Work = { reason: '', edits: {}, isEditing: false }

/** Kept in memory, by draft id, so that moving away, closing the draft or undoing loses none of it. */
const useWorks = create<Record<string, Work>>(() => ({}))

export const useWork = (id: string): Work => useWorks((works) => works[id] ?? UNTOUCHED)

export const updateWork = (id: string, change: Partial<Work>): void =>
  useWorks.setState((works) => ({ [id]: { ...(works[id] ?? UNTOUCHED), ...change } }))

export const hasEdits = (id: string): boolean => Object.keys(useWorks.getState()[id]?.edits ?? {}).length > 0
