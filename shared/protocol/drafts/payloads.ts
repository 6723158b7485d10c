import { isRecord } from '../base/json'
import { isHex64 } from '../events/event'
import { fail, ok, type Result } from '../base/result'
import { codePointCount, grouped } from '../base/text'
import { FIELD_LIMITS, FIELDS, fieldsOf, REASON_LIMIT, RESPOND_TO, VERDICTS } from './fields'
import type { Action, DraftRequest, Verdict } from './fields'

export type DraftPayload = {
  version: 1
  requestId: string
  action: Action
  timestamp: string
  channelId: string
  request: DraftRequest
}

export type ResolutionPayload = {
  version: 1
  requestId: string
  status: Verdict
  timestamp: string
  /** The agent that an acceptance changes, which need not be the sender. */
  agentPubkey?: string
  reason?: string
  /** Countersign's addition: the whole request as accepted, when the owner edited it. */
  applied?: DraftRequest
}

/** Other writers keep only to the limits that NIP-AD states, so a reader asks no more of them than that. */
export type Role = 'reader' | 'writer'

const isOneOf = <T extends string>(choices: readonly T[], value: unknown): value is T => choices.includes(value as T)

function lengthProblem(field: string, value: string, limit: number): string | undefined {
  const length = value.length > limit ? codePointCount(value) : 0
  return length > limit ? `${field} has ${grouped(length)} characters, and the limit is ${grouped(limit)}` : undefined
}

function valueProblem(field: keyof DraftRequest, value: string, role: Role): string | undefined {
  if (field === 'respondTo')
    return isOneOf(RESPOND_TO, value) ? undefined : 'respondTo must be "owner-only" or "anyone"'
  if (role === 'writer' && value.trim() === '') return `${field} is blank`
  if (role === 'writer' && /\p{Surrogate}/u.test(value)) return `${field} holds half of a character (a lone surrogate)`
  const isLimited = role === 'writer' || field === 'displayName' || field === 'systemPrompt'
  return isLimited ? lengthProblem(field, value, FIELD_LIMITS[field]) : undefined
}

/** Keeps the known fields. A null or empty optional field is absent: neither can clear a value. */
export function parseRequest(body: unknown, action: Action, role: Role = 'reader'): Result<DraftRequest> {
  if (!isRecord(body)) return fail('request is not a JSON object')
  if (action === 'create' && 'agentName' in body) return fail('a create draft must not have agentName')
  const required = action === 'create' ? (['displayName', 'systemPrompt'] as const) : (['agentName'] as const)
  const request: DraftRequest = {}
  for (const field of action === 'create' ? required : [...required, ...FIELDS]) {
    const value = body[field]
    if (value === undefined || value === null || (value === '' && role === 'reader')) continue
    if (typeof value !== 'string') return fail(`${field} is not text`)
    const problem = valueProblem(field, value, role)
    if (problem) return fail(problem)
    request[field] = value
  }
  const missing = required.find((field) => !request[field]?.trim())
  if (missing) return fail(`${missing} is missing or empty`)
  return fieldsOf(request).length > 0 ? ok(request) : fail(`an update must set one of ${FIELDS.join(', ')}`)
}

type Common = Record<string, unknown> & { requestId: string; timestamp: string }

function parseCommon(json: unknown): Result<Common> {
  if (!isRecord(json)) return fail('the payload is not a JSON object')
  if (json.version !== 1)
    return fail(
      typeof json.version === 'number'
        ? `the payload has version ${json.version}, and only version 1 is understood`
        : 'the payload has no version number',
    )
  if (typeof json.requestId !== 'string') return fail('requestId is missing or is not text')
  if (typeof json.timestamp !== 'string') return fail('timestamp is missing or is not text')
  return ok(json as Common)
}

export function parseDraftPayload(json: unknown, role: Role = 'reader'): Result<DraftPayload> {
  const common = parseCommon(json)
  if (!common.ok) return common
  const { requestId, timestamp, action, channelId } = common.value
  if (action !== 'create' && action !== 'update') return fail('action must be "create" or "update"')
  if (typeof channelId !== 'string') return fail('channelId is missing or is not text')
  const request = parseRequest(common.value.request, action, role)
  return request.ok ? ok({ version: 1, requestId, action, timestamp, channelId, request: request.value }) : request
}

export function parseResolutionPayload(json: unknown): Result<ResolutionPayload> {
  const common = parseCommon(json)
  if (!common.ok) return common
  const { requestId, timestamp, status, agentPubkey, reason, applied } = common.value
  if (!isOneOf(VERDICTS, status)) return fail('status must be "accepted", "declined" or "superseded"')
  const payload: ResolutionPayload = { version: 1, requestId, status, timestamp }

  if (reason !== undefined && reason !== null) {
    if (typeof reason !== 'string') return fail('reason is not text')
    const problem = lengthProblem('reason', reason, REASON_LIMIT)
    if (problem) return fail(problem)
    payload.reason = reason
  }
  if (status !== 'accepted') return ok(payload)

  const changed = typeof agentPubkey === 'string' ? agentPubkey.toLowerCase() : undefined
  if (!isHex64(changed)) return fail('an acceptance must name the agent in agentPubkey, in hex')
  payload.agentPubkey = changed
  if (applied === undefined || applied === null) return ok(payload)
  const edited = parseRequest(applied, isRecord(applied) && 'agentName' in applied ? 'update' : 'create')
  return edited.ok ? ok({ ...payload, applied: edited.value }) : fail(`in applied, ${edited.error}`)
}
