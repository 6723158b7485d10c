import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { useStore } from 'zustand'
import { fieldsOf, VERDICTS, type Verdict } from '../../shared/protocol/drafts/fields'
import type { Review } from '../../shared/api/inbox'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { lazily } from '../components/lazily'
import { AgentText } from '../components/text/AgentText'
import { useDeciding, type Decide } from '../decisions/decide'
import { openDraft, type Desk } from '../inbox/desk'
import { useShortcuts } from '../shortcuts/shortcuts'
import { Changes } from './Changes'
import { DecisionBar } from './DecisionBar'
import { Editor } from './Editor'
import { Notices } from './Notices'
import { ReviewHeader } from './ReviewHeader'
import { Revisions } from './Revisions'
import { TargetPicker } from './TargetPicker'
import { useReview } from './useReview'
import { updateWork, useWork } from './work'
import './review.css'

const RiskConfirmation = lazily(async () => (await import('./RiskConfirmation')).RiskConfirmation)

function unavailableFor({ state, blockers, target }: Review): readonly Verdict[] {
  if (state !== 'pending') return VERDICTS
  return blockers.length > 0 || !target ? ['accepted'] : []
}

function Effects({ review: { effects, provisional, state } }: { review: Review }) {
  if (state !== 'pending') return null
  return (
    <div className="effects muted">
      {effects.length > 0 && <h3>If you accept</h3>}
      {effects.map((effect) => (
        <p key={effect}>
          <AgentText text={effect} />
        </p>
      ))}
      {provisional && <p>Your history is still being checked, so the current values may yet change.</p>}
    </div>
  )
}

export function ReviewPane({ desk, id, onDecide }: { desk: Desk; id: string; onDecide: Decide }) {
  const { target, edits } = useWork(id)
  const choice = { id, ...(target !== undefined && { target }), ...(fieldsOf(edits).length > 0 && { edits }) }
  // Until the answer comes, the previous review stays on screen and cannot be decided.
  const { value: review, error, isStale, hasMoved } = useReview(desk, choice)
  const shownId = review?.id ?? id
  const work = useWork(shownId)
  const isHeld = useStore(desk, (state) => state.isHeld)
  const isSaving = useDeciding((state) => state.saving.has(shownId))
  const [asked, setAsked] = useState<Pick<Review, 'id' | 'basis'> | null>(null)
  const scroller = useRef<HTMLDivElement>(null)

  const isPending = review?.state === 'pending'
  // The editor takes the focus only when asked for, and not when moving down the list comes back to it.
  function toggleEditor(): void {
    if (!isPending) return
    flushSync(() => updateWork(shownId, { isEditing: !work.isEditing }))
    scroller.current?.querySelector<HTMLElement>('.editor .input')?.focus()
  }
  useShortcuts('Review', [
    { key: 'o', label: 'Scroll the draft with the arrow keys', run: () => scroller.current?.focus() },
    { key: 'e', label: 'Edit before accepting', run: toggleEditor },
  ])

  if (error !== null || review === null)
    return (
      <EmptyState icon="warning" title="This draft cannot be shown">
        {error ?? 'It is no longer on this computer.'} Pick another from the list.
      </EmptyState>
    )
  if (!review) return null

  const unavailable = unavailableFor(review)
  if (asked && (asked.id !== id || unavailable.includes('accepted'))) setAsked(null)

  const send = (verdict: Verdict, confirmed: boolean): void => {
    if (isStale) return
    const shown = {
      ...(verdict === 'accepted' ? choice : { id, target }),
      basis: review.basis,
      older: review.older.map((each) => each.id),
    }
    setAsked(null)
    void onDecide({ verdict, reason: work.reason, confirmed, drafts: [shown] })
  }
  const open = (other: string): void => openDraft(desk, other)

  return (
    <section className="review" aria-label="Draft review">
      <div key={review.id} ref={scroller} className="page" tabIndex={0}>
        <ReviewHeader review={review} />
        <Notices review={review} hasMoved={hasMoved} onOpen={open} />
        {isPending && review.candidates.length > 0 && (
          <TargetPicker review={review} chosen={work.target} onChoose={(key) => updateWork(shownId, { target: key })} />
        )}
        {review.older.length > 0 && <Revisions review={review} onOpen={open} />}
        {work.isEditing && (
          <Editor
            request={review.request}
            edits={work.edits}
            onChange={(next) => updateWork(shownId, { edits: next })}
          />
        )}
        <Changes review={review} />
        <Effects review={review} />
      </div>
      <DecisionBar
        reason={work.reason}
        onReason={(reason) => updateWork(shownId, { reason })}
        isPaused={isStale || isHeld || isSaving || asked !== null}
        unavailable={unavailable}
        onDecide={(verdict) =>
          verdict === 'accepted' && review.risks.length > 0 ? setAsked(review) : send(verdict, false)
        }
      >
        <Button shortcut="E" aria-expanded={work.isEditing} aria-disabled={!isPending} onClick={toggleEditor}>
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
