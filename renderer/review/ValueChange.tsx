import type { ReactNode } from 'react'
import { Icon } from '../components/Icon'
import { AgentText } from '../components/text/AgentText'

type Props = { label: string; before: string | null; after: string; note?: ReactNode }

/** One row of a `.value-table`, for a short field. */
export function ValueChange({ label, before, after, note }: Props) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {before === after ? (
          <span>
            <AgentText text={after} /> <span className="muted">(no change)</span>
          </span>
        ) : (
          <span>
            {before !== null && (
              <>
                <span className="visually-hidden">from </span>
                <del>
                  <AgentText text={before} />
                </del>{' '}
                <Icon name="arrow" /> <span className="visually-hidden">to </span>
              </>
            )}
            <ins>
              <AgentText text={after} />
            </ins>
          </span>
        )}
        {note && <span className="muted small">{note}</span>}
      </dd>
    </div>
  )
}
