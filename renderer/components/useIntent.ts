import { useEffect, useEffectEvent } from 'react'
import { clearIntent, usePlace, type Place } from '../state/navigation'

/** Runs `start` once when the owner was sent here to do this. It waits while `start` is undefined. */
export function useIntent(intent: NonNullable<Place['intent']>, start: (() => void) | undefined): void {
  const isDue = usePlace((place) => place.intent === intent) && start !== undefined
  const run = useEffectEvent(() => start?.())
  useEffect(() => {
    if (!isDue) return
    clearIntent()
    run()
  }, [isDue])
}
