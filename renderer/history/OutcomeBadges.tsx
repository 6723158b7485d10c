import { OUTCOME_LABELS, type HistoryRow, type Outcome } from '../../shared/review/history/entry'
import { Badge } from '../components/Badge'
import type { Tone } from '../components/Banner'
import { OWN_CHANGE_LABELS } from './wording'

const TONES: Partial<Record<Outcome, Tone>> = { accepted: 'success', pending: 'info', 'reused-id': 'warning' }

export function OutcomeBadges({ row }: { row: HistoryRow }) {
  const { outcome, ownChange, isEdited, decidedAt, sender } = row
  const verdict = isEdited ? 'Accepted with edits' : OUTCOME_LABELS[outcome]
  return (
    <>
      <Badge tone={TONES[outcome]}>{ownChange ? OWN_CHANGE_LABELS[ownChange] : verdict}</Badge>
      {decidedAt === null && sender.trust === 'unverified' && <Badge tone="warning">Unknown sender</Badge>}
      {decidedAt === null && sender.trust === 'revoked' && <Badge tone="danger">Revoked</Badge>}
      {row.hasConflict && <Badge tone="warning">Conflict</Badge>}
    </>
  )
}
