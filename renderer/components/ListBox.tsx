import { useId, type KeyboardEvent, type MouseEvent } from 'react'
import { itemAfter, stepFor } from './list-movement'
import { VirtualList, type VirtualListProps } from './VirtualList'

type Props<Item> = Omit<VirtualListProps<Item>, 'rowProps' | 'onKeyDown'> & {
  label: string
  /** Called for a click and for the arrow, page, Home and End keys. */
  onActivate: (item: Item, event: MouseEvent | KeyboardEvent) => void
  /** For a list in which several items can be picked. While it is empty, the active item is the selected one. */
  selectedKeys?: ReadonlySet<string>
}

/** The list of a `.split` screen. The focus stays on the list itself, so rows can come and go without moving it. */
export function ListBox<Item>({ label, onActivate, selectedKeys, ...list }: Props<Item>) {
  const { items, keyOf, activeKey } = list
  const id = useId()
  const activeIndex = items.findIndex((item) => keyOf(item) === activeKey)

  function onKeyDown(event: KeyboardEvent): void {
    const step = stepFor(event.key)
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const item = itemAfter(items, activeIndex, step)
    if (item !== undefined) onActivate(item, event)
  }

  return (
    <VirtualList
      role="listbox"
      aria-label={label}
      aria-multiselectable={selectedKeys && true}
      aria-activedescendant={activeIndex < 0 ? undefined : `${id}-${activeKey}`}
      onKeyDown={onKeyDown}
      rowProps={(item, index) => ({
        id: `${id}-${keyOf(item)}`,
        role: 'option',
        className: index === activeIndex ? 'list-row is-active' : 'list-row',
        'aria-selected': selectedKeys?.size ? selectedKeys.has(keyOf(item)) : index === activeIndex,
        'aria-posinset': index + 1,
        'aria-setsize': items.length,
        // Rows can shift between a press and its release, so the press counts. A click with no press is a screen reader's.
        onMouseDown: (event) => event.button === 0 && onActivate(item, event),
        onClick: (event) => event.detail === 0 && onActivate(item, event),
      })}
      {...list}
    />
  )
}
