import { diffTexts, type Diff, type Passage } from './diff'
import type { Lines } from './lines'
import type { Span } from './spans'

export const linesIn = ({ all }: Lines, { start, end }: Span): string[] => all.slice(start, end)

/** Puts a text together from a diff: `linesFor` chooses each passage's lines, and `isMoved` each move's place. */
export function assemble(
  { steps }: Diff,
  linesFor: (passage: Passage) => string[],
  isMoved: (change: number) => boolean,
): string {
  const passages = steps.flatMap((step) => {
    if (step.kind === 'stays') return step.passage
    return isMoved(step.move.change) === (step.kind === 'arrives') ? step.move.passages : []
  })
  return passages.flatMap(linesFor).join('\n')
}

/** The new text without some of its changes: with none left out it is `after`, and with all of them, `before`. */
export function textWithout(before: string, after: string, leftOut: readonly number[]): string {
  if (leftOut.length === 0) return after
  const diff = diffTexts(before, after)
  const skipped = new Set(leftOut)
  return assemble(
    diff,
    (passage) =>
      skipped.has(passage.change) ? linesIn(diff.before, passage.before) : linesIn(diff.after, passage.after),
    (change) => !skipped.has(change),
  )
}

export const changeCount = (before: string, after: string): number => diffTexts(before, after).changeCount
