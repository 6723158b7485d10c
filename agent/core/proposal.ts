import { randomUUID } from 'node:crypto'
import { nowSeconds } from '../../shared/protocol/base/time'
import { canonicalUuid, NO_CHANNEL } from '../../shared/protocol/drafts/channel'
import { FIELDS, nameKey } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { keysOf, nameIn, parseRequest, valuesIn, type Action } from '../../shared/protocol/drafts/request'
import type { Tag } from '../../shared/protocol/events/event'
import { AgentError, valueOr } from './errors'
import type { ProposeOptions } from './types'

const ALLOWED_KEYS: Record<Action, string[]> = {
  create: ['displayName', 'systemPrompt'],
  update: ['agentName', ...FIELDS],
  file: ['path', 'content'],
}
/** The last second that an `expiration` tag is read up to. */
const LATEST_EXPIRY = 99_999_999_999

export const NOT_SENT = 'The draft was not sent'

export function readUuid(typed: string, name: string): string {
  const uuid = canonicalUuid(typed)
  if (!uuid) throw new AgentError('user_error', `The ${name} is not a UUID. One looks like ${NO_CHANNEL}.`)
  return uuid
}

/** Text saved on Windows gives the same draft as any other; Buzz Desktop discards a prompt that holds a CR. */
const tidy = (value: unknown): unknown => (typeof value === 'string' ? value.replace(/\r\n?/g, '\n').trim() : value)

/** `typed` is a request and its `why`. A file is kept byte for byte, and other values are tidied. */
export function newPayload(action: Action, typed: object, options: ProposeOptions): DraftPayload {
  const { why, ...values } = typed as Record<string, unknown>
  const entries = Object.entries(values).filter(([, value]) => value !== undefined)
  const allowed = ALLOWED_KEYS[action]
  const [stray] = entries.find(([key]) => !allowed.includes(key)) ?? []
  if (stray) throw new AgentError('user_error', `The draft cannot set ${stray}: ${action} takes ${allowed.join(', ')}.`)
  if (why !== undefined && typeof why !== 'string') throw new AgentError('user_error', `${NOT_SENT}: why is not text`)
  const body = Object.fromEntries(entries.map(([key, value]) => [key, action === 'file' ? value : tidy(value)]))
  return {
    version: 1,
    requestId: options.requestId === undefined ? randomUUID() : readUuid(options.requestId, 'request id'),
    timestamp: new Date().toISOString(),
    channelId: readUuid(options.channelId ?? NO_CHANNEL, 'channel'),
    request: valueOr(parseRequest(body, action, 'writer'), 'user_error', NOT_SENT),
    why: (tidy(why) as string | undefined) || undefined,
  }
}

export function expiryTags(expiresAt: Date | undefined): Tag[] {
  if (expiresAt === undefined) return []
  const seconds = expiresAt instanceof Date ? Math.ceil(expiresAt.getTime() / 1000) : NaN
  if (!(seconds > nowSeconds() && seconds <= LATEST_EXPIRY))
    throw new AgentError('user_error', 'The expiry must be a date in the future, before the year 5000.')
  return [['expiration', String(seconds)]]
}

/** A new rationale for the same change is no new draft, or an agent that rewords it would fill the owner's queue. */
export const isSameProposal = (a: DraftPayload, b: DraftPayload): boolean =>
  a.channelId === b.channelId && JSON.stringify(a.request) === JSON.stringify(b.request)

/** Whether two drafts change some setting of the same agent, so that their order matters. */
export const overlap = (a: DraftPayload, b: DraftPayload): boolean =>
  nameKey(nameIn(a.request) ?? '') === nameKey(nameIn(b.request) ?? '') &&
  keysOf(valuesIn(a.request)).some((key) => valuesIn(b.request)[key] !== undefined)
