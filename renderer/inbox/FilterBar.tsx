import { useMemo } from 'react'
import { compareNames } from '../../shared/protocol/base/text'
import type { QueueRow } from '../../shared/api/inbox'
import { shortNpub } from '../../shared/protocol/events/keys'
import { RISK_LABELS } from '../../shared/review/drafts/risk-kinds'
import { spellOut } from '../../shared/review/text/hidden'
import { Select } from '../components/Select'
import { channelLabel } from '../review/wording'
import type { Filters } from './filters'

type Props = { rows: QueueRow[]; filters: Filters; onChange: (change: Partial<Filters>) => void }
type Option = { value: string; label: string; description?: string }

function optionsOf(
  rows: QueueRow[],
  valueOf: (row: QueueRow) => string,
  describe: (row: QueueRow) => Omit<Option, 'value'>,
) {
  const examples = new Map(rows.map((row) => [valueOf(row), row]))
  examples.delete('')
  return [...examples]
    .map(([value, row]): Option => ({ value, ...describe(row) }))
    .map((option) => ({ ...option, label: spellOut(option.label, { isOneLine: true }) }))
    .sort((a, b) => compareNames(a.label, b.label))
}

const fromLabels = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }))

const ACTIONS = fromLabels({ create: 'New agents', update: 'Settings', file: 'Files' })
const RISKS = fromLabels({ any: 'Risky', none: 'Not risky', ...RISK_LABELS })

export function FilterBar({ rows, filters, onChange }: Props) {
  const [senders, channels] = useMemo(
    () => [
      optionsOf(
        rows,
        ({ sender }) => sender.pubkey,
        ({ sender, name }) => ({ label: sender.name ?? name, description: shortNpub(sender.pubkey) }),
      ),
      optionsOf(
        rows,
        ({ channel }) => channel.id,
        ({ channel }) => ({ label: channelLabel(channel) ?? `Unnamed (${channel.id.slice(0, 8)})` }),
      ),
    ],
    [rows],
  )

  function choice(name: keyof Filters, label: string, everything: string, options: Option[]) {
    const value = filters[name]
    const isGone = value !== '' && !options.some((option) => option.value === value)
    return (
      <Select
        label={label}
        isLabelHidden
        size="small"
        autoFocus={name === 'sender'}
        options={[{ value: '', label: everything }, ...(isGone ? [{ value, label: 'None left' }] : []), ...options]}
        value={value}
        onChange={(next) => onChange({ [name]: next })}
      />
    )
  }

  return (
    <div className="queue-filters" role="group" aria-label="Filters">
      {choice('sender', 'Agent', 'All agents', senders)}
      {choice('channel', 'Channel', 'All channels', channels)}
      {choice('action', 'Kind', 'All kinds', ACTIONS)}
      {choice('risk', 'Risk', 'Risky or not', RISKS)}
    </div>
  )
}
