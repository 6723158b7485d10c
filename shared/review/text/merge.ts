import { diff3Merge } from 'node-diff3'
import { groupBy } from '../../protocol/base/collections'
import { diffLines, movesOf, passagesOf, type Diff, type Passage } from './diff'
import { isBlank, Lines } from './lines'
import { assemble, linesIn } from './selection'
import { indicesIn, lengthOf, overlapping, type Span } from './spans'
import { splitLines, splitWords } from './words'

/** Whole lines that both sides changed, each in its own way. */
export type Conflict = { base: string; current: string; proposed: string }
/** `text` is null while there are conflicts among the `parts`. */
export type Merge = { parts: (string | Conflict)[]; text: string | null }

/** The library's time grows with the number of pairs of equal items. Past this, the owner gets a conflict, not a wait. */
const MOST_EQUAL_PAIRS = 500_000

function mergeBy(split: (text: string) => string[], whole: Conflict): (string | Conflict)[] {
  const [current, base, proposed] = [split(whole.current), split(whole.base), split(whole.proposed)]
  const copies = groupBy(base, (item) => item)
  const equalPairs = [...current, ...proposed].reduce((sum, item) => sum + (copies.get(item)?.length ?? 0), 0)
  if (equalPairs > MOST_EQUAL_PAIRS) return [whole]
  return diff3Merge(current, base, proposed, { excludeFalseConflicts: true }).map(({ ok, conflict }) =>
    conflict
      ? { base: conflict.o.join(''), current: conflict.a.join(''), proposed: conflict.b.join('') }
      : ok!.join(''),
  )
}

const textOf = (parts: (string | Conflict)[]): string | null =>
  parts.every((part) => typeof part === 'string') ? parts.join('') : null

const mergeWords = (conflict: Conflict): string | null => textOf(mergeBy((text) => splitWords(text, false), conflict))

/**
 * Where one side moved or re-wrapped what the other edited, lines and words collide though the changes do not. This
 * carries each edit of `edits` to wherever `layout` put its lines. Null if `layout` edited or split those lines too.
 */
function carryEdits(edits: Diff, layout: Diff): string | null {
  if (movesOf(edits.steps).length > 0) return null
  const holderOf = new Map<number, Passage>()
  for (const passage of passagesOf(layout.steps))
    for (const line of indicesIn(passage.before)) holderOf.set(line, passage)
  const replacements = new Map<Passage, string[]>()
  for (const { kind, before, after } of passagesOf(edits.steps)) {
    if (kind === 'same') continue
    // New lines go after the line that they followed.
    const isInsertion = lengthOf(before) === 0
    const holders = [
      ...new Set((isInsertion ? [before.start - 1] : indicesIn(before)).map((line) => holderOf.get(line))),
    ]
    const [first, last] = [holders[0], holders.at(-1)]
    if (!first || !last || holders.some((each) => each!.kind === 'edited' || replacements.has(each!))) return null
    const isWhole = last.before.end === before.end && (isInsertion || first.before.start === before.start)
    const isTogether = holders.every((each, i) => i === 0 || each!.after.start === holders[i - 1]!.after.end)
    if (!isWhole || !isTogether || (isInsertion && insertsAt(layout, before.start))) return null
    for (const holder of holders) replacements.set(holder!, [])
    const isCrlf = (lines: Lines, { start }: Span): boolean => lines.all[start]!.endsWith('\r')
    const [was, is] = [isCrlf(layout.before, first.before), isCrlf(layout.after, first.after)]
    const edited = linesIn(edits.after, after).map((line) => (was === is ? line : line.replace(/\r?$/, is ? '\r' : '')))
    replacements.set(first, [...(isInsertion ? linesIn(layout.after, first.after) : []), ...edited])
  }
  return assemble(
    layout,
    (passage) => replacements.get(passage) ?? linesIn(layout.after, passage.after),
    () => true,
  )
}

const insertsAt = ({ steps }: Diff, line: number): boolean =>
  passagesOf(steps).some(({ before }) => before.start === line && before.end === line)

const diffOf = (before: string, after: string): Diff => diffLines(new Lines(before), new Lines(after))

/** Joins two texts that were each made from `base`: by line, and by word where both changed the same lines. */
export function mergeTexts(base: string, current: string, proposed: string): Merge {
  const settled = (text: string): Merge => ({ parts: [text], text })
  if (current === base || current === proposed) return settled(proposed)
  if (proposed === base) return settled(current)
  const [ours, theirs] = [diffOf(base, current), diffOf(base, proposed)]
  const isRearranged = ({ steps }: Diff): boolean =>
    movesOf(steps).length > 0 || passagesOf(steps).some(({ kind }) => kind === 'layout')
  const carried =
    (isRearranged(theirs) ? carryEdits(ours, theirs) : null) ?? (isRearranged(ours) ? carryEdits(theirs, ours) : null)
  if (carried !== null) return settled(carried)
  const parts = mergeBy(splitLines, { base, current, proposed }).map((part) =>
    typeof part === 'string' ? part : (mergeWords(part) ?? part),
  )
  return { parts, text: textOf(parts) }
}

/** The offsets of the marked characters. Blank space beside words is left out: which side it falls on is chance. */
const markedOffsets = (marks: Span[], { text }: Lines): number[] =>
  marks.flatMap((mark) => {
    const written = indicesIn(mark).filter((offset) => !isBlank(text[offset]!))
    return written.length > 0 ? written : indicesIn(mark)
  })

const covers = (marks: Span[], offset: number): boolean =>
  overlapping(marks, { start: offset, end: offset + 1 }).length > 0

/** Whether `other` has every change that took `base` to `edited`. When in doubt, it has not. */
export function containsEdit(base: string, edited: string, other: string): boolean {
  if (edited === base || edited === other) return true
  if (other === base) return false
  if (mergeTexts(base, edited, other).text === other) return true
  // A merge also reports a conflict where `other` goes on from the edit, as when both add lines at one place.
  const [edit, onward, both] = [diffOf(base, edited), diffOf(edited, other), diffOf(base, other)]
  const [added, removed] = [markedOffsets(edit.added, edit.after), markedOffsets(edit.removed, edit.before)]
  if (added.length + removed.length === 0) return false
  if (movesOf(edit.steps).length > 0 && movesOf(onward.steps).length > 0) return false
  return (
    !added.some((offset) => covers(onward.removed, offset)) && removed.every((offset) => covers(both.removed, offset))
  )
}
