import type { ReactNode } from 'react'
import type { Review } from '../../shared/api/inbox'
import { AgentText } from '../components/text/AgentText'
import { Changes } from './Changes'
import { DeclinedBefore } from './DeclinedBefore'
import { MergeOffer } from './MergeOffer'
import { Revisions } from './Revisions'
import type { UpdateWork } from './saved-work'
import { TargetPicker } from './TargetPicker'
import type { Work } from './work'

function Rationale({ why }: { why: string }) {
  return (
    <blockquote className="rationale">
      <p className="muted small" title="In its own words, which nothing has checked">
        The agent’s reason
      </p>
      <p>
        <AgentText text={why} />
      </p>
    </blockquote>
  )
}

function fileNote({ action, isHeld, changes }: Review): string | null {
  if (isHeld) return 'This is held on the agent’s computer, and takes effect only when you accept it.'
  const isFirstVersion = action === 'file' && changes.some(({ isNew }) => isNew)
  return isFirstVersion
    ? 'You have signed no version of this file. If it is watched, declining removes it and keeps a copy.'
    : null
}

function Effects({ review }: { review: Review }) {
  // For a new agent, the choice at the top already says what accepting does.
  const effects = review.creates === 'new-agent' ? [] : review.effects
  const note = fileNote(review)
  return (
    <div className="effects muted small">
      {note && <p>{note}</p>}
      {effects.map((effect) => (
        <p key={effect}>
          <AgentText text={effect} />
        </p>
      ))}
      {review.provisional && <p>Your history is still being checked, so the current values may yet change.</p>}
    </div>
  )
}

type Props = {
  review: Review
  work: Work
  update: UpdateWork
  onOpen: (id: string) => void
  editor: ReactNode
  isFrozen: boolean
}

/** From what the owner has to settle first, down to the changes themselves. */
export function ReviewBody({ onOpen, editor, isFrozen, ...parts }: Props) {
  const { review } = parts
  const isPending = review.state === 'pending'
  return (
    <>
      {isPending && <MergeOffer {...parts} />}
      {isPending && <TargetPicker {...parts} />}
      {review.why && <Rationale why={review.why} />}
      {review.declined && <DeclinedBefore declined={review.declined} changes={review.changes} />}
      {review.older.length > 0 && <Revisions review={review} onOpen={onOpen} />}
      {editor}
      <Changes {...parts} isFrozen={isFrozen} />
      {isPending && <Effects review={review} />}
    </>
  )
}
