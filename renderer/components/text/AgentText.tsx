import type { ReactNode } from 'react'
import { describeHidden, HIDDEN_KINDS, splitHidden, type HiddenRun } from '../../../shared/review/text/hidden'
import './text.css'

/** Thousands of boxes in one line would stall the window, so past this many the names are in plain brackets. */
export const MOST_BOXES = 200

export const inBrackets = (run: HiddenRun): string => `[${describeHidden(run)}]`

/** Drawn in place of hidden characters, so that none reaches the page. */
export function HiddenBox({ run }: { run: HiddenRun }): ReactNode {
  return (
    <span className="hidden-text" dir="ltr" title={`Here the text has ${HIDDEN_KINDS[run.kind]}`}>
      {describeHidden(run)}
    </span>
  )
}

/** Text that someone else wrote, inline. Its direction cannot spill into what surrounds it. */
export function AgentText({ text, isOneLine }: { text: string; isOneLine?: boolean }): ReactNode {
  const parts = splitHidden(text, { isOneLine })
  const rest = parts.splice(2 * MOST_BOXES).map((part) => (typeof part === 'string' ? part : inBrackets(part)))
  return (
    <bdi className="agent-text">
      {parts.map((part) => (typeof part === 'string' ? part : <HiddenBox key={part.start} run={part} />))}
      {rest.join('')}
    </bdi>
  )
}
