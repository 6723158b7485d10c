import { useLayoutEffect, useState } from 'react'
import { grouped } from '../../shared/protocol/base/text'
import type { HistoryPage } from '../../shared/review/history/search'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { useCall } from '../state/useCall'
import { EntryDetail } from './EntryDetail'
import { isFiltered, NO_FILTERS, setFilters, showAgent, showDraft, toQuery, useHistoryView } from './history-view'
import './history.css'
import { HistoryFilters } from './HistoryFilters'
import { HistoryList, LOADED_ROWS } from './HistoryList'
import { Overview } from './Overview'
import { TransferButtons, TransferStatus } from './Transfers'

function NoMatch({ hasDatesReversed }: { hasDatesReversed: boolean }) {
  return (
    <EmptyState
      title="Nothing matches"
      icon="search"
      actions={<Button onClick={() => setFilters(NO_FILTERS)}>Show all</Button>}
    >
      {hasDatesReversed ? 'The first date is after the second. Swap them.' : 'Try fewer words, or widen the filters.'}
    </EmptyState>
  )
}

const countOf = ({ total, all }: HistoryPage): string =>
  `${total < all ? `${grouped(total)} of ` : ''}${grouped(all)} ${all === 1 ? 'entry' : 'entries'}`

export function HistoryScreen() {
  const { filters, selected } = useHistoryView()
  const place = usePlace()
  useLayoutEffect(() => {
    if (place.screen !== 'history') return
    if (place.agent) showAgent(place.agent)
    if (place.draftId) showDraft(place.draftId)
  }, [place])

  const filter = toQuery(filters)
  const listKey = JSON.stringify(filter)
  const [scrolled, setScrolled] = useState({ listKey, offset: 0 })
  if (scrolled.listKey !== listKey) setScrolled({ listKey, offset: 0 })
  const [asked, setAsked] = useState<{ round: number; after?: HistoryPage }>({ round: 0 })
  // Decrypting each draft as it is imported would only slow the import down.
  const isRestoring = useTopic('historyTransfer')?.step === 'restoring'
  const question = { filter, offset: scrolled.offset, limit: LOADED_ROWS, round: asked.round }
  const { value: page, error } = useCall('searchHistory', isRestoring ? null : question)
  const isPartial = page !== undefined && page.decrypted !== null
  if (isPartial && asked.after !== page) setAsked({ round: asked.round + 1, after: page })
  const isEmpty = page?.all === 0 && !filters.agent
  const scope = isFiltered(filters) ? 'what your search finds' : 'your whole history'

  return (
    <div className="history">
      <div className="pane-header history-header">
        <h1>History</h1>
        {page && isPartial && (
          <span className="muted small">
            Decrypting… <progress aria-label="Decrypting history" max={page.all} value={page.decrypted ?? 0} />
          </span>
        )}
        <span className="pane-note history-count" aria-live="polite">
          {page && !isPartial && !isEmpty && countOf(page)}
        </span>
        <TransferButtons filter={filter} scope={scope} />
      </div>
      {!isEmpty && !isRestoring && <HistoryFilters filters={filters} />}
      <TransferStatus />
      {error && (
        <div className="history-status">
          <Banner tone="danger" role="alert" title="History could not be read.">
            {error} Nothing is lost: open History again, or restart Countersign.
          </Banner>
        </div>
      )}
      {isEmpty && (
        <EmptyState title="No history yet" icon="clock">
          Every draft is kept here with your decision, and so is every change of your own. On a new computer, history
          comes back from your relays, or from an archive with Import archive.
        </EmptyState>
      )}
      {page && !isEmpty && (
        <div className="split">
          <div className="split-list">
            {page.total > 0 ? (
              <HistoryList
                key={listKey}
                filter={filter}
                page={page}
                onOffset={(offset) => offset !== scrolled.offset && setScrolled({ listKey, offset })}
              />
            ) : (
              !isPartial && <NoMatch hasDatesReversed={(filter.from ?? 0) >= (filter.until ?? Infinity)} />
            )}
          </div>
          <div className="split-detail">
            {selected ? <EntryDetail id={selected.id} /> : <Overview page={page} agent={filters.agent} />}
          </div>
        </div>
      )}
    </div>
  )
}
