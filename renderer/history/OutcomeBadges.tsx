import { OUTCOME_LABELS, type HistoryRow, type Outcome } from '../../shared/review/history/entry'
import { Badge } from '../components/Badge'
import type { Tone } from '../components/Banner'

const TONES: Partial<Record<Outcome, Tone>> = { accepted: 'success', pending: 'info', 'reused-id': 'warning' }

export function OutcomeBadges({ row }: { row: HistoryRow }) {
  return (
    <>
      <Badge tone={TONES[row.outcome]}>{row.isEdited ? 'Accepted with edits' : OUTCOME_LABELS[row.outcome]}</Badge>
      {row.decidedAt === null && row.sender.trust === 'unverified' && <Badge tone="warning">Unverified</Badge>}
      {row.hasConflict && <Badge tone="warning">Conflict</Badge>}
    </>
  )
}
