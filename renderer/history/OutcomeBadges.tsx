import type { HistoryRow, Outcome } from '../../shared/review/history/entry'
import { Badge } from '../components/Badge'
import type { Tone } from '../components/Banner'
import { outcomeOf } from './wording'

const TONES: Partial<Record<Outcome, Tone>> = { accepted: 'success', pending: 'info', 'reused-id': 'warning' }

export function OutcomeBadges({ row }: { row: HistoryRow }) {
  const { outcome, decidedAt, sender } = row
  return (
    <>
      <Badge tone={TONES[outcome]}>{outcomeOf(row)}</Badge>
      {decidedAt === null && sender.trust === 'unverified' && <Badge tone="warning">Unknown sender</Badge>}
      {decidedAt === null && sender.trust === 'revoked' && <Badge tone="danger">Revoked</Badge>}
      {row.hasConflict && <Badge tone="warning">Conflict</Badge>}
    </>
  )
}
