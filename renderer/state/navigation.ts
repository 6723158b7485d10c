import { create } from 'zustand'
import type { Screen } from '../../shared/api/session'

export type { Screen }

export type Place = {
  screen: Screen
  /** Asks the screen to show this draft. */
  draftId?: string
  /** Asks the screen to show the agent with this public key. */
  agent?: string
  /** What to start there. The screen takes it up with `useIntent`. */
  intent?: 'enter-prompt' | 'show-invite' | 'show-versions'
  /** The label of one of the screen's shortcuts, to run once it is open. It takes that up with `useRequestedAction`. */
  action?: string
}

export const usePlace = create<Place>(() => ({ screen: 'inbox' }))

export const navigate = (place: Place): void => usePlace.setState(place, true)

export const clearIntent = (): void => usePlace.setState({ intent: undefined })
