import { isRecord } from '../base/json'
import { fail, ok, type Result } from '../base/result'
import { byteCount, codePointCount, grouped } from '../base/text'
import { FIELD_LABELS, FIELD_LIMITS, FIELDS, fieldsOf, FILE_LIMITS, RESPOND_TO } from './fields'
import type { Field, FieldValues } from './fields'

export const ACTIONS = ['create', 'update', 'file'] as const
export type Action = (typeof ACTIONS)[number]

export type CreateRequest = { action: 'create'; displayName: string; systemPrompt: string }
/** It sets at least one field. */
export type UpdateRequest = { action: 'update'; agentName: string } & FieldValues
/** `content` is the file's text, byte for byte. Null deletes the file. */
export type FileRequest = { action: 'file'; path: string; content: string | null }
export type DraftRequest = CreateRequest | UpdateRequest | FileRequest

/** An agent's settings are its six fields and its files. */
export type SettingKey = Field | `file:${string}`
/** Null is a file that was deleted. */
export type SettingValues = Partial<Record<SettingKey, string | null>>

/** Other writers keep only to the limits that NIP-AD states, so a reader asks no more of them than that. */
export type Role = 'reader' | 'writer'

export const fileKey = (path: string): SettingKey => `file:${path}`
export const isField = (key: string): key is Field => (FIELDS as readonly string[]).includes(key)
export const isSettingKey = (key: string): key is SettingKey => isField(key) || key.startsWith('file:')
export const pathOf = (key: SettingKey): string | undefined => (isField(key) ? undefined : key.slice('file:'.length))
export const labelOf = (key: SettingKey): string => (isField(key) ? FIELD_LABELS[key] : key.slice('file:'.length))
/** Prompts and files have lines. The other settings are a word or two. */
export const isLongText = (key: SettingKey): boolean => key === 'systemPrompt' || !isField(key)

export const keysOf = (values: SettingValues): SettingKey[] =>
  (Object.keys(values) as SettingKey[]).filter((key) => values[key] !== undefined)

/** What a request sets, in the order that a review shows it. */
export function valuesIn(request: DraftRequest): SettingValues {
  switch (request.action) {
    case 'create':
    case 'update':
      return Object.fromEntries(fieldsOf(request).map((field) => [field, (request as FieldValues)[field]]))
    case 'file':
      return { [fileKey(request.path)]: request.content }
  }
}

/** The name by which a request calls its agent. A file is always about its sender, and names nobody. */
export function nameIn(request: DraftRequest): string | undefined {
  switch (request.action) {
    case 'create':
      return request.displayName
    case 'update':
      return request.agentName
    case 'file':
      return undefined
  }
}

/** The request as it stands on the wire, where the action is beside it. */
export const bodyOf = ({ action: _, ...body }: DraftRequest): Record<string, string | null | undefined> => body

export function lengthProblem(name: string, value: string, limit: number): string | undefined {
  const length = value.length > limit ? codePointCount(value) : 0
  return length > limit ? `${name} has ${grouped(length)} characters, and the limit is ${grouped(limit)}` : undefined
}

export function fieldProblem(field: Field | 'agentName', value: string, role: Role): string | undefined {
  if (field === 'respondTo')
    return RESPOND_TO.some((choice) => choice === value) ? undefined : 'respondTo must be "owner-only" or "anyone"'
  if (role === 'writer' && value.trim() === '') return `${field} is blank`
  if (role === 'writer' && !value.isWellFormed()) return `${field} holds half of a character (a lone surrogate)`
  const isLimited = role === 'writer' || field === 'displayName' || field === 'systemPrompt'
  return isLimited ? lengthProblem(field, value, FIELD_LIMITS[field]) : undefined
}

/** A null or empty optional field is absent: neither can clear a value. */
function parseFields<Name extends Field | 'agentName'>(
  body: Record<string, unknown>,
  required: readonly Name[],
  optional: readonly Field[],
  role: Role,
): Result<Record<Name, string> & FieldValues> {
  const fields: Partial<Record<Field | 'agentName', string>> = {}
  for (const field of [...required, ...optional]) {
    const value = body[field]
    if (value === undefined || value === null || (value === '' && role === 'reader')) continue
    if (typeof value !== 'string') return fail(`${field} is not text`)
    const problem = fieldProblem(field, value, role)
    if (problem) return fail(problem)
    fields[field] = value
  }
  const missing = required.find((field) => !fields[field]?.trim())
  if (missing) return fail(`${missing} is missing or empty`)
  if (fieldsOf(fields).length === 0) return fail(`an update must set one of ${FIELDS.join(', ')}`)
  return ok(fields as Record<Name, string> & FieldValues)
}

function parseFile({ path, content }: Record<string, unknown>): Result<FileRequest> {
  if (typeof path !== 'string' || path.trim() === '') return fail('path is missing or empty')
  if (typeof content !== 'string' && content !== null) return fail('content is neither text nor null')
  for (const [name, text] of [['path', path] as const, ['content', content ?? ''] as const]) {
    if (!text.isWellFormed()) return fail(`${name} holds half of a character (a lone surrogate)`)
    const bytes = byteCount(JSON.stringify(text)) - '""'.length
    if (bytes > FILE_LIMITS[name])
      return fail(`${name} takes ${grouped(bytes)} bytes to send, and the limit is ${grouped(FILE_LIMITS[name])}`)
  }
  return ok({ action: 'file', path, content })
}

/** Keeps the fields that the action knows. */
export function parseRequest(body: unknown, action: Action, role: Role = 'reader'): Result<DraftRequest> {
  if (!isRecord(body)) return fail('request is not a JSON object')
  switch (action) {
    case 'create': {
      if ('agentName' in body) return fail('a create draft must not have agentName')
      const fields = parseFields(body, ['displayName', 'systemPrompt'], [], role)
      return fields.ok ? ok({ action, ...fields.value }) : fields
    }
    case 'update': {
      const fields = parseFields(body, ['agentName'], FIELDS, role)
      return fields.ok ? ok({ action, ...fields.value }) : fields
    }
    case 'file':
      return parseFile(body)
  }
}

/** `applied` has no action beside it, so its keys must tell. */
export function parseApplied(body: unknown): Result<DraftRequest> {
  const has = (key: string): boolean => isRecord(body) && key in body
  return parseRequest(body, has('agentName') ? 'update' : has('path') ? 'file' : 'create')
}
