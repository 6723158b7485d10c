import { useEffect, useId, useState, type ComponentProps, type KeyboardEvent } from 'react'

export type Highlight<Item> = {
  listId: string
  active: Item | undefined
  /** The arrow keys chose the active item. */
  wasMoved: boolean
  /** For the text field, which keeps the focus. */
  fieldProps: Pick<ComponentProps<'input'>, 'aria-autocomplete' | 'aria-controls' | 'aria-activedescendant'>
  optionProps(item: Item, pick: (item: Item) => void): ComponentProps<'div'>
  /** Says whether it used the key. */
  move(event: KeyboardEvent): boolean
}

/** The highlighted option of a list under a text field. It follows its key, so a list that refreshes cannot swap it. */
export function useHighlight<Item extends { key: string }>(
  items: Item[],
  query: string,
  initial?: Item,
): Highlight<Item> {
  const listId = useId()
  const [moved, setMoved] = useState<{ key: string; query: string } | null>(null)
  if (moved && (moved.query !== query || items.length === 0)) setMoved(null)
  const chosen = items.find(({ key }) => key === moved?.key)
  const active = chosen ?? initial
  const activeId = active && `${listId}-${active.key}`
  useEffect(
    () => void (activeId && document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' })),
    [activeId],
  )

  return {
    listId,
    active,
    wasMoved: chosen !== undefined,
    fieldProps: {
      'aria-autocomplete': 'list',
      'aria-controls': items.length > 0 ? listId : undefined,
      'aria-activedescendant': activeId,
    },
    optionProps: (item, pick) => ({
      id: `${listId}-${item.key}`,
      role: 'option',
      className: 'chat-option',
      'aria-selected': item === active,
      onMouseDown: (event) => event.preventDefault(),
      onClick: () => pick(item),
    }),
    move(event) {
      if (items.length === 0 || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return false
      const index = active ? items.indexOf(active) : -1
      const next = event.key === 'ArrowDown' ? (index + 1) % items.length : Math.max(index, 0) - 1
      setMoved({ key: items.at(next)!.key, query })
      event.preventDefault()
      return true
    },
  }
}
