import { MessageSquarePlus } from 'lucide-react'
import { memo, useEffect, useRef, type KeyboardEvent } from 'react'
import type { Row, SideName } from '../../../shared/review/text/diff-layout'
import { Icon } from '../Icon'
import { LineText } from './LineText'
import type { Place, Sheets } from './sheet'

type Props = {
  row: Row
  sheets: Sheets
  view: 'unified' | 'split' | 'full'
  isLeftOut?: boolean
  /** The row scrolls into view each time that this is a new object. */
  target?: object | undefined
  onComment?: ((place: Place) => void) | undefined
  /** Tab stops at one comment button in each change, and the arrow keys reach the others. */
  isTabStop?: boolean
}

function moveBetweenLines(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key]
  if (!step) return
  const buttons = [...event.currentTarget.closest('.diff-body')!.querySelectorAll<HTMLElement>('.diff-comment-button')]
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus()
  event.preventDefault()
  event.stopPropagation()
}

export const DiffRow = memo(function DiffRow({ row, sheets, view, isLeftOut, target, onComment, isTabStop }: Props) {
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (target) element.current?.scrollIntoView({ block: 'center' })
  }, [target])

  function half(side: SideName, numbered: SideName[]) {
    const line = row[side]
    if (line === null) return <div className="diff-line diff-absent" />
    const isOld = side === 'before'
    return (
      <div className="diff-line" data-change={row.isChanged ? side : undefined}>
        {numbered.map((each) => (
          <span key={each} className="diff-number" data-number={row[each] === null ? '' : row[each] + 1} />
        ))}
        <span className="diff-sign" />
        <LineText sheets={sheets} side={side} line={line} excerpt={row.excerpt} />
        {onComment && (row.isChanged || !isOld) && (
          <button
            type="button"
            className="diff-comment-button"
            aria-label={`Comment on ${isOld ? 'old ' : ''}line ${line + 1}`}
            tabIndex={isTabStop ? 0 : -1}
            onKeyDown={moveBetweenLines}
            onClick={() => onComment({ side, line: line + 1 })}
          >
            <Icon name={MessageSquarePlus} />
          </button>
        )}
      </div>
    )
  }

  return (
    <div
      ref={element}
      className="diff-row"
      data-view={view}
      data-moved={row.isMoved || undefined}
      data-left-out={isLeftOut || undefined}
      aria-current={target ? 'location' : undefined}
    >
      {view === 'split' && half('before', ['before'])}
      {view === 'unified'
        ? half(row.after === null ? 'before' : 'after', ['before', 'after'])
        : half('after', ['after'])}
    </div>
  )
})
