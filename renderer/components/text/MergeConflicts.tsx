import { GitMerge } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { counted } from '../../../shared/protocol/base/text'
import type { Conflict, Merge } from '../../../shared/review/text/merge'
import { Button } from '../Button'
import { Icon } from '../Icon'
import { RadioGroup } from '../RadioGroup'
import { AgentText } from './AgentText'
import './cards.css'

type Props = { merge: Merge; onMerged: (text: string) => void; onCancel: () => void }

function inTurn({ current, proposed }: Conflict): string {
  const needsBreak = current !== '' && proposed !== '' && !current.endsWith('\n')
  return current + (needsBreak ? '\n' : '') + proposed
}

const SETTLEMENTS = {
  current: { label: 'Keep the current text', settle: ({ current }: Conflict) => current },
  proposed: { label: 'Take the draft’s', settle: ({ proposed }: Conflict) => proposed },
  both: { label: 'Keep both', settle: inTurn },
}
type Choice = keyof typeof SETTLEMENTS
const OPTIONS = Object.entries(SETTLEMENTS).map(([value, { label }]) => ({ value: value as Choice, label }))

function Version({ title, text }: { title: string; text: string }) {
  return (
    <div className="conflict-version">
      <span className="muted small">{title}</span>
      <p>{text === '' ? <span className="muted">Nothing</span> : <AgentText text={text.replace(/\r?\n$/, '')} />}</p>
    </div>
  )
}

/** The places where the draft and a later change collide. Nothing is chosen for the owner. */
export function MergeConflicts({ merge, onMerged, onCancel }: Props): ReactNode {
  // Choices are kept by the conflict's words, so a merge that is made again keeps those that still apply and no other.
  const [choices, setChoices] = useState<Record<string, Choice>>({})
  const conflicts = merge.parts.filter((part) => typeof part !== 'string')
  const keyOf = (conflict: Conflict): string => JSON.stringify([conflicts.indexOf(conflict), conflict])
  const unsettled = conflicts.filter((conflict) => !choices[keyOf(conflict)]).length
  const merged = (): string =>
    merge.parts
      .map((part) => (typeof part === 'string' ? part : SETTLEMENTS[choices[keyOf(part)]!].settle(part)))
      .join('')
  return (
    <section className="card conflicts" aria-label="Merge conflicts">
      <div className="card-header">
        <Icon name={GitMerge} />
        <strong>Merge</strong>
        <span className="muted small">
          The draft and a later change collide in {counted(conflicts.length, 'place')}. The rest merges by itself.
        </span>
      </div>
      {conflicts.map((conflict, i) => (
        <div key={keyOf(conflict)} className="conflict">
          <Version title="The agent started from" text={conflict.base} />
          <Version title="Current text" text={conflict.current} />
          <Version title="The draft" text={conflict.proposed} />
          <RadioGroup
            label={`Conflict ${i + 1}`}
            options={OPTIONS}
            value={choices[keyOf(conflict)] ?? null}
            onChange={(choice) => setChoices({ ...choices, [keyOf(conflict)]: choice })}
          />
        </div>
      ))}
      <div className="card-body cluster">
        <span className="muted small">
          {unsettled > 0
            ? `${counted(unsettled, 'conflict')} left to settle`
            : 'You can review and edit the result before you accept it.'}
        </span>
        <Button className="push-end" onClick={onCancel}>
          Cancel
        </Button>
        <Button variant="primary" disabled={unsettled > 0} onClick={() => onMerged(merged())}>
          Use this text
        </Button>
      </div>
    </section>
  )
}
