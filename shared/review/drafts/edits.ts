import { EDITED_PREFIX } from '../../protocol/drafts/fields'
import {
  fieldProblem,
  isField,
  isLongText,
  keysOf,
  labelOf,
  parseRequest,
  valuesIn,
} from '../../protocol/drafts/request'
import type { DraftRequest, SettingKey, SettingValues } from '../../protocol/drafts/request'

export type Edits = { edits?: Partial<Record<SettingKey, string>>; leftOut?: SettingKey[] }
export type Edited = { request: DraftRequest; isEdited: boolean; problems: string[] }

/** A short value loses the spaces around it. A text stays as it was typed. */
export const tidyValue = (key: SettingKey, typed: string): string => (isLongText(key) ? typed : typed.trim())

/** Why the owner cannot sign this value, in a sentence. */
export function valueProblem(key: SettingKey, value: string | null): string | undefined {
  if (isField(key))
    return fieldProblem(key, value ?? '', 'writer')
      ?.replace(key, `The ${labelOf(key)}`)
      .concat('.')
  const file = parseRequest({ path: labelOf(key), content: value }, 'file', 'writer')
  return file.ok ? undefined : `${file.error.replace(/^content/, labelOf(key)).replace(/^path/, "The file's name")}.`
}

function withValues(request: DraftRequest, values: SettingValues): DraftRequest {
  switch (request.action) {
    case 'create':
      return { ...request, ...values } as DraftRequest
    case 'update':
      return { action: 'update', agentName: request.agentName, ...values } as DraftRequest
    case 'file':
      return { ...request, content: Object.values(values)[0] ?? null }
  }
}

/** An edit changes a value that the draft sets, and adds none. Only an update can have a part left out. */
export function applyEdits(sent: DraftRequest, { edits = {}, leftOut = [] }: Edits): Edited {
  const sentValues = valuesIn(sent)
  const values = { ...sentValues }
  const problems: (string | undefined)[] = []
  for (const key of keysOf(edits).filter((each) => edits[each] !== sentValues[each] && !leftOut.includes(each))) {
    if (sentValues[key] === undefined) problems.push(`The draft does not set the ${labelOf(key)}.`)
    else problems.push(valueProblem(key, (values[key] = tidyValue(key, edits[key] ?? ''))))
  }
  const kept = keysOf(values).filter((key) => !leftOut.includes(key))
  if (kept.length === 0) problems.push('Every part is left out, so there is nothing to accept.')
  else if (sent.action === 'update') for (const key of leftOut) delete values[key]
  else if (kept.length < keysOf(values).length) problems.push('A new agent needs both its name and its prompt.')

  const isEdited = keysOf(sentValues).some((key) => values[key] !== sentValues[key])
  return {
    request: isEdited ? withValues(sent, values) : sent,
    isEdited,
    problems: problems.filter((each) => each !== undefined),
  }
}

export function reasonToSend(typed: string, isEdited: boolean): string | undefined {
  const reason = typed.trim()
  if (!isEdited) return reason || undefined
  return reason ? `${EDITED_PREFIX}: ${reason}` : EDITED_PREFIX
}

/** One request for all the fields, and one for each file, since an event holds one request. */
export function requestsFor(agentName: string, values: SettingValues): DraftRequest[] {
  const fields = keysOf(values).filter(isField)
  const update = { action: 'update', agentName, ...Object.fromEntries(fields.map((field) => [field, values[field]])) }
  const files = keysOf(values)
    .filter((key) => !isField(key))
    .map((key): DraftRequest => ({ action: 'file', path: labelOf(key), content: values[key] ?? null }))
  return fields.length > 0 ? [update as DraftRequest, ...files] : files
}
