// Decides which blocks of the old text became which blocks of the new one, wherever they now stand.
import { groupBy } from '../../protocol/base/collections'
import { isBlank, type Lines } from './lines'
import { findResemblances } from './resemblance'
import { indicesIn, type Span } from './spans'
import { wordsOf } from './words'

/** Blocks of each text. Re-wrapping can split or join blocks, so each side may have several. */
export type Pair = { before: Span; after: Span }

/** Of the neighbouring words of the shorter block, and of the longer. */
const LEAST_SHARED = { shorter: 0.5, longer: 0.15 }
/** So many phrases found nowhere else show that words crossed from one block into its neighbour. */
const PHRASES_TO_JOIN = 6

/** One text's blocks, and the pair that each is in so far. */
export class Side {
  readonly lines: Lines
  /** Each block without its wrapping. */
  readonly keys: string[]
  readonly pairs: (Pair | undefined)[]

  constructor(lines: Lines) {
    this.lines = lines
    this.keys = lines.blocks.map((block) => lines.unwrapped(lines.offsetsOf(block)))
    this.pairs = new Array<Pair | undefined>(this.keys.length).fill(undefined)
  }

  isFree(block: number): boolean {
    return block >= 0 && block < this.keys.length && !this.pairs[block]
  }

  freeBlocksWithText(): number[] {
    return this.keys.flatMap((key, block) => (this.pairs[block] || isBlank(key) ? [] : block))
  }

  /** The span that covers both, if all between them is unpaired, and is blank or part of the same paragraph. */
  joined(a: Span, b: Span): Span | undefined {
    const isWrapped = (block: number): boolean => this.lines.continuesParagraph(this.lines.blocks[block]!.start)
    for (let block = Math.min(a.end, b.end); block < Math.max(a.start, b.start); block++) {
      const isBridge = isBlank(this.keys[block]!) || (isWrapped(block) && isWrapped(block + 1))
      if (!this.isFree(block) || !isBridge) return undefined
    }
    return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }
  }

  linesOf({ start, end }: Span): Span {
    const lineOf = (block: number): number => this.lines.blocks[block]?.start ?? this.lines.all.length
    return { start: lineOf(start), end: lineOf(end) }
  }

  allPairs(): Pair[] {
    return [...new Set(this.pairs)].filter((pair) => pair !== undefined)
  }
}

export const single = (index: number): Span => ({ start: index, end: index + 1 })

function record(old: Side, next: Side, pair: Pair): Pair {
  old.pairs.fill(pair, pair.before.start, pair.before.end)
  next.pairs.fill(pair, pair.after.start, pair.after.end)
  return pair
}

function pairUniqueBlocks(old: Side, next: Side): void {
  const inNext = groupBy(next.freeBlocksWithText(), (block) => next.keys[block])
  for (const [key, blocks] of groupBy(old.freeBlocksWithText(), (block) => old.keys[block])) {
    const others = inNext.get(key)
    if (blocks.length === 1 && others?.length === 1)
      record(old, next, { before: single(blocks[0]!), after: single(others[0]!) })
  }
}

/** Blank lines and repeated lines go with the pair that they follow, or else the one that they precede. */
function pairEqualNeighbours(old: Side, next: Side): void {
  const spread = (i: number, j: number, step: number): void => {
    for (; old.isFree(i) && next.isFree(j) && old.keys[i] === next.keys[j]; i += step, j += step)
      record(old, next, { before: single(i), after: single(j) })
  }
  const pairs = old.allPairs()
  for (const { before, after } of pairs) spread(before.end, after.end, 1)
  for (const { before, after } of pairs) spread(before.start - 1, after.start - 1, -1)
}

function pairSimilarBlocks(old: Side, next: Side): void {
  const [oldFree, nextFree] = [old.freeBlocksWithText(), next.freeBlocksWithText()]
  const oldWords = oldFree.map((block) => wordsOf(old.keys[block]!))
  const nextWords = nextFree.map((block) => wordsOf(next.keys[block]!))
  for (const { before, after, shared, uniquePhrases } of findResemblances(oldWords, nextWords)) {
    const [i, j] = [oldFree[before]!, nextFree[after]!]
    const sizes = [oldWords[before]!.length + 1, nextWords[after]!.length + 1]
    const isClose = shared >= LEAST_SHARED.shorter * Math.min(...sizes)
    const [first, second] = [old.pairs[i], next.pairs[j]]
    if (!first && !second) {
      if (isClose && shared >= LEAST_SHARED.longer * Math.max(...sizes))
        record(old, next, { before: single(i), after: single(j) })
    } else if (first !== second && (isClose || uniquePhrases >= PHRASES_TO_JOIN)) {
      const joinedBefore = old.joined(first?.before ?? single(i), second?.before ?? single(i))
      const joinedAfter = next.joined(first?.after ?? single(j), second?.after ?? single(j))
      if (joinedBefore && joinedAfter) record(old, next, { before: joinedBefore, after: joinedAfter })
    }
  }
}

/** Fills in each side's `pairs`. Blocks that are left without one were removed, added, or changed beyond recognition. */
export function pairBlocks(old: Side, next: Side): void {
  // What follows a final line break is not a line that could move.
  if (old.lines.all.at(-1) === '' && next.lines.all.at(-1) === '')
    record(old, next, { before: single(old.keys.length - 1), after: single(next.keys.length - 1) })
  pairUniqueBlocks(old, next)
  pairSimilarBlocks(old, next)
  pairEqualNeighbours(old, next)
}

export const keysIn = (side: Side, blocks: Span): string[] => indicesIn(blocks).map((block) => side.keys[block]!)
