import { useEffect, useState } from 'react'
import type { Review, ReviewChoice } from '../../shared/api/inbox'
import { present, type Desk } from '../inbox/desk'
import { useCall, type Answer } from '../state/useCall'

type Seen = { id: string; choice: string; basis: string; isProvisional: boolean; move?: 'quiet' | 'announced' }

/**
 * Keeps the review current. When its current values or risks change by no act of the owner's, decisions wait a moment,
 * so that a click already on its way does not sign what nobody read. `hasMoved` asks for a notice as well, unless the
 * review had said that its values might yet change.
 */
export function useReview(desk: Desk, choice: ReviewChoice): Answer<Review | null> & { hasMoved: boolean } {
  const answer = useCall('review', choice)
  const [seen, setSeen] = useState<Seen | null>(null)
  const review = answer.isStale ? null : answer.value

  if (review?.state === 'pending') {
    const { id, basis, provisional: isProvisional } = review
    const now = { id, choice: JSON.stringify(choice), basis, isProvisional }
    if (seen?.choice !== now.choice) setSeen(now)
    else if (seen.basis !== basis) setSeen({ ...now, move: seen.isProvisional ? 'quiet' : 'announced' })
    else if (seen.isProvisional && !isProvisional) setSeen({ ...seen, isProvisional })
  }

  const movedId = seen?.move && seen.id
  useEffect(() => {
    if (movedId && desk.getState().openId === movedId) present(desk, movedId)
  }, [desk, movedId, seen?.basis])

  return { ...answer, hasMoved: seen?.move === 'announced' && seen.id === answer.value?.id }
}
