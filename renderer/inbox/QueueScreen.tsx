import { useEffect, useMemo, useRef, type ReactNode } from 'react'
import { useStore } from 'zustand'
import type { QueueRow } from '../../shared/api/inbox'
import { EmptyState } from '../components/EmptyState'
import { ErrorBoundary } from '../components/ErrorBoundary'
import { lazily } from '../components/lazily'
import { decide, type Decide } from '../decisions/decide'
import { DecisionToasts } from '../decisions/DecisionToasts'
import { RecentDecisions } from '../decisions/RecentDecisions'
import { usePlace } from '../state/navigation'
import { useTopic } from '../state/topics'
import { desks, openDraft, present, type ListName } from './desk'
import { filterFor, type Filters } from './filters'
import { QueueHeader } from './QueueHeader'
import { QueueList } from './QueueList'
import { indexOfDraft, nextDraft } from './rows'
import './inbox.css'

const ReviewPane = lazily(async () => (await import('../review/ReviewPane')).ReviewPane, { afterPaint: true })
const BulkPane = lazily(async () => (await import('./BulkPane')).BulkPane)

const NO_ROWS: QueueRow[] = []

/** `empty` fills the wide pane when the list has no drafts at all. */
type Props = { list: ListName; title: string; empty: ReactNode }

export function QueueScreen({ list, title, empty }: Props) {
  const desk = desks[list]
  const queue = useTopic('queue')
  const phase = useTopic('sync')?.phase
  const place = usePlace()
  const { openId, selected, filters, isJustShown } = useStore(desk)
  const all = queue?.[list] ?? NO_ROWS
  const filter = useMemo(() => filterFor(filters), [filters])
  const rows = useMemo(() => filter(all), [filter, all])
  // A selected row that a filter hides is not on screen, so it is not decided.
  const picked = useMemo(
    () => (selected.size > 0 ? rows.filter((row) => selected.has(row.id)) : NO_ROWS),
    [rows, selected],
  )
  const listPane = useRef<HTMLDivElement>(null)
  const focusList = (): void => listPane.current?.querySelector<HTMLElement>('[role=listbox]')?.focus()

  useEffect(() => {
    if (place.draftId) present(desk, place.draftId)
  }, [desk, place])

  // The first draft opens by itself if it was there from the start, or came with the first sync.
  const wasEverEmpty = useRef(false)
  useEffect(() => {
    if (!queue || desk.getState().hasStarted) return
    wasEverEmpty.current ||= rows.length === 0
    const isSettled = phase === 'up-to-date' || (phase === 'problem' && rows.length > 0)
    if (isSettled || !wasEverEmpty.current) present(desk, rows[0]?.id ?? null)
  }, [desk, queue, rows, phase])

  const decideAndAdvance: Decide = async (request) => {
    const before = desk.getState()
    const decided = await decide(request, () => present(desk, before.openId, before.selected))
    if (!decided) return false
    const after = desk.getState()
    // The owner may have moved on while the decision was being saved.
    if (after.openId !== before.openId || after.selected !== before.selected) return true
    present(desk, nextDraft(rows, indexOfDraft(rows, before.openId), decided))
    // Left on the button, the focus would turn the next Space, meant to scroll, into another decision.
    focusList()
    return true
  }

  function changeFilters(change: Partial<Filters>): void {
    const next = { ...filters, ...change }
    const matching = filterFor(next)(all)
    desk.setState({ filters: next })
    // Otherwise a shortcut would decide a draft that the list no longer shows.
    if (indexOfDraft(matching, openId) < 0) present(desk, matching[0]?.id ?? null, selected)
  }

  function detail(): ReactNode {
    // The pane stays when its drafts go: were the reason field to vanish, the rest of the typing would be shortcuts.
    if (selected.size > 0) return <BulkPane desk={desk} rows={picked} onDecide={decideAndAdvance} />
    if (openId !== null)
      return (
        <ReviewPane
          id={openId}
          isJustShown={isJustShown}
          onOpen={(id) => openDraft(desk, id)}
          onMoved={(id) => id === openId && present(desk, id)}
          onDecide={decideAndAdvance}
        />
      )
    if (all.length === 0) return queue && empty
    if (rows.length === 0)
      return (
        <EmptyState icon="search" title="No draft matches">
          Change the search or the filters, or press C to show all.
        </EmptyState>
      )
    return (
      <EmptyState icon="inbox" title="No draft is open">
        Click one, or press J. Reading a draft decides nothing.
      </EmptyState>
    )
  }

  return (
    <div className="split">
      <div className="split-list queue" ref={listPane}>
        <QueueHeader
          title={title}
          filters={filters}
          onChange={changeFilters}
          rows={all}
          shownCount={rows.length}
          onLeave={focusList}
        />
        <QueueList label={title} desk={desk} rows={rows} />
        <RecentDecisions />
        <DecisionToasts />
      </div>
      <div className="split-detail">
        <ErrorBoundary resetKey={openId}>{detail()}</ErrorBoundary>
      </div>
    </div>
  )
}
