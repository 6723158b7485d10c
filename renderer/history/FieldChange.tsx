import type { Field } from '../../shared/protocol/drafts/fields'
import { TextDiff } from '../components/text/TextDiff'
import '../review/review.css'
import { ValueChange } from '../review/ValueChange'
import { fieldTitle } from '../review/wording'

/** A `before` of null shows `after` on its own. An empty value is one that a Buzz record leaves unset. */
type Props = { field: Field; before: string | null; after: string; caption: string; isEdit?: boolean }

const NOT_SET = '(not set)'

export function FieldChange({ field, before, after, caption, isEdit }: Props) {
  const label = isEdit ? 'Your edit' : fieldTitle(field)
  if (field === 'systemPrompt') return <TextDiff {...{ label, before, after, caption }} hasShortcuts={!isEdit} />
  return (
    <dl className="card value-table" data-plain={before === null || undefined}>
      <ValueChange label={label} before={before === '' ? NOT_SET : before} after={after || NOT_SET} note={caption} />
    </dl>
  )
}
