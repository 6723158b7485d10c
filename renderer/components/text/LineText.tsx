import { Fragment, type ReactNode } from 'react'
import { hasUnseen } from '../../../shared/review/text/channels'
import { reachOf, type SideName } from '../../../shared/review/text/diff-layout'
import { codePointsOf, listCodePoints } from '../../../shared/review/text/hidden'
import { isBlank } from '../../../shared/review/text/lines'
import type { Mark } from '../../../shared/review/text/marks'
import { lengthOf, overlapping, type Span } from '../../../shared/review/text/spans'
import { HiddenBox, inBrackets, MOST_BOXES } from './AgentText'
import type { Sheet, Sheets } from './sheet'

const BLANKS: Record<string, { sign: string; name: string }> = {
  ' ': { sign: '·', name: 'space' },
  '\t': { sign: '→', name: 'tab' },
  '\n': { sign: '↵', name: 'line break' },
}

/** Cuts `whole` where the spans of `layer` begin and end. */
function cut<S extends Span, Part>(whole: Span, layer: S[], draw: (part: Span, covering?: S) => Part): Part[] {
  const parts: Part[] = []
  let at = whole.start
  for (const span of overlapping(layer, whole)) {
    if (span.start > at) parts.push(draw({ start: at, end: span.start }))
    parts.push(draw({ start: Math.max(at, span.start), end: (at = Math.min(span.end, whole.end)) }, span))
  }
  if (at < whole.end) parts.push(draw({ start: at, end: whole.end }))
  return parts
}

/** Anything drawn in place of the text says how much text it stands for, so that a copy can be exact. */
const standIn = (part: Span, children: ReactNode): ReactNode => (
  <span key={part.start} data-length={lengthOf(part)}>
    {children}
  </span>
)

const withoutLineEnd = ({ lines }: Sheet, { start, end }: Span): string =>
  lines.text.slice(start, end + Number(lines.text.startsWith('\r\n', end - 1))).replace(/\r?\n$/, '')

function drawText(sheet: Sheet, span: Span): ReactNode {
  if (overlapping(sheet.hidden, span).length > MOST_BOXES)
    return standIn(
      span,
      cut(span, sheet.hidden, (part, run) => (run ? inBrackets(run) : withoutLineEnd(sheet, part))).join(''),
    )
  return cut(span, sheet.hidden, (part, run) => {
    if (run) return standIn(part, run.start === part.start && <HiddenBox run={run} />)
    return cut(part, sheet.found, (piece, found) =>
      found ? <mark key={piece.start}>{withoutLineEnd(sheet, piece)}</mark> : withoutLineEnd(sheet, piece),
    )
  })
}

/** A change that would be drawn as nothing is drawn as signs, or by its code points. */
function drawChanged(sheet: Sheet, part: Span, mark: Mark): ReactNode {
  const { text } = sheet.lines
  if (overlapping(sheet.hidden, part).length > 0 || /[^\s\p{DI}]/u.test(text.slice(mark.start, mark.end)))
    return drawText(sheet, part)
  const characters = [...text.slice(part.start, part.end).replace('\r\n', '\n')]
  const spell = (as: 'sign' | 'name') => (character: string) =>
    BLANKS[character]?.[as] ??
    (hasUnseen(character) || as === 'name' ? `[${listCodePoints(codePointsOf(character))}]` : '°')
  const name = [...new Set(characters)].map(spell('name')).join(', ')
  return standIn(
    part,
    <span role="img" aria-label={name} title={name}>
      {characters.map(spell('sign')).join('')}
    </span>,
  )
}

type Props = { sheets: Sheets; side: SideName; line: number; excerpt?: Span | undefined }

/** The words of one line, which counts from 0. */
export function LineText({ sheets, side, line, excerpt }: Props) {
  const sheet = sheets[side]
  const whole = reachOf(sheet.lines, line)
  const reach = {
    start: Math.max(whole.start, excerpt?.start ?? 0),
    end: Math.min(whole.end, excerpt?.end ?? Infinity),
  }
  const Changed = side === 'before' ? 'del' : 'ins'
  const parts = cut(reach, sheet.marks, (part, mark) => {
    if (!mark) return <Fragment key={part.start}>{drawText(sheet, part)}</Fragment>
    if (mark.twin === undefined) return <Changed key={part.start}>{drawChanged(sheet, part, mark)}</Changed>
    const otherLine = sheets[side === 'before' ? 'after' : 'before'].lines.lineAt(mark.twin) + 1
    const note = `moved ${side === 'before' ? 'to' : 'from'} line ${otherLine}`
    return (
      <span key={part.start} className="diff-moved-words" data-note={part.end === mark.end ? note : undefined}>
        {drawText(sheet, part)}
      </span>
    )
  })
  return (
    <span className="diff-text" dir="auto" data-side={side} data-start={reach.start}>
      {reach.start > whole.start && <span data-note="…" />}
      {parts}
      {!isBlank(sheet.lines.text.slice(reach.end, whole.end)) && <span data-note="…" />}

      {reach.start === sheet.lines.text.length && <span data-note="line break at the end" />}
    </span>
  )
}
