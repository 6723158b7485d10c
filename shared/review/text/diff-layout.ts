// What a reader is shown of a diff, from top to bottom, and what is folded away.
import { movesOf, passagesOf, type Diff, type Move, type Passage } from './diff'
import { isBlank, type Lines } from './lines'
import { indicesIn, lengthOf, overlapping, type Span } from './spans'

export type SideName = 'before' | 'after'
/** Lines count from 0. A changed row has both only in the split view. `change` is 0 where nothing is to be chosen. */
export type Row = {
  kind: 'row'
  before: number | null
  after: number | null
  isChanged: boolean
  isMoved: boolean
  change: number
  /** Of a paragraph on one old line, the offsets of the sentences that changed. The new lines show the rest. */
  excerpt?: Span | undefined
}
/** Unchanged rows. Its `id` is the same in every view of one diff. */
export type Fold = { id: string; rows: Row[] }
/** Heads a change, or stands for folded rows. `above` folds rows before it, and `inside` the rows of its move. */
export type Bar = {
  kind: 'bar'
  change: number
  section?: string | undefined
  move?: Move
  above?: Fold
  inside?: Fold
}
export type Item = Row | Bar

export type LayoutOptions = {
  isSplit: boolean
  /** Whether lines that were only re-wrapped are shown as old and new lines. */
  showsLayout: boolean
  /** Lines that are never folded, such as one with a comment or a hidden character. */
  isPinned: (side: SideName, line: number) => boolean
}

const SHORTEST_FOLD = 3
/** An edited line up to this long is shown both as it was and as it is. A longer one is a paragraph. */
const SHORT_LINE = 160
/** A move of up to this many lines is shown whole: under another heading, one rule can mean the opposite. */
const SHORT_MOVE = 6

const rowOf = (before: number | null, after: number | null, change = 0): Row => ({
  kind: 'row',
  before,
  after,
  isChanged: change > 0,
  isMoved: false,
  change,
})

/** A line's offsets with its line break, which a mark or a hidden run may begin on. */
export function reachOf(lines: Lines, line: number): Span {
  const { start, end } = lines.offsetsOf({ start: line, end: line + 1 })
  return { start, end: end + 1 }
}

/** What follows a final line break is drawn only when that break is what changed. */
function drawnLines(lines: Lines, span: Span, other: Lines): number[] {
  const isBreakChanged = lines.text !== '' && other.all.at(-1) !== ''
  const count = lines.all.at(-1) === '' && !isBreakChanged ? lines.all.length - 1 : lines.all.length
  return indicesIn({ start: span.start, end: Math.max(span.start, Math.min(span.end, count)) })
}

export const wholeText = (lines: Lines): Row[] =>
  drawnLines(lines, { start: 0, end: lines.all.length }, lines).map((line) => rowOf(null, line))

const hasMark = (diff: Diff, side: SideName, line: number | null): boolean =>
  line !== null && overlapping(side === 'before' ? diff.removed : diff.added, reachOf(diff[side], line)).length > 0

function changedSentences({ before, removed }: Diff, line: number): Span | undefined {
  const span = { start: line, end: line + 1 }
  const marks = overlapping(removed, reachOf(before, line))
  if (before.textOf(span).length <= SHORT_LINE || marks.length === 0) return undefined
  const changed = { start: marks[0]!.start, end: marks.at(-1)!.end }
  const sentences = overlapping(before.sentencesIn(span), changed)
  if (sentences.length === 0) return undefined
  return { start: Math.min(changed.start, sentences[0]!.start), end: Math.max(changed.end, sentences.at(-1)!.end) }
}

function rowsOf(diff: Diff, passage: Passage, { isSplit, showsLayout, isPinned }: LayoutOptions): Row[] {
  const { kind, change, after } = passage
  const [old, next] = [
    drawnLines(diff.before, passage.before, diff.after),
    drawnLines(diff.after, passage.after, diff.before),
  ]
  const sideBySide = (count: number, number: number): Row[] =>
    Array.from({ length: count }, (_, i) => rowOf(old[i] ?? null, next[i] ?? null, number))
  const longer = Math.max(old.length, next.length)
  if (kind === 'same' || (kind === 'layout' && !showsLayout)) return sideBySide(isSplit ? longer : next.length, 0)
  if (isSplit) return sideBySide(longer, change)
  const [removed, added] = [(line: number) => rowOf(line, null, change), (line: number) => rowOf(null, line, change)]
  const isShortLine = longer === 1 && diff.after.textOf(after).length <= SHORT_LINE
  if (kind === 'layout' || isShortLine || old.length === 0 || next.length === 0)
    return [...old.map(removed), ...next.map(added)]

  // Of a paragraph, the old lines without a mark only repeat words that the new lines show.
  const oldRows = old.filter((line) => hasMark(diff, 'before', line) || isPinned('before', line))
  const newRows = next.map((line) =>
    hasMark(diff, 'after', line) ? added(line) : { ...added(line), isChanged: false },
  )
  const firstAdded = newRows.findIndex(({ isChanged }) => isChanged)
  const lead = Math.min(firstAdded < 0 ? Infinity : firstAdded, (oldRows[0] ?? Infinity) - passage.before.start)
  return [
    ...newRows.slice(0, lead),
    ...oldRows.map((line) => ({ ...removed(line), excerpt: changedSentences(diff, line) })),
    ...newRows.slice(lead),
  ]
}

/** Every row and bar, before any folding. */
function unfolded(diff: Diff, options: LayoutOptions): Item[] {
  const items: Item[] = []
  const headed = new Set(movesOf(diff.steps).map(({ change }) => change))
  const add = (passage: Passage, isMoved: boolean): void => {
    const { kind, change, before, after } = passage
    if (kind === 'edited' && !headed.has(change)) {
      headed.add(change)
      const section = lengthOf(before) > 0 ? diff.before.sectionOf(before.start) : diff.after.sectionOf(after.start)
      items.push({ kind: 'bar', change, section })
    }
    for (const row of rowsOf(diff, passage, options)) items.push({ ...row, isMoved })
  }
  for (const step of diff.steps) {
    if (step.kind === 'stays') add(step.passage, false)
    if (step.kind !== 'arrives') continue
    items.push({ kind: 'bar', change: step.move.change, move: step.move })
    for (const passage of step.move.passages) add(passage, true)
  }
  return items
}

/** The rows that are not folded: the changes, a line of text on each side of one, short moves, and pinned lines. */
function rowsInView(items: Item[], diff: Diff, { isPinned }: LayoutOptions): Set<Item> {
  const shown = new Set<Item>()
  const textIn = (row: Row): string => (row.after === null ? diff.before.all[row.before!] : diff.after.all[row.after])!
  const moveChanges = new Set(movesOf(diff.steps).map(({ change }) => change))
  let isInShortMove = false
  items.forEach((item, i) => {
    if (item.kind === 'bar') {
      if (item.move) isInShortMove = lengthOf(item.move.after) <= SHORT_MOVE
      return
    }
    const isKept =
      (item.before !== null && isPinned('before', item.before)) ||
      (item.after !== null && isPinned('after', item.after))
    // A single empty line that comes or goes with a move is only counted, in the move's bar.
    const isEdit =
      item.isChanged &&
      (!moveChanges.has(item.change) || hasMark(diff, 'before', item.before) || hasMark(diff, 'after', item.after))
    if (isEdit || isKept || (item.isMoved && isInShortMove)) shown.add(item)
    if (!isEdit) return
    for (const step of [-1, 1]) {
      const neighbour = items[items[i + step]?.kind === 'bar' && step < 0 ? i - 2 : i + step]
      if (neighbour?.kind === 'row' && neighbour.isMoved === item.isMoved && !isBlank(textIn(neighbour)))
        shown.add(neighbour)
    }
  })
  return shown
}

/** Puts each change's bar above the line that leads into it, unless that line also closes the change before. */
function raiseBars(items: Item[], shown: Set<Item>): void {
  items.forEach((bar, i) => {
    const [earlier, lead, first] = [items[i - 2], items[i - 1], items[i + 1]]
    if (bar.kind !== 'bar' || bar.move || lead?.kind !== 'row' || first?.kind !== 'row') return
    const isLeadIn = shown.has(lead) && lead.change === 0 && lead.isMoved === first.isMoved
    if (isLeadIn && !(earlier?.kind === 'row' && earlier.isChanged)) items.splice(i - 1, 2, bar, lead)
  })
}

/** Rows and bars, with each long enough run of unchanged rows put into a bar's fold. */
export function layOut(diff: Diff, options: LayoutOptions): Item[] {
  const all = unfolded(diff, options)
  const shown = rowsInView(all, diff, options)
  raiseBars(all, shown)
  const items: Item[] = []
  let waiting: Row[] = []
  const fold = (following: Item | undefined): void => {
    const [rows, previous] = [waiting, items.at(-1)]
    waiting = []
    if (rows.length < SHORTEST_FOLD) return void items.push(...rows)
    const folded = { id: `${rows[0]!.before} ${rows[0]!.after}`, rows }
    const isEndOfMove = following?.kind === 'bar' ? following.move !== undefined : !following?.isMoved
    if (previous?.kind === 'bar' && previous.move && rows[0]!.isMoved && isEndOfMove) previous.inside = folded
    else if (following?.kind === 'bar' && !following.move) following.above = folded
    else items.push({ kind: 'bar', change: 0, above: folded })
  }
  for (const item of all) {
    const isFolded = item.kind === 'row' && !shown.has(item)
    if (!isFolded || waiting[0]?.isMoved !== item.isMoved) fold(item)
    if (isFolded) waiting.push(item)
    else items.push(item)
  }
  fold(undefined)
  return items
}

export function withFoldsOpen(items: Item[], isOpen: (fold: Fold) => boolean): Item[] {
  const rowsIn = (fold: Fold | undefined): Row[] => (fold && isOpen(fold) ? fold.rows : [])
  return items.flatMap((item) => (item.kind === 'row' ? item : [...rowsIn(item.above), item, ...rowsIn(item.inside)]))
}

/** The changes that no mark shows, in lines of the new text. `change` is the number that takes or leaves them all. */
export type LayoutChanges = { rewrapped: number; toCrlf: number; toLf: number; change: number | undefined }

export function layoutChanges({ steps, before, after }: Diff): LayoutChanges {
  const counts: LayoutChanges = { rewrapped: 0, toCrlf: 0, toLf: 0, change: undefined }
  for (const passage of passagesOf(steps)) {
    if (passage.kind === 'same' || lengthOf(passage.before) === 0) continue
    const known = counts.toCrlf + counts.toLf
    indicesIn(passage.after).forEach((line, i) => {
      const oldLine = Math.min(passage.before.start + i, passage.before.end - 1)
      // The last line of a text has no line end to compare.
      if (oldLine === before.all.length - 1 || line === after.all.length - 1) return
      const isCrlf = after.all[line]!.endsWith('\r')
      if (isCrlf !== before.all[oldLine]!.endsWith('\r')) counts[isCrlf ? 'toCrlf' : 'toLf']++
    })
    if (passage.kind !== 'layout') continue
    counts.change = passage.change
    const withoutCr = (lines: Lines, span: Span): string => lines.textOf(span).replace(/\r$/gm, '')
    const isOnlyLineEnds =
      known < counts.toCrlf + counts.toLf && withoutCr(before, passage.before) === withoutCr(after, passage.after)
    if (!isOnlyLineEnds) counts.rewrapped += lengthOf(passage.after)
  }
  return counts
}
