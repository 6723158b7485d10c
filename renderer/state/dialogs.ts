import { create } from 'zustand'
import type { Person } from '../../shared/api/inbox'

/** The frame draws these, so any screen can open one, and it stays open when what is behind it changes. */
export type FrameDialog = { name: 'add-agent'; known?: Person } | { name: 'palette' } | { name: 'shortcuts' }

export const useDialog = create<FrameDialog | null>(() => null)

export const openDialog = (dialog: FrameDialog): void => useDialog.setState(dialog, true)
export const closeDialog = (): void => useDialog.setState(null, true)
