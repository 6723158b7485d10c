import { ListFilter } from 'lucide-react'
import { useRef, useState, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import type { QueueRow } from '../../shared/api/inbox'
import { grouped } from '../../shared/protocol/base/text'
import { Button, IconButton } from '../components/Button'
import { TextField } from '../components/fields'
import { lazily } from '../components/lazily'
import { PaneHeader } from '../components/panes'
import { useShortcuts } from '../shortcuts/shortcuts'
import { isFiltering, NO_FILTERS, type Filters } from './filters'

const FilterBar = lazily(async () => (await import('./FilterBar')).FilterBar)

type Props = {
  title: string
  filters: Filters
  onChange: (change: Partial<Filters>) => void
  rows: QueueRow[]
  shownCount: number
  onLeave: () => void
}

export function QueueHeader({ title, filters, onChange, rows, shownCount, onLeave }: Props) {
  const [isSearching, setSearching] = useState(filters.search !== '')
  const [areFiltersOpen, setFiltersOpen] = useState(false)
  const search = useRef<HTMLInputElement>(null)

  function startSearch(): void {
    flushSync(() => setSearching(true))
    search.current?.focus()
  }

  function leaveSearch(event: KeyboardEvent): void {
    if (!['Escape', 'Enter', 'ArrowDown'].includes(event.key) || event.nativeEvent.isComposing) return
    event.preventDefault()
    setSearching(filters.search !== '')
    onLeave()
  }

  function showAll(): void {
    onChange(NO_FILTERS)
    setSearching(false)
    onLeave()
  }

  const toggleFilters = (): void => setFiltersOpen(!areFiltersOpen)
  useShortcuts('Find', [
    { key: '/', label: 'Search the drafts', pace: 'instant', run: startSearch },
    { key: 'F', label: 'Filter the drafts', run: toggleFilters },
    { key: 'c', label: 'Clear the search and filters', run: showAll },
  ])

  return (
    <>
      <PaneHeader title={title}>
        <IconButton
          size="small"
          icon={ListFilter}
          label="Filter"
          aria-expanded={areFiltersOpen}
          onClick={toggleFilters}
        />
        <IconButton size="small" icon="search" label="Search" onClick={startSearch} />
      </PaneHeader>
      <div className="queue-tools">
        {isSearching && (
          <TextField
            ref={search}
            type="search"
            label="Search drafts"
            isLabelHidden
            placeholder="Name, setting, file or key"
            value={filters.search}
            onChange={(text) => onChange({ search: text })}
            onKeyDown={leaveSearch}
          />
        )}
        {areFiltersOpen && <FilterBar rows={rows} filters={filters} onChange={onChange} />}
        {isFiltering(filters) && (
          <p className="queue-count">
            <span role="status">
              Showing {grouped(shownCount)} of {grouped(rows.length)}
            </span>
            <Button size="small" variant="quiet" shortcut="C" onClick={showAll}>
              Show all
            </Button>
          </p>
        )}
      </div>
    </>
  )
}
