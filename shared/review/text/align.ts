import { diffArrays } from 'diff'
import { countShared } from './resemblance'

/** Myers' search costs about the square of the edits. Counting them, unlike a timeout, gives every computer one diff. */
const WORK_PER_TEXT = 400_000
const EDITS_ALWAYS_AFFORDED = 12

/** An index in the old list and one in the new. */
export type Match = [before: number, after: number]

function countMissing(items: string[], others: string[]): number {
  const present = new Set(others)
  return items.reduce((count, item) => count + Number(!present.has(item)), 0)
}

/** Aligns lists within one budget of work, shared by all the searches of a diff. */
export class Aligner {
  #work = WORK_PER_TEXT
  /** Whether some lists were aligned only at their ends. */
  gaveUp = false

  /** The items that both lists keep, in order. Null when the search would take more than half of the work left. */
  tryToMatch(before: string[], after: string[]): Match[] | null {
    if (before.length === 0 || after.length === 0) return []
    // The library sets aside items that only one side has, so those edits are free.
    const free = countMissing(before, after) + countMissing(after, before)
    const afforded = Math.max(EDITS_ALWAYS_AFFORDED, Math.floor(Math.sqrt(Math.max(0, this.#work) / 2)))
    const fewestEdits = before.length + after.length - 2 * countShared(before, after)
    const maxEditLength = free + afforded
    const changes = fewestEdits > maxEditLength ? undefined : diffArrays(before, after, { maxEditLength })
    const matches: Match[] = []
    let [old, next] = [0, 0]
    for (const { added, removed, count } of changes ?? []) {
      if (added) next += count
      else if (removed) old += count
      else for (let i = 0; i < count; i++) matches.push([old++, next++])
    }
    this.#work -= (changes ? before.length + after.length - 2 * matches.length - free : afforded) ** 2
    return changes ? matches : null
  }

  /** As `tryToMatch`, but where that gives up, only the common start and the common end match. */
  match(before: string[], after: string[]): Match[] {
    const found = this.tryToMatch(before, after)
    if (found) return found
    this.gaveUp = true
    const shorter = Math.min(before.length, after.length)
    let [head, tail] = [0, 0]
    while (head < shorter && before[head] === after[head]) head++
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
    return [
      ...Array.from({ length: head }, (_, i): Match => [i, i]),
      ...Array.from({ length: tail }, (_, i): Match => [before.length - tail + i, after.length - tail + i]),
    ]
  }
}

/** The items whose `rank` rises in the order given and whose weights have the greatest sum. Ranks are below `limit`. */
export function heaviestRising<T>(
  items: T[],
  limit: number,
  rank: (item: T) => number,
  weight: (item: T) => number,
): T[] {
  type Chain = { item: T; total: number; previous: Chain | undefined }
  // A Fenwick tree, for the best chain that ends below a given rank.
  const tree = new Array<Chain | undefined>(limit + 1)
  const bestBelow = (end: number): Chain | undefined => {
    let best: Chain | undefined
    for (let i = end; i > 0; i -= i & -i) if ((tree[i]?.total ?? 0) > (best?.total ?? 0)) best = tree[i]
    return best
  }
  for (const item of items) {
    const previous = bestBelow(rank(item))
    const chain = { item, total: (previous?.total ?? 0) + weight(item), previous }
    for (let i = rank(item) + 1; i <= limit; i += i & -i) if (chain.total > (tree[i]?.total ?? 0)) tree[i] = chain
  }
  const chosen: T[] = []
  for (let chain = bestBelow(limit); chain; chain = chain.previous) chosen.push(chain.item)
  return chosen.reverse()
}
