import type { ReactNode } from 'react'
import { describeHidden, splitHidden, type HiddenKind } from '../../../shared/review/hidden'
import './text.css'

const MEANINGS: Record<HiddenKind, string> = {
  direction: 'Hidden: changes the direction in which text is shown',
  tags: 'Hidden: tag characters, which a model can read and a person cannot see',
  control: 'Hidden: a control character',
  invisible: 'Hidden: drawn as nothing, or differently on each computer',
}

/** The text with each hidden character replaced by its name, so that none reaches the page. */
export function spelledOut(text: string): ReactNode {
  return splitHidden(text).map((part) =>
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
