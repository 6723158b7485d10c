import { reachOf, type Row, type SideName } from '../../../shared/review/text/diff-layout'
import { findHidden, type HiddenRun } from '../../../shared/review/text/hidden'
import type { Lines } from '../../../shared/review/text/lines'
import type { Mark } from '../../../shared/review/text/marks'
import { overlapping, type Span } from '../../../shared/review/text/spans'

/** One text, with all that is drawn on it: changed words, hidden characters, and what a search found. */
export type Sheet = { lines: Lines; marks: Mark[]; hidden: HiddenRun[]; found: Span[] }
export type Sheets = Record<SideName, Sheet>
/** `line` counts from 1, as it does on screen. */
export type Place = { side: SideName; line: number }

export const sheetOf = (lines: Lines, marks: Mark[] = []): Sheet => ({
  lines,
  marks,
  hidden: findHidden(lines.text),
  found: [],
})

export const placeKey = ({ side, line }: Place): string => `${side} ${line}`

/** The lines that a row draws. A row that is the same in both texts stands for the new one. */
export function placesOf({ before, after, isChanged }: Row): Place[] {
  const old: Place[] = before !== null && (isChanged || after === null) ? [{ side: 'before', line: before + 1 }] : []
  return after === null ? old : [...old, { side: 'after', line: after + 1 }]
}

/** Whether a long run of blank lines covers the row. One box stands for them, so that what follows is in sight. */
export const isSwallowed = (row: Row, sheets: Sheets): boolean =>
  placesOf(row).every(({ side, line }) => {
    const reach = reachOf(sheets[side].lines, line - 1)
    return overlapping(sheets[side].hidden, reach).some(({ start, end }) => start < reach.start && end >= reach.end)
  })
