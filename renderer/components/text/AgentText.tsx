import type { ReactNode } from 'react'
import { describeHidden, spellOut, splitHidden, type HiddenKind } from '../../../shared/review/text/hidden'
import './text.css'

const MEANINGS: Record<HiddenKind, string> = {
  direction: 'Hidden: changes the direction in which text is shown',
  tags: 'Hidden: tag characters, which a model can read and a person cannot see',
  control: 'Hidden: a control character',
  invisible: 'Hidden: drawn as nothing, or differently on each computer',
}

/** Thousands of boxes in one line would stall the window, so past this many parts the names are in plain brackets. */
const MOST_PARTS = 400

/** The text with each hidden character replaced by its name, so that none reaches the page. */
export function spelledOut(text: string): ReactNode {
  const parts = splitHidden(text)
  const firstLeft = parts.slice(MOST_PARTS).find((part) => typeof part !== 'string')
  if (firstLeft) parts.splice(parts.indexOf(firstLeft), Infinity, spellOut(text.slice(firstLeft.start)))
  return parts.map((part) =>
    typeof part === 'string' ? (
      part
    ) : (
      <span key={part.start} className="hidden-text" dir="ltr" title={MEANINGS[part.kind]}>
        {describeHidden(part)}
      </span>
    ),
  )
}

/** Text that someone else wrote, inline. Its direction cannot spill into what surrounds it. */
export function AgentText({ text }: { text: string }): ReactNode {
  return <bdi className="agent-text">{spelledOut(text)}</bdi>
}
