import { useMemo, useRef, type ReactNode } from 'react'
import { wholeText, type Row } from '../../../shared/review/text/diff-layout'
import { Lines } from '../../../shared/review/text/lines'
import { DiffRow } from './DiffRow'
import { useExactCopy } from './exact-copy'
import { Gradually } from './Gradually'
import { isSwallowed, sheetOf } from './sheet'
import './diff.css'

type Props = {
  label: string
  text: string
  /** Fills a column before each line, which counts from 1. A line that has something there starts a new group. */
  annotate?: (line: number) => ReactNode
}

/** A text in numbered lines. */
export function PlainText({ label, text, annotate }: Props): ReactNode {
  const { sheets, rows } = useMemo(() => {
    const sheet = sheetOf(new Lines(text))
    const both = { before: sheet, after: sheet }
    return { sheets: both, rows: wholeText(sheet.lines).filter((row) => !isSwallowed(row, both)) }
  }, [text])
  const body = useRef<HTMLDivElement>(null)
  useExactCopy(body, sheets)
  const draw = (row: Row): ReactNode => (
    <div key={row.after} className="plain-line">
      {annotate && <span className="plain-note">{annotate(row.after! + 1)}</span>}
      <DiffRow row={row} sheets={sheets} view="full" />
    </div>
  )
  return (
    <div className="card text-diff diff-body" role="group" aria-label={label} ref={body}>
      {rows.length > 0 ? <Gradually items={rows} draw={draw} /> : <p className="diff-empty">The text is empty.</p>}
    </div>
  )
}
