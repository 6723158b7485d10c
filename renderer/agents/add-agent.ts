import { create } from 'zustand'
import type { Person } from '../../shared/api/inbox'

/** The "Add agent" dialog belongs to the frame, so that it stays open when an arrival changes what is behind it. */
export const useAddAgent = create<{ isOpen: boolean; known?: Person }>(() => ({ isOpen: false }))

export const addAgent = (known?: Person): void => useAddAgent.setState({ isOpen: true, known })
export const closeAddAgent = (): void => useAddAgent.setState({ isOpen: false })
