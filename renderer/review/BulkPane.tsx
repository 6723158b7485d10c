import { useStore } from 'zustand'
import { VERDICTS, type Verdict } from '../../shared/protocol/drafts/fields'
import type { QueueRow } from '../../shared/api/inbox'
import { counted, grouped } from '../../shared/protocol/base/text'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { VirtualList } from '../components/VirtualList'
import type { Decide } from '../decisions/decide'
import { clearSelected, type Desk } from '../inbox/desk'
import { DraftRow } from '../inbox/DraftRow'
import { idOf } from '../inbox/rows'
import { DecisionBar } from './DecisionBar'
import { hasEdits, updateWork, useWork } from './work'
import './review.css'

const SELECTION = 'selection'
const EDITED = 'You edited it, so accept it on its own.'

const asListItem = () => ({ role: 'listitem', className: 'list-row' })

/** Takes the review's place, so that it is never unclear whether a decision is for one draft or for many. */
export function BulkPane({ desk, rows, onDecide }: { desk: Desk; rows: QueueRow[]; onDecide: Decide }) {
  const { reason } = useWork(SELECTION)
  const isHeld = useStore(desk, (state) => state.isHeld)
  const absent = useStore(desk, (state) => state.selected.size) - rows.length
  const older = rows.reduce((sum, row) => sum + row.older.length, 0)
  const alone = rows.filter((row) => row.risks.length > 0 || hasEdits(row.id)).length

  async function decideAll(verdict: Verdict): Promise<void> {
    const isLeftOut = (row: QueueRow): boolean => verdict === 'accepted' && hasEdits(row.id)
    const drafts = rows.filter((row) => !isLeftOut(row)).map(({ id, basis, older }) => ({ id, basis, older }))
    const skipped = rows.filter(isLeftOut).map(({ id, name }) => ({ id, name, why: EDITED }))
    if (await onDecide({ verdict, reason, confirmed: false, drafts }, skipped)) updateWork(SELECTION, { reason: '' })
  }

  return (
    <section className="review" aria-label="Selected drafts">
      <div className="page bulk">
        <header className="review-header">
          <h2 className="title">{counted(rows.length, 'draft')} selected</h2>
          <Button size="small" variant="quiet" shortcut="Escape" onClick={() => clearSelected(desk)}>
            Clear selection
          </Button>
          <p>
            One decision, one reason and one undo cover them all.
            {older > 0 && ` It also supersedes ${counted(older, 'older revision')}.`}
            {absent > 0 && ` Left out: ${counted(absent, 'draft')} that the list no longer shows.`}
          </p>
        </header>
        {alone > 0 && (
          <Banner tone="warning" title={`Accept skips ${grouped(alone)} of them.`}>
            A draft that is risky, or that you edited, is accepted only on its own.
          </Banner>
        )}
        <VirtualList
          className="card"
          role="list"
          aria-label="Selection"
          items={rows}
          keyOf={idOf}
          rowHeight={62}
          rowProps={asListItem}
        >
          {(row) => <DraftRow row={row} />}
        </VirtualList>
      </div>
      <DecisionBar
        reason={reason}
        onReason={(text) => updateWork(SELECTION, { reason: text })}
        isPaused={isHeld}
        unavailable={rows.length === 0 ? VERDICTS : alone === rows.length ? ['accepted'] : []}
        onDecide={(verdict) => void decideAll(verdict)}
      />
    </section>
  )
}
