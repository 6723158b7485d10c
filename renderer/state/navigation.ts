import { create } from 'zustand'
import type { Screen } from '../../shared/api/session'

export type { Screen }

/** `draftId` and `agent` (a pubkey) ask the screen to show that item. */
export type Place = { screen: Screen; draftId?: string; agent?: string }

export const usePlace = create<Place>(() => ({ screen: 'inbox' }))

export const navigate = (place: Place): void => usePlace.setState(place, true)
