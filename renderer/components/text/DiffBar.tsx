import { FoldVertical, MoveVertical, UnfoldVertical } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted, grouped } from '../../../shared/protocol/base/text'
import type { Diff, Move } from '../../../shared/review/text/diff'
import type { Bar, Fold, LayoutChanges } from '../../../shared/review/text/diff-layout'
import { isBlank, type Lines } from '../../../shared/review/text/lines'
import { indicesIn, type Span } from '../../../shared/review/text/spans'
import { Badge } from '../Badge'
import { Checkbox } from '../Checkbox'
import { Icon, type IconName } from '../Icon'
import { AgentText } from './AgentText'

/** The numbers of the changes that the owner does not take. */
export type Selection = { leftOut: readonly number[]; onChange: (leftOut: number[]) => void }

type FrameProps = {
  change: number
  selection: Selection | undefined
  icon?: IconName | undefined
  title?: ReactNode
  children: ReactNode
}

function BarFrame({ change, selection, icon, title, children }: FrameProps) {
  const isChoice = selection !== undefined && change > 0
  const isLeftOut = isChoice && selection.leftOut.includes(change)
  return (
    <div className="diff-bar">
      {isChoice && (
        <Checkbox
          label={`Include change ${change}`}
          isLabelHidden
          checked={!isLeftOut}
          onChange={(isIncluded) =>
            selection.onChange(
              isIncluded ? selection.leftOut.filter((each) => each !== change) : [...selection.leftOut, change],
            )
          }
        />
      )}
      {icon && <Icon name={icon} />}
      <span className="diff-bar-title">
        {isChoice && `Change ${change}${title ? ' · ' : ''}`}
        {title}
      </span>
      {isLeftOut && <Badge>Left out: the old text stays</Badge>}
      {children}
    </div>
  )
}

function FoldButton({ isOpen, onClick, children }: { isOpen: boolean; onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="diff-fold" aria-expanded={isOpen} onClick={onClick}>
      <Icon name={isOpen ? FoldVertical : UnfoldVertical} />
      {children}
    </button>
  )
}

const quoted = (title: string): ReactNode => (
  <>
    “<AgentText text={title} />”
  </>
)

const writtenLines = (lines: Lines, span: Span): number[] =>
  indicesIn(span).filter((line) => !isBlank(lines.all[line]!))

function describeMove({ before, after }: Diff, move: Move): ReactNode {
  const written = writtenLines(after, move.after)
  const [from, to] = [writtenLines(before, move.before)[0] ?? move.before.start, written[0] ?? move.after.start]
  const heading = after.headingOn(to)
  const placeIn = (lines: Lines, line: number): ReactNode => {
    const section = heading === undefined ? lines.sectionOf(line) : undefined
    return (
      <>
        line {line + 1}
        {section !== undefined && <> in {quoted(section)}</>}
      </>
    )
  }
  const moreSections = heading === undefined ? 0 : after.headingsIn(move.after) - 1
  const isEdited = move.passages.some(({ kind, change }) => kind === 'edited' && change !== move.change)
  return (
    <>
      {heading === undefined ? counted(written.length, 'line') : quoted(heading)}
      {moreSections > 0 && ` and ${counted(moreSections, 'more section')}`} moved from {placeIn(before, from)} to{' '}
      {placeIn(after, to)}, with {isEdited ? 'the changes below' : 'the same words'}
      {move.blankLines > 0 && ` · ${counted(move.blankLines, 'blank line')} changed`}
    </>
  )
}

type Props = {
  bar: Bar
  diff: Diff
  selection: Selection | undefined
  opened: ReadonlySet<string>
  onToggle: (fold: Fold) => void
}

export function DiffBar({ bar: { change, section, move, above, inside }, diff, selection, opened, onToggle }: Props) {
  if (!selection && !move && !above && section === undefined) return <div className="diff-divider" />
  const title = move ? describeMove(diff, move) : section !== undefined && <AgentText text={section} />
  return (
    <BarFrame change={change} selection={selection} icon={move && MoveVertical} title={title}>
      {above && (
        <FoldButton isOpen={opened.has(above.id)} onClick={() => onToggle(above)}>
          {counted(above.rows.length, 'unchanged line')}
        </FoldButton>
      )}
      {inside && (
        <FoldButton isOpen={opened.has(inside.id)} onClick={() => onToggle(inside)}>
          {opened.has(inside.id) ? 'Hide' : 'Show'} {counted(inside.rows.length, 'line')}
        </FoldButton>
      )}
    </BarFrame>
  )
}

export const describeLayout = ({ rewrapped, toCrlf, toLf }: LayoutChanges): string[] => [
  ...(rewrapped > 0 ? [`${counted(rewrapped, 'line')} only re-wrapped`] : []),
  ...(toCrlf > 0 ? [`${grouped(toCrlf)} line ${toCrlf === 1 ? 'end' : 'ends'} changed from LF to CRLF`] : []),
  ...(toLf > 0 ? [`${grouped(toLf)} line ${toLf === 1 ? 'end' : 'ends'} changed from CRLF to LF`] : []),
]

type LayoutProps = { layout: LayoutChanges; selection: Selection | undefined; isShown: boolean; onToggle: () => void }

/** The last change: all the lines that have the same words in another layout. */
export function LayoutBar({ layout, selection, isShown, onToggle }: LayoutProps) {
  if (layout.change === undefined) return null
  const title = [layout.rewrapped > 0 && 'Re-wrapping', layout.toCrlf + layout.toLf > 0 && 'Line ends']
    .filter(Boolean)
    .join(' · ')
  return (
    <BarFrame change={layout.change} selection={selection} title={`${title}, with the same words`}>
      <FoldButton isOpen={isShown} onClick={onToggle}>
        {isShown ? 'Hide' : 'Show'} these lines
      </FoldButton>
    </BarFrame>
  )
}
