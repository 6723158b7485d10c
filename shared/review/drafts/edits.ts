import {
  EDITED_PREFIX,
  FIELD_LABELS,
  fieldsOf,
  type DraftRequest,
  type FieldValues,
} from '../../protocol/drafts/fields'
import { parseRequest } from '../../protocol/drafts/payloads'

export type Edited = { request: DraftRequest; isEdited: boolean; problems: string[] }

/** An edit changes the value of a field that the draft sets. It cannot add a field, or clear one. */
export function applyEdits(sent: DraftRequest, edits: FieldValues = {}): Edited {
  const changed: FieldValues = {}
  const problems: string[] = []
  for (const field of fieldsOf(edits)) {
    const typed = edits[field] ?? ''
    if (typed === sent[field]) continue
    const value = field === 'systemPrompt' ? typed : typed.trim()
    const checked = parseRequest({ agentName: 'any', [field]: value }, 'update', 'writer')
    if (sent[field] === undefined) problems.push(`The draft does not set the ${FIELD_LABELS[field]}.`)
    else if (value !== sent[field]) changed[field] = value
    if (!checked.ok) problems.push(`${checked.error.replace(field, `The ${FIELD_LABELS[field]}`)}.`)
  }
  const isEdited = fieldsOf(changed).length > 0
  return { request: isEdited ? { ...sent, ...changed } : sent, isEdited, problems }
}

export function reasonToSend(typed: string, isEdited: boolean): string | undefined {
  const reason = typed.trim()
  if (!isEdited) return reason || undefined
  return reason ? `${EDITED_PREFIX}: ${reason}` : EDITED_PREFIX
}
