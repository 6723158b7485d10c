import type { ReactNode } from 'react'
import type { Field } from '../../shared/drafts/fields'
import { Icon } from '../components/Icon'
import { AgentText } from '../components/text/AgentText'
import { TextDiff } from '../components/text/TextDiff'
import { fieldTitle } from './wording'

/** A `before` of null shows `after` on its own. An empty value is one that is not set. */
type Props = { field: Field; before: string | null; after: string; caption: ReactNode; label?: string }

const Value = ({ text }: { text: string }) => (text ? <AgentText text={text} /> : <i>not set</i>)

export function FieldChange({ field, before, after, caption, label = fieldTitle(field) }: Props) {
  if (field === 'systemPrompt') return <TextDiff {...{ label, before, after, caption }} />
  return (
    <div className="history-field card" role="group" aria-label={label}>
      <span className="muted">{label}</span>
      <span>
        {before === null || before === after ? (
          <Value text={after} />
        ) : (
          <>
            <del>
              <Value text={before} />
            </del>{' '}
            <Icon name="arrow" />
            <span className="visually-hidden">becomes</span>{' '}
            <ins>
              <Value text={after} />
            </ins>
          </>
        )}
      </span>
      <span className="muted small">{caption}</span>
    </div>
  )
}
