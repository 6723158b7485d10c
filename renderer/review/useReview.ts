import { useEffect, useEffectEvent, useMemo, useState } from 'react'
import type { Review } from '../../shared/api/inbox'
import { useCall, type Answer } from '../state/useCall'
import { useWork } from './saved-work'
import { choiceOf, UNTOUCHED } from './work'

type Seen = { id: string; choice: string; basis: string; isProvisional: boolean; move?: 'quiet' | 'announced' }

/** Any arrival has the review fetched again. An answer that says the same keeps its identity, and draws nothing. */
function useUnlessChanged<Value>(value: Value): Value {
  const json = useMemo(() => JSON.stringify(value), [value])
  const [kept, setKept] = useState({ json, value })
  if (kept.json === json) return kept.value
  setKept({ json, value })
  return value
}

/**
 * Keeps the review of a draft, with the owner's work on it, current. `onMoved` is called when its current values or
 * risks change by no act of the owner's, so that a click already on its way does not sign what nobody read. `hasMoved`
 * asks for a notice as well, unless the review had said that its values might yet change.
 */
export function useReview(id: string, onMoved: (id: string) => void): Answer<Review | null> & { hasMoved: boolean } {
  // The previous draft stays on screen until this one's saved work is read.
  const wanted = useWork(id)
  const [readId, setReadId] = useState(id)
  if (wanted.work && readId !== id) setReadId(id)
  const { work } = useWork(readId)
  // The first review is asked for beside its saved work, not after it, and is asked for again if there is any.
  const choice = useMemo(() => choiceOf(readId, work ?? UNTOUCHED), [readId, work])

  const answer = useCall('review', choice)
  const value = useUnlessChanged(answer.value)
  const isStale = answer.isStale || readId !== id || !work
  const [seen, setSeen] = useState<Seen | null>(null)
  const review = isStale ? null : value

  if (review?.state === 'pending') {
    const { basis, provisional: isProvisional } = review
    const now = { id, choice: JSON.stringify(choice), basis, isProvisional }
    if (seen?.choice !== now.choice) setSeen(now)
    else if (seen.basis !== basis) setSeen({ ...now, move: seen.isProvisional ? 'quiet' : 'announced' })
    else if (seen.isProvisional && !isProvisional) setSeen({ ...seen, isProvisional })
  }

  const movedId = seen?.move && seen.id
  const reportMove = useEffectEvent(onMoved)
  useEffect(() => {
    if (movedId) reportMove(movedId)
  }, [movedId, seen?.basis])

  return {
    value,
    error: (wanted.work ? answer.error : wanted.problem) ?? null,
    isStale,
    hasMoved: seen?.move === 'announced' && seen.id === value?.id,
  }
}
