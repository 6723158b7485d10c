import type { ChangeSummary, QueueRow } from '../../shared/api/inbox'
import { grouped } from '../../shared/protocol/base/text'
import { nameKey } from '../../shared/protocol/drafts/fields'
import { isField, labelOf } from '../../shared/protocol/drafts/request'
import { RISK_LABELS } from '../../shared/review/drafts/risk-kinds'
import { capitalised, shortLabel } from '../components/setting/names'
import { promptFirst } from '../review/wording'

function describeChange({ key, value, isDeletion }: ChangeSummary): string {
  if (isField(key)) return value === null ? labelOf(key) : `${labelOf(key)} to ${value}`
  return `${isDeletion ? 'deletes ' : ''}${shortLabel(key)}`
}

/** "Prompt · model to large-2". It holds an agent's text. */
export function summaryOf({ action, changes, name, sender, isNewAgent, isAfterComments }: QueueRow): string {
  const asker = sender.name !== null && nameKey(sender.name) !== nameKey(name) ? sender.name : null
  if (isNewAgent) return `Asked for by ${sender.name ?? 'another agent'}`
  const parts = action === 'create' ? ['name and prompt'] : promptFirst(changes).map(describeChange)
  const text = [...parts, ...(asker && action === 'update' ? [`from ${asker}`] : [])].join(' · ')
  const startsWithPath = changes.some(({ key, isDeletion }) => !isField(key) && !isDeletion)
  return `${startsWithPath ? text : capitalised(text)}${isAfterComments ? ', after your comments' : ''}`
}

export type RowBadge = { label: string; tone?: 'warning' | 'danger' }

/** The most pressing first, since a narrow row has room for few. */
export function badgesOf(row: QueueRow): RowBadge[] {
  const { sender, older } = row
  const risks = row.risks.filter((kind) => kind !== 'unverified-sender')
  const badges: (RowBadge | false)[] = [
    row.returned !== null && { label: 'Not sent', tone: 'danger' },
    sender.trust === 'revoked' && { label: 'Sender revoked', tone: 'danger' },
    sender.trust === 'unverified' && { label: 'Sender not added', tone: 'warning' },
    ...[...new Set(risks)].map((kind): RowBadge => ({ label: RISK_LABELS[kind], tone: 'warning' })),
    sender.muted && { label: 'Muted' },
    row.isNewAgent && { label: 'New agent' },
    row.isHeld && { label: 'Held' },
    older.length > 0 && { label: `${grouped(older.length + 1)} revisions` },
    older.length === 0 && row.isAfterComments && { label: 'Revised' },
    row.hasWork && { label: 'In progress' },
  ]
  return badges.filter((badge) => badge !== false)
}
