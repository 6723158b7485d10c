import type { ReactNode } from 'react'
import { AgentText } from '../components/text/AgentText'

type Props = { label: string; leading?: ReactNode; note?: ReactNode; children: ReactNode }

/** One short setting, in a `.value-rows` card. */
export function ValueRow({ label, leading, note, children }: Props) {
  return (
    <div className="value-row">
      {leading}
      <strong>
        <AgentText text={label} isOneLine />
      </strong>
      <span className="value-row-value">{children}</span>
      {note && <span className="muted small push-end">{note}</span>}
    </div>
  )
}
