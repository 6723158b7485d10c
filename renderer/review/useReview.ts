import { useEffect, useState } from 'react'
import type { Review, ReviewChoice } from '../../shared/ipc/inbox'
import { present, type Desk } from '../inbox/desk'
import { useCall, type Answer } from '../state/useCall'

type Seen = { id: string; choice: string; basis: string; hasMoved: boolean }

/**
 * Keeps the review current. `hasMoved` says that its current values or risks changed by no act of the owner's, and
 * decisions then wait a moment, so that a click already on its way does not sign what nobody read.
 */
export function useReview(desk: Desk, choice: ReviewChoice): Answer<Review | null> & { hasMoved: boolean } {
  const answer = useCall('review', choice)
  const [seen, setSeen] = useState<Seen | null>(null)
  const review = answer.isStale ? null : answer.value

  if (review?.state === 'pending' && !review.provisional) {
    const asked = JSON.stringify(choice)
    if (seen?.choice !== asked || seen.basis !== review.basis)
      setSeen({ id: review.id, choice: asked, basis: review.basis, hasMoved: seen?.choice === asked })
  }

  useEffect(() => {
    if (seen?.hasMoved && desk.getState().openId === seen.id) present(desk, seen.id)
  }, [desk, seen])

  return { ...answer, hasMoved: seen?.hasMoved === true && seen.id === answer.value?.id }
}
