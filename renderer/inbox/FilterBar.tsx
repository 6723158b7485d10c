import { useMemo } from 'react'
import type { QueueRow } from '../../shared/api/inbox'
import { shortNpub } from '../../shared/protocol/events/keys'
import { spellOut } from '../../shared/review/text/hidden'
import { Select } from '../components/fields'
import type { Filters } from './filters'
import { channelLabel, RISK_LABELS } from './wording'

type Props = { rows: QueueRow[]; filters: Filters; onChange: (change: Partial<Filters>) => void }

function optionsOf(rows: QueueRow[], valueOf: (row: QueueRow) => string, labelOf: (row: QueueRow) => string) {
  const examples = new Map(rows.map((row) => [valueOf(row), row]))
  examples.delete('')
  return [...examples]
    .map(([value, row]): [string, string] => [value, spellOut(labelOf(row))])
    .sort((a, b) => a[1].localeCompare(b[1]))
}

const ACTIONS: [string, string][] = [
  ['create', 'New agents'],
  ['update', 'Changes'],
]
const RISKS: [string, string][] = [['any', 'Risky'], ['none', 'Not risky'], ...Object.entries(RISK_LABELS)]

export function FilterBar({ rows, filters, onChange }: Props) {
  const senders = useMemo(
    () =>
      optionsOf(
        rows,
        ({ sender }) => sender.pubkey,
        ({ sender, name }) => `${sender.name ?? name} (${shortNpub(sender.pubkey)})`,
      ),
    [rows],
  )
  const channels = useMemo(
    () =>
      optionsOf(
        rows,
        ({ channel }) => channel.id,
        ({ channel }) => channelLabel(channel),
      ),
    [rows],
  )

  const choice = (name: keyof Filters, label: string, everything: string, options: [string, string][]) => (
    <Select
      label={label}
      isLabelHidden
      autoFocus={name === 'sender'}
      value={filters[name]}
      onChange={(value) => onChange({ [name]: value })}
    >
      <option value="">{everything}</option>
      {filters[name] !== '' && !options.some(([value]) => value === filters[name]) && (
        <option value={filters[name]}>None left</option>
      )}
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </Select>
  )

  return (
    <div className="queue-filters" role="group" aria-label="Filters">
      {choice('sender', 'Agent', 'All agents', senders)}
      {choice('channel', 'Channel', 'All channels', channels)}
      {choice('action', 'Action', 'All actions', ACTIONS)}
      {choice('risk', 'Risk', 'Risky or not', RISKS)}
    </div>
  )
}
