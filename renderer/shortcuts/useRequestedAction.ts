import { useEffect } from 'react'
import { usePlace } from '../state/navigation'
import { findShortcut } from './shortcuts'

/** Runs the action that the palette sent the owner here for. `isReady` says that the screen has declared its shortcuts. */
export function useRequestedAction(isReady = true): void {
  const action = usePlace((place) => place.action)
  useEffect(() => {
    if (!isReady || action === undefined) return
    usePlace.setState({ action: undefined })
    findShortcut(({ label }) => label === action)?.run?.()
  }, [action, isReady])
}
