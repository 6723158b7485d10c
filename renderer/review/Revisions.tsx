import { useMemo, useState } from 'react'
import type { Review, Revision } from '../../shared/api/inbox'
import { counted, grouped } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { ListBox } from '../components/ListBox'
import { fullTime } from '../components/time'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useCall } from '../state/useCall'
import { Comparison } from './Comparison'

type Props = { review: Review; onOpen: (id: string) => void }

const idOf = ({ id }: Revision): string => id

/** Only the two revisions that are compared are loaded, and only the rows in view are drawn. */
function RevisionBrowser({ review, onOpen }: Props) {
  const revisions = useMemo<Revision[]>(() => [review, ...review.older], [review])
  const [picks, setPicks] = useState<{ from?: string; to?: string }>({})
  const fromId = (revisions.find(({ id }) => id === picks.from) ?? review.older[0] ?? review).id
  const toId = (revisions.find(({ id }) => id === picks.to) ?? review).id
  const from = useCall('revision', { id: fromId })
  const to = useCall('revision', { id: toId })
  const openFrom = (): void => onOpen(fromId)
  useShortcuts('Review', [
    { key: 'I', label: 'Review the compared revision on its own', disabled: fromId === review.id, run: openFrom },
  ])

  const numberAt = (index: number): string => grouped(revisions.length - index)
  const list = (end: 'from' | 'to', label: string, activeKey: string) => (
    <div>
      <p className="muted small">{label}</p>
      <ListBox
        className="card"
        label={label}
        items={revisions}
        keyOf={idOf}
        rowHeight={29}
        activeKey={activeKey}
        onActivate={({ id }) => setPicks({ ...picks, [end]: id })}
      >
        {({ sentAt }, index) => (
          <>
            Revision {numberAt(index)} <span className="muted small push-end truncate">{fullTime(sentAt)}</span>
          </>
        )}
      </ListBox>
    </div>
  )

  return (
    <>
      <div className="revision-lists">
        {list('from', 'Compare', fromId)}
        {list('to', 'With', toId)}
      </div>
      {from.value && to.value && <Comparison label="Between revisions" from={from.value} to={to.value} />}
      {[from, to].some(({ value, error }) => value === null || error !== null) && (
        <p className="muted">That revision cannot be read. Pick another.</p>
      )}
      {fromId !== review.id && (
        <p>
          <Button variant="link" onClick={openFrom}>
            Review revision {numberAt(revisions.findIndex(({ id }) => id === fromId))} on its own
          </Button>
        </p>
      )}
    </>
  )
}

/** The comparison opens above the draft's own changes and never in their place, since those are what is signed. */
export function Revisions({ review, onOpen }: Props) {
  const [isOpen, setOpen] = useState(false)
  useShortcuts('Review', [{ key: 'R', label: 'Compare revisions', run: () => setOpen(!isOpen) }])
  return (
    <div className="card aside">
      <div className="aside-summary">
        <p>
          <strong>Revision {grouped(review.older.length + 1)}.</strong> Deciding it supersedes{' '}
          {counted(review.older.length, 'older revision')}.
        </p>
        <Button size="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Compare revisions
        </Button>
      </div>
      {isOpen && <RevisionBrowser review={review} onOpen={onOpen} />}
    </div>
  )
}
