import { FIELD_LABELS, type Field } from '../../shared/protocol/drafts/fields'
import type { Channel, QueueRow, RiskKind } from '../../shared/api/inbox'

export const RISK_LABELS: Record<RiskKind, string> = {
  'hidden-text': 'Hidden text',
  'wider-access': 'Wider access',
  'other-agent': 'Another agent',
  'lookalike-name': 'Lookalike name',
  'replaces-agent': 'Replaces an agent',
  'readable-prompt': 'Others can read',
  'unverified-sender': 'Unverified sender',
  'relay-vouched': 'Not attested',
}

/** The prompt comes first, as the change that matters most. */
export const fieldLabels = (fields: Field[]): string[] =>
  fields
    .toSorted((a, b) => Number(b === 'systemPrompt') - Number(a === 'systemPrompt'))
    .map((field) => FIELD_LABELS[field])

export const summaryOf = ({ action, fields }: Pick<QueueRow, 'action' | 'fields'>): string =>
  action === 'create' ? 'New agent, with prompt' : `Changes ${fieldLabels(fields).join(', ')}`

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** A bare UUID says nothing to someone who is scanning a list. */
export const isReadable = ({ id, name }: Channel): boolean => name !== null || (id !== '' && !UUID.test(id))

/** It may hold an agent's text. */
export function channelLabel({ id, name }: Channel): string {
  if (name !== null) return `#${name}`
  if (id === '') return 'no channel'
  return UUID.test(id) ? `channel ${id.slice(0, 8)}` : `in ${id.slice(0, 40)}`
}
