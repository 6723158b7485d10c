// Puts paired blocks in reading order: the most text that can stay in place does, and the rest has moved.
import { heaviestRising, type Aligner } from './align'
import { isBlank } from './lines'
import { keysIn, single, type Pair, type Side } from './pairing'
import { indicesIn, lengthOf, type Span } from './spans'

/** Pairs that follow each other in both texts, and the blocks that they cover. */
type Run = Pair & { pairs: Pair[] }
/** A moved run appears twice, as the same list: where it left and where it arrived. */
export type Placed = { kind: 'stays'; pair: Pair } | { kind: 'leaves' | 'arrives'; pairs: Pair[] }

const between = (start: number, end: number): Span => ({ start, end })

function runsOf(old: Side, next: Side): Run[] {
  const rankInNext = new Map(next.allPairs().map((pair, rank) => [pair, rank]))
  const runs: Run[] = []
  for (const pair of old.allPairs()) {
    const run = runs.at(-1)
    if (run && rankInNext.get(pair) === rankInNext.get(run.pairs.at(-1)!)! + 1) {
      run.pairs.push(pair)
      run.before.end = pair.before.end
      run.after.end = pair.after.end
    } else runs.push({ before: { ...pair.before }, after: { ...pair.after }, pairs: [pair] })
  }
  return runs
}

const isHeading = (side: Side, block: number): boolean =>
  side.lines.headingOn(side.lines.blocks[block]!.start) !== undefined

/** A moved section takes along what was dropped from its end or added there, so that either stays under its heading. */
function takeRestOfSection(side: Side, blocks: Span): void {
  if (!indicesIn(blocks).some((block) => isHeading(side, block))) return
  for (let block = blocks.end; side.isFree(block) && !isHeading(side, block); block++)
    if (!isBlank(side.keys[block]!)) blocks.end = block + 1
}

/** Cuts before each heading, so that the owner can take or leave each added or dropped section. */
function bySection(side: Side, blocks: Span): Span[] {
  const starts = indicesIn(blocks).filter((block) => block === blocks.start || isHeading(side, block))
  return starts.map((start, i) => between(start, starts[i + 1] ?? blocks.end))
}

/** Pairs up blocks that nothing distinguished, by their order. What is left over is paired with nothing. */
function pairByOrder(old: Side, next: Side, { before, after }: Pair, aligner: Aligner): Pair[] {
  const pairs: Pair[] = []
  let [i, j] = [before.start, after.start]
  const replaceUpTo = (oldEnd: number, nextEnd: number): void => {
    if (i === oldEnd)
      for (const blocks of bySection(next, between(j, nextEnd))) pairs.push({ before: between(i, i), after: blocks })
    else if (j === nextEnd)
      for (const blocks of bySection(old, between(i, oldEnd))) pairs.push({ before: blocks, after: between(j, j) })
    else pairs.push({ before: between(i, oldEnd), after: between(j, nextEnd) })
  }
  if (lengthOf(before) > 0 && lengthOf(after) > 0)
    for (const [oldAt, nextAt] of aligner.match(keysIn(old, before), keysIn(next, after))) {
      replaceUpTo(before.start + oldAt, after.start + nextAt)
      ;[i, j] = [before.start + oldAt, after.start + nextAt]
      pairs.push({ before: single(i++), after: single(j++) })
    }
  replaceUpTo(before.end, after.end)
  return pairs
}

/** Every block of both texts, in exactly one pair. */
export function arrange(old: Side, next: Side, aligner: Aligner): Placed[] {
  const runs = runsOf(old, next)
  const weightOf = (run: Run): number =>
    run.pairs.reduce((sum, { before }) => sum + keysIn(old, before).join('').length, 1)
  const staying = heaviestRising(runs, next.keys.length, (run) => run.after.start, weightOf)
  const stays = new Set(staying)
  // Blank lines alone do not make a move.
  const moved = runs.filter((run) => !stays.has(run) && !keysIn(old, run.before).every(isBlank))
  for (const run of moved) {
    takeRestOfSection(old, run.before)
    takeRestOfSection(next, run.after)
  }

  const fill = (before: Span, after: Span): Pair[] => pairByOrder(old, next, { before, after }, aligner)
  const contentOf = (run: Run): Pair[] =>
    run.pairs.flatMap((pair, i) => {
      const following = run.pairs[i + 1]
      const oldGap = between(pair.before.end, following?.before.start ?? run.before.end)
      return [pair, ...fill(oldGap, between(pair.after.end, following?.after.start ?? run.after.end))]
    })
  const movesFrom = new Map<number, Run>()
  const movesTo = new Map<number, Run>()
  for (const run of moved) {
    const whole = { ...run, pairs: contentOf(run) }
    movesFrom.set(run.before.start, whole)
    movesTo.set(run.after.start, whole)
  }

  const placed: Placed[] = []
  const stay = (pairs: Pair[]): void => pairs.forEach((pair) => placed.push({ kind: 'stays', pair }))
  let [i, j] = [0, 0]
  const nextMove = (moves: Map<number, Run>, from: number, end: number): number => {
    while (from < end && !moves.has(from)) from++
    return from
  }
  const placeUpTo = (oldEnd: number, nextEnd: number): void => {
    while (i < oldEnd || j < nextEnd) {
      const [oldStop, nextStop] = [nextMove(movesFrom, i, oldEnd), nextMove(movesTo, j, nextEnd)]
      stay(fill(between(i, oldStop), between(j, nextStop)))
      const [leaving, arriving] = [movesFrom.get(oldStop), movesTo.get(nextStop)]
      if (leaving) placed.push({ kind: 'leaves', pairs: leaving.pairs })
      if (arriving) placed.push({ kind: 'arrives', pairs: arriving.pairs })
      ;[i, j] = [leaving?.before.end ?? oldStop, arriving?.after.end ?? nextStop]
    }
  }
  for (const run of staying) {
    placeUpTo(run.before.start, run.after.start)
    stay(contentOf(run))
    ;[i, j] = [run.before.end, run.after.end]
  }
  placeUpTo(old.keys.length, next.keys.length)
  return placed
}
