import { useCallback, useRef, useState } from 'react'
import type { Review } from '../../shared/api/inbox'
import { VERDICTS, type Verdict } from '../../shared/protocol/drafts/fields'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { lazily } from '../components/lazily'
import { useDeciding, type Decide } from '../decisions/decide'
import { useShortcuts } from '../shortcuts/shortcuts'
import { DecisionBar } from './DecisionBar'
import { Notices } from './Notices'
import { ReviewBody } from './ReviewBody'
import { ReviewHeader } from './ReviewHeader'
import { updateWork, useWork, type UpdateWork } from './saved-work'
import { useBurst } from './useBurst'
import { useReview } from './useReview'
import { AS_SENT, choiceOf, hasEdits, writtenComments } from './work'
import './review.css'

const Editor = lazily(async () => (await import('./Editor')).Editor)
const RiskConfirmation = lazily(async () => (await import('./RiskConfirmation')).RiskConfirmation)

type Props = {
  id: string
  /** The draft appeared too recently for a key press or click to have been meant for it. */
  isJustShown: boolean
  onOpen: (id: string) => void
  /** What this draft would change is no longer what it was, by no act of the owner's. */
  onMoved: (id: string) => void
  onDecide: Decide
}

function unavailableFor({ state, blockers }: Review): readonly Verdict[] {
  if (state !== 'pending') return VERDICTS
  return blockers.length > 0 ? ['accepted'] : []
}

export function ReviewPane({ id, isJustShown, onOpen, onMoved, onDecide }: Props) {
  // Until the answer comes, the previous review stays on screen and cannot be decided.
  const { value: review, error, isStale, hasMoved } = useReview(id, onMoved)
  const shownId = review?.id ?? id
  const { work, problem } = useWork(shownId)
  const isSaving = useDeciding((state) => state.saving.has(shownId))
  const [asked, setAsked] = useState<Pick<Review, 'id' | 'basis'> | null>(null)
  const [editedId, setEditedId] = useState<string | null>(null)
  // A long text takes too long to compare at each key, so the diff waits for a pause, and deciding waits for the diff.
  const editing = useBurst()
  const scroller = useRef<HTMLDivElement>(null)

  // The editor takes the focus as it opens, so walking the list must never come back to an open one.
  if (editedId !== null && editedId !== id) setEditedId(null)
  const isEditing = editedId === shownId
  const canEdit = review?.state === 'pending' && review.changes.every(({ sent }) => sent !== null)
  const update = useCallback<UpdateWork>((change) => updateWork(shownId, change), [shownId])
  function toggleEditor(): void {
    if (isEditing) scroller.current?.focus({ preventScroll: true })
    setEditedId(isEditing || !canEdit ? null : shownId)
  }
  useShortcuts('Review', [
    { key: 'o', label: 'Scroll the draft with the arrow keys', pace: 'instant', run: () => scroller.current?.focus() },
    { key: 'e', label: 'Edit before accepting', disabled: !canEdit, run: toggleEditor },
    {
      label: 'Discard your edits, and include every change',
      disabled: !work || !hasEdits(work),
      run: () => update((latest) => ({ ...latest, ...AS_SENT })),
    },
  ])

  if (error !== null || review === null)
    return (
      <EmptyState icon="warning" title="This draft cannot be shown">
        {error ?? 'It is no longer on this computer.'} Pick another from the list.
      </EmptyState>
    )
  if (!review || !work) return null

  const unavailable = unavailableFor(review)
  if (asked && (asked.id !== id || unavailable.includes('accepted'))) setAsked(null)

  const comments = writtenComments(work)
  const send = (verdict: Verdict, confirmed: boolean): void => {
    if (isStale) return
    const shown = { ...choiceOf(id, work), basis: review.basis, older: review.older.map((each) => each.id) }
    setAsked(null)
    void onDecide({ verdict, reason: work.reason, comments, confirmed, drafts: [shown] })
  }
  const edit: UpdateWork = (change) => {
    editing.note()
    update(change)
  }
  const editor = isEditing && <Editor changes={review.changes} work={work} update={edit} onClose={toggleEditor} />

  return (
    <section className="review" aria-label="Draft review">
      <ReviewHeader review={review} />
      <div key={review.id} ref={scroller} className="page" tabIndex={0}>
        <Notices review={review} hasMoved={hasMoved} saveProblem={problem} onOpen={onOpen} />
        <ReviewBody {...{ review, work, update, onOpen, editor }} isFrozen={editing.isOn} />
      </div>
      <DecisionBar
        subject="this draft"
        reason={work.reason}
        onReason={(reason) => update((latest) => ({ ...latest, reason }))}
        commentCount={comments.length}
        paused={isStale || editing.isOn || isJustShown || isSaving || asked !== null ? VERDICTS : []}
        unavailable={unavailable}
        onDecide={(verdict) =>
          verdict === 'accepted' && review.risks.length > 0 ? setAsked(review) : send(verdict, false)
        }
      >
        <Button shortcut="E" aria-expanded={isEditing} aria-disabled={!canEdit} onClick={toggleEditor}>
          Edit
        </Button>
      </DecisionBar>
      {asked && (
        <RiskConfirmation
          review={review}
          hasMoved={asked.basis !== review.basis}
          onConfirm={() => send('accepted', true)}
          onClose={() => setAsked(null)}
        />
      )}
    </section>
  )
}
