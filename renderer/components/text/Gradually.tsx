import { memo, startTransition, useEffect, useMemo, useState, type ReactNode } from 'react'
import { chunks } from '../../../shared/protocol/base/collections'

type Props<Item> = { items: Item[]; draw: (item: Item) => ReactNode }

const BATCH = 32
const LONGEST_WAIT_MS = 100

const Batch = memo(function Batch<Item>({ items, draw }: Props<Item>): ReactNode {
  return <div className="text-batch">{items.map(draw)}</div>
}) as <Item>(props: Props<Item>) => ReactNode

/**
 * Draws the first screenful at once and the rest between frames. Unlike a virtual list it ends with every row in the
 * page, where a screen reader or a selection can reach it. What is drawn stays drawn when the items change.
 */
export function Gradually<Item>({ items, draw }: Props<Item>): ReactNode {
  const batches = useMemo(() => chunks(items, BATCH), [items])
  const [count, setCount] = useState(1)
  useEffect(() => {
    if (count >= batches.length) return
    // Begun at once, the rows out of sight would compete with the frame that shows those in sight.
    const request = requestIdleCallback(() => startTransition(() => setCount(count + 4)), { timeout: LONGEST_WAIT_MS })
    return () => cancelIdleCallback(request)
  }, [batches, count])
  return batches.slice(0, count).map((batch, i) => <Batch key={i} items={batch} draw={draw} />)
}
