import { useMemo } from 'react'
import { useStore } from 'zustand'
import type { DecisionRequest, QueueRow } from '../../shared/api/inbox'
import { counted, grouped } from '../../shared/protocol/base/text'
import { VERDICTS, type Verdict } from '../../shared/protocol/drafts/fields'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { DetailHeader } from '../components/panes'
import { AgentText } from '../components/text/AgentText'
import { VirtualList } from '../components/VirtualList'
import type { Decide } from '../decisions/decide'
import { DecisionBar } from '../review/DecisionBar'
import { updateWork, useWork } from '../review/saved-work'
import { useCall } from '../state/useCall'
import { clearSelected, type Desk } from './desk'
import { DraftRow } from './DraftRow'
import { idOf } from './rows'

const SELECTION = 'selection'

const asListItem = () => ({ role: 'listitem', className: 'list-row' })
const setReason = (reason: string): void => updateWork(SELECTION, (work) => ({ ...work, reason }))

/** Takes the review's place, so that it is never unclear whether a decision is for one draft or for many. */
export function BulkPane({ desk, rows, onDecide }: { desk: Desk; rows: QueueRow[]; onDecide: Decide }) {
  const reason = useWork(SELECTION).work?.reason
  const isJustShown = useStore(desk, (state) => state.isJustShown)
  const absent = useStore(desk, (state) => state.selected.size) - rows.length
  const older = rows.reduce((sum, row) => sum + row.older.length, 0)

  // The engine answers the very request that Accept makes, so the preview and the result cannot disagree.
  const request = useMemo((): DecisionRequest => {
    const drafts = rows.map(({ id, basis, older }) => ({ id, basis, older }))
    return { verdict: 'accepted', reason: '', confirmed: false, isBulk: true, drafts }
  }, [rows])
  const preview = useCall('previewDecision', request)
  const skipped = useMemo(() => new Map(preview.value?.map(({ id, why }) => [id, why])), [preview.value])
  const skippedCount = rows.filter(({ id }) => skipped.has(id)).length
  if (reason === undefined) return null

  async function decideAll(verdict: Verdict): Promise<void> {
    if (await onDecide({ ...request, verdict, reason: reason ?? '' })) setReason('')
  }

  const facts = [
    'One decision, one reason and one undo cover them all.',
    older > 0 && `It also supersedes ${counted(older, 'older revision')}.`,
    absent > 0 && `Left out: ${counted(absent, 'draft')} that the list no longer shows.`,
  ]
  return (
    <section className="review" aria-label="Selected drafts">
      <DetailHeader title={`${counted(rows.length, 'draft')} selected`} meta={facts.filter(Boolean).join(' ')}>
        <Button size="small" variant="quiet" shortcut="Escape" onClick={() => clearSelected(desk)}>
          Clear selection
        </Button>
      </DetailHeader>
      <div className="page bulk">
        {skippedCount > 0 && (
          <Banner tone="warning" title={`Accept skips ${grouped(skippedCount)} of them.`}>
            Decline and Supersede cover them all.
          </Banner>
        )}
        <VirtualList
          className="card"
          role="list"
          aria-label="Selection"
          items={rows}
          keyOf={idOf}
          rowHeight={60}
          rowProps={asListItem}
        >
          {(row) => (
            <>
              <DraftRow row={row} isWide />
              {skipped.has(row.id) && (
                <p className="bulk-skip">
                  <AgentText text={skipped.get(row.id) ?? ''} />
                </p>
              )}
            </>
          )}
        </VirtualList>
      </div>
      <DecisionBar
        subject="the selected drafts"
        reason={reason}
        onReason={setReason}
        paused={isJustShown ? VERDICTS : preview.isStale ? ['accepted'] : []}
        unavailable={rows.length === 0 ? VERDICTS : skippedCount === rows.length ? ['accepted'] : []}
        onDecide={(verdict) => void decideAll(verdict)}
      />
    </section>
  )
}
