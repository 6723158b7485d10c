import {
  fieldsOf,
  RESPOND_TO,
  type DraftRequest,
  type Field,
  type FieldValues,
} from '../../shared/protocol/drafts/fields'
import { splitHidden } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { Select, TextArea, TextField } from '../components/fields'
import { ACCESS_MEANINGS, fieldTitle } from './wording'

type Props = { request: DraftRequest; edits: FieldValues; onChange: (edits: FieldValues) => void }

const withoutHidden = (text: string): string =>
  splitHidden(text)
    .filter((part) => typeof part === 'string')
    .join('')

export function Editor({ request, edits, onChange }: Props) {
  const fields = fieldsOf(request)
  const valueOf = (field: Field): string => edits[field] ?? request[field] ?? ''
  /** A value that is back to what the agent sent is no longer an edit. */
  const rewrite = (next: (field: Field) => string): void =>
    onChange(
      Object.fromEntries(
        fields.map((field) => [field, next(field)] as const).filter(([field, value]) => value !== request[field]),
      ),
    )

  function control(field: Field) {
    const shared = {
      label: fieldTitle(field),
      value: valueOf(field),
      onChange: (value: string) => rewrite((each) => (each === field ? value : valueOf(each))),
    }
    if (field === 'systemPrompt') return <TextArea key={field} {...shared} />
    if (field !== 'respondTo') return <TextField key={field} {...shared} />
    return (
      <Select key={field} {...shared}>
        {RESPOND_TO.map((value) => (
          <option key={value} value={value}>
            {value}: {ACCESS_MEANINGS[value]?.toLowerCase()}
          </option>
        ))}
      </Select>
    )
  }

  return (
    <div className="card editor stack" role="group" aria-label="Edit before accepting">
      {fields.map(control)}
      <div className="cluster">
        <p className="muted small">The agent is told that you edited its draft.</p>
        {fields.some((field) => withoutHidden(valueOf(field)) !== valueOf(field)) && (
          <Button size="small" onClick={() => rewrite((field) => withoutHidden(valueOf(field)))}>
            Remove hidden characters
          </Button>
        )}
        <Button size="small" disabled={fieldsOf(edits).length === 0} onClick={() => onChange({})}>
          Discard edits
        </Button>
      </div>
    </div>
  )
}
