import { Fragment, type ReactNode } from 'react'
import type { DiffRow, Piece } from '../../../shared/review/text/diff-old'
import { codePointLabel } from '../../../shared/review/text/hidden'
import { spelledOut } from './AgentText'

const MARKS = { same: '', added: '+', removed: '−', changed: '±' }
const BLANKS: Record<string, string> = { ' ': '·', '\t': '→', '\n': '↵', '\r\n': 'CR↵' }
const BLANK_NAMES: Record<string, string> = { ' ': 'space', '\t': 'tab', '\n': 'line break', '\r\n': 'CRLF line break' }
const LINE_END = /\r?\n$/

function Blanks({ text }: { text: string }): ReactNode {
  const blanks = text.match(/\r\n|[^]/g) ?? []
  const spell = (names: Record<string, string>) => (blank: string) =>
    names[blank] ?? `[${codePointLabel(blank.charCodeAt(0))}]`
  return (
    <span className="diff-blank" role="img" aria-label={[...new Set(blanks)].map(spell(BLANK_NAMES)).join(', ')}>
      {blanks.map(spell(BLANKS)).join('')}
    </span>
  )
}

function drawPiece({ kind, text }: Piece, isWholeRow: boolean): ReactNode {
  const body = text.replace(LINE_END, '')
  if (kind === 'same') return spelledOut(body)
  const Change = kind === 'added' ? 'ins' : 'del'
  const isBlank = /^[\t\p{Zs}]*$/u.test(body)
  return (
    <Change>
      {isBlank ? <Blanks text={text} /> : spelledOut(body)}
      {!isBlank && !isWholeRow && body !== text && <Blanks text={text.slice(body.length)} />}
    </Change>
  )
}

/** One row of a diff, or with `side`, as much of it as belongs to that text. */
export function DiffLine({ row, side }: { row: DiffRow | null; side?: 'before' | 'after' }): ReactNode {
  if (!row) return <div className="diff-line diff-absent" />
  const otherSide = side && (side === 'before' ? 'added' : 'removed')
  return (
    <div className="diff-line">
      <span className="diff-number">{row[side ?? (row.kind === 'removed' ? 'before' : 'after')]}</span>
      <span className="diff-mark" aria-hidden>
        {MARKS[row.kind]}
      </span>
      <span className="diff-text" dir="auto">
        {row.pieces.map(
          (piece, i) =>
            piece.kind !== otherSide && <Fragment key={i}>{drawPiece(piece, row.pieces.length === 1)}</Fragment>,
        )}
      </span>
    </div>
  )
}
