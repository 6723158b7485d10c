import type { DiffRow } from './diff-old'
import { findHidden } from './hidden'

/** `start` is the index of its first row in the diff. */
export type Section = { start: number; isFoldable: boolean; rows: DiffRow[] }
export type RowPair = { left: DiffRow | null; right: DiffRow | null }

const CONTEXT_ROWS = 2
const SHORTEST_FOLD = 3

const mustBeSeen = (row: DiffRow): boolean =>
  row.kind !== 'same' || row.pieces.some(({ text }) => findHidden(text).length > 0)

/** Marks the unchanged stretches that may be folded. A row with hidden characters never is, changed or not. */
export function foldRows(rows: DiffRow[]): Section[] {
  const isShown = rows.map(() => false)
  rows.forEach((row, i) => {
    if (mustBeSeen(row)) isShown.fill(true, Math.max(0, i - CONTEXT_ROWS), i + CONTEXT_ROWS + 1)
  })
  const sections: Section[] = []
  for (let start = 0, end; start < rows.length; start = end) {
    end = isShown.indexOf(!isShown[start], start)
    if (end < 0) end = rows.length
    sections.push({ start, isFoldable: !isShown[start] && end - start >= SHORTEST_FOLD, rows: rows.slice(start, end) })
  }
  return sections
}

/** For side by side: added rows move up, beside the removed rows that they follow. */
export function pairRows(rows: DiffRow[]): RowPair[] {
  const pairs: RowPair[] = []
  let firstUnpaired = 0
  for (const row of rows) {
    if (row.kind === 'removed') pairs.push({ left: row, right: null })
    else if (row.kind === 'added' && firstUnpaired < pairs.length) pairs[firstUnpaired++]!.right = row
    else firstUnpaired = pairs.push({ left: row.kind === 'added' ? null : row, right: row })
  }
  return pairs
}
