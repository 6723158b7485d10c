import { useState } from 'react'
import { fieldsOf } from '../../shared/protocol/drafts/fields'
import type { Review, Revision } from '../../shared/api/inbox'
import { counted } from '../../shared/protocol/base/text'
import { Button } from '../components/Button'
import { Select } from '../components/fields'
import { TextDiff } from '../components/text/TextDiff'
import { fullTime } from '../components/time'
import { useShortcuts } from '../shortcuts/shortcuts'
import { ValueChange } from './ValueChange'
import { fieldTitle } from './wording'

const UNSET = '(not set)'

function Comparison({ from: { request: from }, to: { request: to } }: { from: Revision; to: Revision }) {
  const values = fieldsOf({ ...from, ...to }).filter((field) => field !== 'systemPrompt')
  return (
    <>
      {values.length > 0 && (
        <dl className="card value-table">
          {values.map((field) => (
            <ValueChange
              key={field}
              label={fieldTitle(field)}
              before={from[field] ?? UNSET}
              after={to[field] ?? UNSET}
            />
          ))}
        </dl>
      )}
      {(from.systemPrompt ?? to.systemPrompt) !== undefined && (
        <TextDiff label="Between revisions" before={from.systemPrompt ?? ''} after={to.systemPrompt ?? ''} />
      )}
    </>
  )
}

/** The comparison opens above the draft's own changes and never in their place, since those are what is signed. */
export function Revisions({ review, onOpen }: { review: Review; onOpen: (id: string) => void }) {
  const [isOpen, setOpen] = useState(false)
  const [picks, setPicks] = useState<{ from?: string; to?: string }>({})
  useShortcuts('Review', [{ key: 'R', label: 'Compare revisions', run: () => setOpen(!isOpen) }])

  const revisions: Revision[] = [review, ...review.older]
  const from = revisions.find(({ id }) => id === picks.from) ?? review.older[0] ?? review
  const to = revisions.find(({ id }) => id === picks.to) ?? review
  const picker = (end: 'from' | 'to', label: string, value: string) => (
    <Select label={label} value={value} onChange={(id) => setPicks({ ...picks, [end]: id })}>
      {revisions.map(({ id, sentAt }, index) => (
        <option key={id} value={id}>
          Revision {revisions.length - index}, {fullTime(sentAt)}
        </option>
      ))}
    </Select>
  )

  return (
    <div className="card revisions">
      <div className="revisions-summary">
        <p>
          <strong>Revision {revisions.length}.</strong> Deciding it supersedes{' '}
          {counted(review.older.length, 'older revision')}.
        </p>
        <Button size="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Compare revisions
        </Button>
      </div>
      {isOpen && (
        <>
          <div className="revisions-pickers">
            {picker('from', 'Compare', from.id)}
            {picker('to', 'With', to.id)}
          </div>
          <Comparison from={from} to={to} />
          {from !== review && (
            <p>
              <Button variant="link" onClick={() => onOpen(from.id)}>
                Review revision {revisions.length - revisions.indexOf(from)} on its own
              </Button>
            </p>
          )}
        </>
      )}
    </div>
  )
}
