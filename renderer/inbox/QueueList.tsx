import { useEffect, useRef, type KeyboardEvent, type MouseEvent } from 'react'
import { useStore } from 'zustand'
import type { QueueRow } from '../../shared/api/inbox'
import { itemAfter } from '../components/list-movement'
import { ListBox } from '../components/ListBox'
import { useShortcuts } from '../shortcuts/shortcuts'
import { addSelected, clearSelected, openDraft, toggleSelected, type Desk } from './desk'
import { DraftRow } from './DraftRow'
import { idOf, idsBetween, indexOfDraft } from './rows'

export function QueueList({ label, desk, rows }: { label: string; desk: Desk; rows: QueueRow[] }) {
  const openId = useStore(desk, (state) => state.openId)
  const selected = useStore(desk, (state) => state.selected)
  const index = indexOfDraft(rows, openId)
  const active = rows[index]

  // When the open draft leaves the list, moving goes on from where it was.
  const lastIndex = useRef(0)
  useEffect(() => {
    if (index >= 0) lastIndex.current = index
  }, [index])

  function goTo(row: QueueRow, isExtending: boolean): void {
    if (isExtending) addSelected(desk, idsBetween(rows, index, rows.indexOf(row)))
    openDraft(desk, row.id)
  }

  function move(step: number, isExtending = false): void {
    const row = index >= 0 ? itemAfter(rows, index, step) : itemAfter(rows, lastIndex.current, Math.min(step, 0))
    if (row) goTo(row, isExtending)
  }

  function onActivate(row: QueueRow, event: MouseEvent | KeyboardEvent): void {
    const isOnPicker = event.target instanceof Element && event.target.closest('.draft-row-picker') !== null
    if (!event.shiftKey && !('key' in event)) {
      if (isOnPicker || event.ctrlKey || event.metaKey) toggleSelected(desk, row.id)
      else clearSelected(desk)
    }
    goTo(row, event.shiftKey)
  }

  useShortcuts('Move', [
    { key: 'j', label: 'Next draft', repeats: true, run: () => move(1) },
    { key: 'k', label: 'Previous draft', repeats: true, run: () => move(-1) },
    {
      key: 'Escape',
      label: 'Clear the selection, or close the draft',
      pace: 'instant',
      run: () => (selected.size > 0 ? clearSelected(desk) : openDraft(desk, null)),
    },
  ])
  useShortcuts('Select', [
    { key: 'x', label: 'Select this draft', pace: 'instant', run: () => active && toggleSelected(desk, active.id) },
    { key: 'J', label: 'Select downwards', repeats: true, run: () => move(1, true) },
    { key: 'K', label: 'Select upwards', repeats: true, run: () => move(-1, true) },
    { key: '*', label: 'Select all that are listed', run: () => addSelected(desk, rows.map(idOf)) },
  ])

  return (
    <ListBox
      label={label}
      items={rows}
      keyOf={idOf}
      rowHeight={60}
      activeKey={active?.id}
      selectedKeys={selected}
      onActivate={onActivate}
    >
      {(row) => <DraftRow row={row} isSelected={selected.has(row.id)} />}
    </ListBox>
  )
}
