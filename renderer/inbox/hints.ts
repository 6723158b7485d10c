import { create } from 'zustand'
import { persist } from 'zustand/middleware'

type Hints = {
  /** A first draft has arrived, or the owner has put the guide away. */
  isGuideDone: boolean
  /** The relays of which the owner has been told that they are open to all. */
  knownOpenRelays: string[]
}

/** What the inbox says only once. Nothing in it is secret, so the page's own storage keeps it. */
export const useHints = create(
  persist((): Hints => ({ isGuideDone: false, knownOpenRelays: [] }), { name: 'inbox-hints', version: 1 }),
)

export const finishGuide = (): void => void useHints.setState({ isGuideDone: true })
