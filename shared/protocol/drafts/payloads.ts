import { isRecord } from '../base/json'
import { fail, ok, type Result } from '../base/result'
import { firstCodePoints } from '../base/text'
import { isHex64 } from '../events/event'
import { COMMENT_LIMITS, EDITED_PREFIX, REASON_LIMIT, VERDICTS, WHY_LIMIT, type Verdict } from './fields'
import { ACTIONS, bodyOf, isSettingKey, keysOf, lengthProblem, parseApplied, parseRequest, valuesIn } from './request'
import type { DraftRequest, Role, SettingKey } from './request'

export type DraftPayload = {
  version: 1
  requestId: string
  timestamp: string
  channelId: string
  request: DraftRequest
  /** The agent's rationale. */
  why?: string
  /** For each setting, `hashOf` the value that the draft was written against. */
  base?: Partial<Record<SettingKey, string>>
  /** An edit to a watched file, which was taken back out until the owner decides. */
  held?: true
  /** Keys of the request that its action does not know, each with its value as JSON. They are never applied. */
  ignored?: { name: string; value: string }[]
}

/** `line` counts from 1, in the proposed text (`after`) or, for a removed line, in the current one (`before`). */
export type Comment = { setting: SettingKey; side: 'before' | 'after'; line: number; quote: string; text: string }

/** Why there is an acceptance that answers no draft of its agent. */
export type Origin =
  | { kind: 'edit' | 'baseline' | 'invite' }
  /** `version` is the id of the acceptance that was restored. */
  | { kind: 'restore'; version: string }
  | { kind: 'new-key'; replaces: string }
  /** Another agent's draft, accepted, and passed on to the agent that it changes. */
  | { kind: 'request'; draftId: string; sender: string }

export type ResolutionPayload = {
  version: 1
  requestId: string
  status: Verdict
  timestamp: string
  /** The agent that an acceptance changes, which need not be the sender. */
  agentPubkey?: string
  reason?: string
  /** The whole request as accepted. */
  applied?: DraftRequest
  /** Above that of every acceptance of the same agent that the console knew. It is on the scale of Unix milliseconds. */
  order?: number
  comments?: Comment[]
  origin?: Origin
  /** On a decision that was signed again for another relay: the id and time of its first signature. */
  first?: { id: string; at: number }
}

/** The `e` tag is what joins an answer to its draft, so an id that would not fit in the answer is cut. */
const LONGEST_ECHOED_ID = 200

const isOneOf = <T extends string>(choices: readonly T[], value: unknown): value is T => choices.includes(value as T)
const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0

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

/** JSON can nest deeper than `JSON.stringify` can follow. */
function asJson(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    return '…'
  }
}

function ignoredIn(body: Record<string, unknown>, request: DraftRequest, channelId: string): DraftPayload['ignored'] {
  const known = bodyOf(request)
  // Buzz's older drafts repeat the channel inside the request.
  const ignored = Object.entries(body).filter(
    ([name, value]) =>
      !Object.hasOwn(known, name) && value !== null && value !== '' && !(name === 'channelId' && value === channelId),
  )
  return ignored.length > 0 ? ignored.map(([name, value]) => ({ name, value: asJson(value) })) : undefined
}

/** An addition that is malformed is left out, as by a reader that does not know it. */
export function parseDraftPayload(json: unknown, role: Role = 'reader'): Result<DraftPayload> {
  const common = parseCommon(json)
  if (!common.ok) return common
  const { requestId, timestamp, action, channelId, request: body, why, base, held } = common.value
  if (!isOneOf(ACTIONS, action)) return fail('action must be "create", "update" or "file"')
  if (typeof channelId !== 'string') return fail('channelId is missing or is not text')
  const request = parseRequest(body, action, role)
  if (!request.ok) return request

  const payload: DraftPayload = { version: 1, requestId, timestamp, channelId, request: request.value }
  if (typeof why === 'string' && why.trim() !== '') payload.why = why
  const problem = role === 'writer' && lengthProblem('why', payload.why ?? '', WHY_LIMIT)
  if (problem) return fail(problem)
  if (isRecord(base))
    for (const key of keysOf(valuesIn(request.value))) if (isHex64(base[key])) (payload.base ??= {})[key] = base[key]
  if (held === true) payload.held = true
  const ignored = ignoredIn(body as Record<string, unknown>, request.value, channelId)
  return ok(ignored ? { ...payload, ignored } : payload)
}

function parseComment(raw: unknown): Comment[] {
  const { setting, side, line, quote, text } = isRecord(raw) ? raw : {}
  if (!isCount(line) || typeof text !== 'string') return []
  return [
    {
      setting: typeof setting === 'string' && isSettingKey(setting) ? setting : 'systemPrompt',
      side: side === 'before' ? side : 'after',
      line,
      quote: typeof quote === 'string' ? firstCodePoints(quote, COMMENT_LIMITS.quote) : '',
      text,
    },
  ]
}

function parseOrigin(raw: unknown): Origin | undefined {
  const { kind, version, replaces, draftId, sender } = isRecord(raw) ? raw : {}
  if (kind === 'restore' && isHex64(version)) return { kind, version }
  if (kind === 'new-key' && isHex64(replaces)) return { kind, replaces }
  if (kind === 'request' && isHex64(draftId) && isHex64(sender)) return { kind, draftId, sender }
  return typeof kind === 'string' ? { kind: kind === 'baseline' || kind === 'invite' ? kind : 'edit' } : undefined
}

export function parseResolutionPayload(json: unknown): Result<ResolutionPayload> {
  const common = parseCommon(json)
  if (!common.ok) return common
  const { requestId, timestamp, status, agentPubkey, reason, applied, order, comments, origin, first } = common.value
  if (!isOneOf(VERDICTS, status)) return fail('status must be "accepted", "declined" or "superseded"')
  const payload: ResolutionPayload = { version: 1, requestId, status, timestamp }

  if (reason !== undefined && reason !== null) {
    if (typeof reason !== 'string') return fail('reason is not text')
    const problem = lengthProblem('reason', reason, REASON_LIMIT)
    if (problem) return fail(problem)
    payload.reason = reason
  }
  const wellFormed = Array.isArray(comments) ? comments.flatMap(parseComment) : []
  if (wellFormed.length > 0) payload.comments = wellFormed
  if (isRecord(first) && isHex64(first.id) && isCount(first.at)) payload.first = { id: first.id, at: first.at }
  if (status !== 'accepted') return ok(payload)

  const changed = typeof agentPubkey === 'string' ? agentPubkey.toLowerCase() : undefined
  if (!isHex64(changed)) return fail('an acceptance must name the agent in agentPubkey, in hex')
  payload.agentPubkey = changed
  if (isCount(order)) payload.order = order
  if (applied === undefined || applied === null) return ok(payload)
  const request = parseApplied(applied)
  if (!request.ok) return fail(`in applied, ${request.error}`)
  payload.applied = request.value
  const source = parseOrigin(origin)
  return ok(source ? { ...payload, origin: source } : payload)
}

/**
 * Whether the owner changed what the draft asked for. Files, the owner's own changes and copies signed again have
 * `applied` even when unedited, so there only the reason tells.
 */
export function isEdited({ applied, reason, origin, first }: ResolutionPayload): boolean {
  if (!applied) return false
  return origin || first || applied.action === 'file' ? reason?.startsWith(EDITED_PREFIX) === true : true
}

export const wireDraft = ({ request, ignored: _, ...rest }: DraftPayload): Record<string, unknown> => ({
  ...rest,
  action: request.action,
  request: bodyOf(request),
})

export const wireResolution = (payload: ResolutionPayload): Record<string, unknown> => ({
  ...payload,
  requestId: firstCodePoints(payload.requestId, LONGEST_ECHOED_ID),
  applied: payload.applied && bodyOf(payload.applied),
})
