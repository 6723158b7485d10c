import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useEffectEvent, useRef, type ComponentProps, type ReactNode } from 'react'

export type VirtualListProps<Item> = Omit<ComponentProps<'div'>, 'children' | 'ref'> & {
  items: readonly Item[]
  /** Define it outside the component: a new function makes the list lay out every item again. */
  keyOf: (item: Item) => string
  /** An estimate, in pixels. Rows are measured once drawn. */
  rowHeight: number
  /** This item is always in the page, and is scrolled into view when the key changes. */
  activeKey?: string | null
  /** Attributes for the element around a row, such as its role. */
  rowProps?: (item: Item, index: number) => ComponentProps<'div'>
  children: (item: Item, index: number) => ReactNode
}

/** Draws only the rows in view. It fills a flex column, and scrolls by itself. */
export function VirtualList<Item>(props: VirtualListProps<Item>) {
  const { items, keyOf, rowHeight, activeKey, rowProps, children, className = '', ...rest } = props
  const scroller = useRef<HTMLDivElement>(null)
  const activeIndex = activeKey ? items.findIndex((item) => keyOf(item) === activeKey) : -1

  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => keyOf(items[index] as Item), [items, keyOf]),
    overscan: 6,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) => {
        const indexes = defaultRangeExtractor(range)
        return activeIndex < 0 || indexes.includes(activeIndex)
          ? indexes
          : [...indexes, activeIndex].sort((a, b) => a - b)
      },
      [activeIndex],
    ),
  })

  const showActive = useEffectEvent(() => activeIndex >= 0 && virtualizer.scrollToIndex(activeIndex))
  useEffect(() => void showActive(), [activeKey])

  return (
    <div ref={scroller} className={`virtual-list ${className}`} tabIndex={0} {...rest}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            style={{ translate: `0 ${start}px` }}
            {...rowProps?.(items[index] as Item, index)}
          >
            {children(items[index] as Item, index)}
          </div>
        ))}
      </div>
    </div>
  )
}
