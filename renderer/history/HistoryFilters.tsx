import { useMemo, useRef } from 'react'
import { QUERY_LIMIT } from '../../shared/api/history'
import { OUTCOME_LABELS, OUTCOMES } from '../../shared/review/history/entry'
import { Button } from '../components/Button'
import { Select, TextField } from '../components/fields'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useCall } from '../state/useCall'
import { isFiltered, NO_FILTERS, setFilters, type Filters } from './history-view'
import { personLabel } from './wording'

export function HistoryFilters({ filters }: { filters: Filters }) {
  const { text, agent, outcome, from, to } = filters
  const agents = useCall('historyAgents', {}).value
  const options = useMemo(
    () => agents?.map((person) => ({ key: person.pubkey, label: personLabel(person) })) ?? [],
    [agents],
  )
  const search = useRef<HTMLInputElement>(null)
  useShortcuts('Search', [
    { key: '/', label: 'Search history', run: () => search.current?.select() },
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
        placeholder="Search names, reasons and prompts"
        maxLength={QUERY_LIMIT}
        value={text}
        onChange={(typed) => setFilters({ text: typed })}
      />
      <Select label="Agent" isLabelHidden value={agent ?? ''} onChange={(key) => setFilters({ agent: key || null })}>
        <option value="">All agents</option>
        {agent && !options.some(({ key }) => key === agent) && (
          <option value={agent}>{personLabel({ pubkey: agent, name: null })}</option>
        )}
        {options.map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </Select>
      <Select
        label="Verdict"
        isLabelHidden
        value={outcome ?? ''}
        onChange={(picked) => setFilters({ outcome: (picked || null) as Filters['outcome'] })}
      >
        <option value="">All verdicts</option>
        {OUTCOMES.map((each) => (
          <option key={each} value={each}>
            {OUTCOME_LABELS[each]}
          </option>
        ))}
        <option value="conflict">In conflict</option>
      </Select>
      <TextField
        type="date"
        className="field-inline"
        label="From"
        value={from}
        onChange={(day) => setFilters({ from: day })}
      />
      <TextField
        type="date"
        className="field-inline"
        label="To"
        value={to}
        onChange={(day) => setFilters({ to: day })}
      />
      {isFiltered(filters) && (
        <Button variant="quiet" shortcut="C" onClick={() => setFilters(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </div>
  )
}
