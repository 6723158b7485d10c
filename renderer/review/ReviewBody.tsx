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

function Effects({ review: { effects, provisional, isHeld } }: { review: Review }) {
  return (
    <div className="effects muted small">
      {isHeld && <p>This edit is held on the agent’s computer. The file stays as you signed it until you accept.</p>}
      {effects.map((effect) => (
        <p key={effect}>
          <AgentText text={effect} />
        </p>
      ))}
      {provisional && <p>Your history is still being checked, so the current values may yet change.</p>}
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
