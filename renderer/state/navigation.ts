import { create } from 'zustand'

export type Screen = 'inbox' | 'agents' | 'history' | 'commands' | 'unverified' | 'rejected' | 'settings'

/** `draftId` and `agent` (a pubkey) ask the screen to show that item. */
export type Place = { screen: Screen; draftId?: string; agent?: string }

export const usePlace = create<Place>(() => ({ screen: 'inbox' }))

export const navigate = (place: Place): void => usePlace.setState(place, true)
