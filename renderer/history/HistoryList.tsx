import { useId, useMemo, type KeyboardEvent } from 'react'
import type { HistoryFilter, HistoryPage } from '../../shared/review/history/search'
import { Avatar } from '../components/Avatar'
import { itemAfter, stepFor } from '../components/list-movement'
import { RowLines } from '../components/panes'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { VirtualList } from '../components/VirtualList'
import { useShortcuts } from '../shortcuts/shortcuts'
import { bridge } from '../state/bridge'
import { select, useHistoryView } from './history-view'
import { OutcomeBadges } from './OutcomeBadges'
import { ownWords, summaryOf } from './wording'

/** Every row has this height, so a scroll position says which rows to fetch. */
const ROW_HEIGHT = 78
const STEP = 40
/** The stretch in view, with one on each side. */
export const LOADED_ROWS = 3 * STEP

type Props = { filter: HistoryFilter; page: HistoryPage; onOffset: (offset: number) => void }

function Cells({ row }: { row: HistoryPage['rows'][number] }) {
  return (
    <div role="gridcell" className="history-cell">
      <Avatar name={row.name} pubkey={row.sender.pubkey} />
      <RowLines
        title={<AgentText text={row.name} isOneLine />}
        titleEnd={<RelativeTime at={row.decidedAt ?? row.sentAt ?? 0} form="short" />}
        detail={<AgentText text={summaryOf(row)} isOneLine />}
      />
      <div className="history-outcome muted small">
        <OutcomeBadges row={row} />{' '}
        <span className="truncate">
          <AgentText text={row.excerpt ?? ownWords(row.reason, row.isEdited)} />
        </span>
      </div>
    </div>
  )
}

/** Holds only the rows near those in view, however long the history. */
export function HistoryList({ filter, page, onOffset }: Props) {
  const id = useId()
  const selected = useHistoryView((view) => view.selected)
  const indexes = useMemo(() => Array.from({ length: page.total }, (_, index) => index), [page.total])
  const rowAt = (index: number) => page.rows[index - page.offset]
  const loadedAt = page.rows.findIndex((row) => row.id === selected?.id)
  const isScrolledAway = selected && selected.index < page.total && !rowAt(selected.index)
  const active = loadedAt >= 0 ? page.offset + loadedAt : isScrolledAway ? selected.index : -1

  async function open(index: number | undefined): Promise<void> {
    if (index === undefined) return
    const row = rowAt(index) ?? (await bridge.searchHistory({ filter, offset: index, limit: 1 })).rows[0]
    if (row) select({ id: row.id, index })
  }
  const move = (step: number): void => void open(itemAfter(indexes, active, step))

  function onKeyDown(event: KeyboardEvent): void {
    const step = stepFor(event.key)
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    move(step)
  }

  useShortcuts('History', [
    { key: 'j', label: 'Next entry', run: () => move(1), repeats: true },
    { key: 'k', label: 'Previous entry', run: () => move(-1), repeats: true },
    { key: 'Escape', label: 'Back to the overview', run: () => select(null) },
  ])

  return (
    <VirtualList
      role="grid"
      className="history-list"
      aria-label="History"
      aria-rowcount={page.total}
      aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
      items={indexes}
      keyOf={String}
      rowHeight={ROW_HEIGHT}
      activeKey={active < 0 ? null : String(active)}
      onKeyDown={onKeyDown}
      onScroll={(event) =>
        onOffset(Math.max(0, Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / STEP) - 1) * STEP)
      }
      rowProps={(index) => ({
        id: `${id}-${index}`,
        role: 'row',
        className: index === active ? 'list-row is-active' : 'list-row',
        'aria-rowindex': index + 1,
        'aria-selected': index === active,
        onClick: () => void open(index),
      })}
    >
      {(index) => {
        const row = rowAt(index)
        return row ? (
          <Cells row={row} />
        ) : (
          <div role="gridcell" className="muted">
            Loading…
          </div>
        )
      }}
    </VirtualList>
  )
}
