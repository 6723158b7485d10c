import { useMemo, useRef } from 'react'
import { QUERY_LIMIT } from '../../shared/api/history'
import { isHex64 } from '../../shared/protocol/events/event'
import { shortNpub } from '../../shared/protocol/events/keys'
import type { Person } from '../../shared/review/agents/people'
import { OUTCOME_LABELS, OUTCOMES } from '../../shared/review/history/entry'
import { spellOut } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import type { Option } from '../components/Options'
import { Select } from '../components/Select'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useCall } from '../state/useCall'
import { isFiltered, NO_FILTERS, setFilters, type Filters } from './history-view'
import { InlineDate } from '../components/InlineDate'

const OUTCOME_OPTIONS: Option<NonNullable<Filters['outcome']> | ''>[] = [
  { value: '', label: 'All outcomes' },
  ...OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] })),
  { value: 'own-change', label: 'Your own changes' },
  { value: 'conflict', label: 'In conflict' },
]

function agentOption({ name, pubkey }: Person): Option {
  const key = isHex64(pubkey) ? shortNpub(pubkey) : spellOut(pubkey)
  return name ? { value: pubkey, label: spellOut(name), description: key } : { value: pubkey, label: key }
}

export function HistoryFilters({ filters }: { filters: Filters }) {
  const { text, agent, outcome, from, to } = filters
  const agents = useCall('historyAgents', {}).value
  const agentOptions = useMemo(() => {
    const isListed = !agent || agents?.some(({ pubkey }) => pubkey === agent)
    const people = [...(isListed ? [] : [{ pubkey: agent, name: null }]), ...(agents ?? [])]
    return [{ value: '', label: 'All agents' }, ...people.map(agentOption)]
  }, [agents, agent])
  const search = useRef<HTMLInputElement>(null)
  useShortcuts('History', [
    { key: '/', pace: 'instant', label: 'Search history', run: () => search.current?.select() },
    { key: 'c', label: 'Clear the search and filters', run: () => setFilters(NO_FILTERS) },
  ])
  return (
    <div className="history-filters" role="search">
      <TextField
        ref={search}
        type="search"
        className="history-search"
        label="Search history"
        isLabelHidden
        placeholder="Search names, reasons, prompts and files"
        maxLength={QUERY_LIMIT}
        value={text}
        onChange={(typed) => setFilters({ text: typed })}
      />
      <Select
        label="Agent"
        isLabelHidden
        className="history-select"
        options={agentOptions}
        value={agent ?? ''}
        onChange={(key) => setFilters({ agent: key || null })}
      />
      <Select
        label="Outcome"
        isLabelHidden
        className="history-select"
        options={OUTCOME_OPTIONS}
        value={outcome ?? ''}
        onChange={(picked) => setFilters({ outcome: picked || null })}
      />
      <div className="cluster">
        <InlineDate label="From" value={from} onChange={(day) => setFilters({ from: day })} />
        <InlineDate label="To" value={to} onChange={(day) => setFilters({ to: day })} />
      </div>
      {isFiltered(filters) && (
        <Button variant="quiet" shortcut="C" onClick={() => setFilters(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </div>
  )
}
