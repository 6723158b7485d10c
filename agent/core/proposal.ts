import { randomUUID } from 'node:crypto'
import { FIELDS, fieldsOf, nameIn, nameKey, type Action } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { parseRequest } from '../../shared/protocol/drafts/payloads'
import type { Tag } from '../../shared/protocol/events/event'
import { nowSeconds } from '../../shared/protocol/base/time'
import { AgentError, valueOr } from './errors'
import type { ProposeOptions } from './types'

const NIL_UUID = '00000000-0000-0000-0000-000000000000'
const UUID = /^(?:urn:uuid:|\{)?(\w{8})-?(\w{4})-?(\w{4})-?(\w{4})-?(\w{12})\}?$/
const ALLOWED_KEYS = { create: ['displayName', 'systemPrompt'], update: ['agentName', ...FIELDS] }
/** The last second that an `expiration` tag is read up to. */
const LATEST_EXPIRY = 99_999_999_999

/** Lowercase and hyphenated, which is the only spelling that Buzz Desktop matches. */
export function canonicalUuid(typed: string): string | undefined {
  const uuid = UUID.exec(typed.trim().toLowerCase())?.slice(1).join('-')
  return uuid && /^[0-9a-f-]+$/.test(uuid) ? uuid : undefined
}

export function readUuid(typed: string, name: string): string {
  const uuid = canonicalUuid(typed)
  if (!uuid) throw new AgentError('user_error', `The ${name} is not a UUID. One looks like ${NIL_UUID}.`)
  return uuid
}

/** Text saved on Windows gives the same draft as any other; Buzz Desktop discards a prompt that holds a CR. */
const tidy = (value: unknown): unknown => (typeof value === 'string' ? value.replace(/\r\n?/g, '\n').trim() : value)

export function newPayload(action: Action, typed: object, options: ProposeOptions): DraftPayload {
  const entries = Object.entries(typed).filter(([, value]) => value !== undefined)
  const [stray] = entries.find(([key]) => !ALLOWED_KEYS[action].includes(key)) ?? []
  if (stray)
    throw new AgentError(
      'user_error',
      `The draft cannot set ${stray}: ${action} takes ${ALLOWED_KEYS[action].join(', ')}.`,
    )
  const body = Object.fromEntries(entries.map(([key, value]) => [key, tidy(value)]))
  return {
    version: 1,
    requestId: options.requestId === undefined ? randomUUID() : readUuid(options.requestId, 'request id'),
    action,
    timestamp: new Date().toISOString(),
    channelId: readUuid(options.channelId ?? NIL_UUID, 'channel'),
    request: valueOr(parseRequest(body, action, 'writer'), 'user_error', 'The draft was not sent'),
  }
}

export function expiryTags(expiresAt: Date | undefined): Tag[] {
  if (expiresAt === undefined) return []
  const seconds = expiresAt instanceof Date ? Math.ceil(expiresAt.getTime() / 1000) : NaN
  if (!(seconds > nowSeconds() && seconds <= LATEST_EXPIRY))
    throw new AgentError('user_error', 'The expiry must be a date in the future, before the year 5000.')
  return [['expiration', String(seconds)]]
}

export const isSameProposal = (a: DraftPayload, b: DraftPayload): boolean =>
  a.channelId === b.channelId && JSON.stringify(a.request) === JSON.stringify(b.request)

/** Whether two drafts set some field of the same agent, so that their order matters. */
export const overlap = (a: DraftPayload, b: DraftPayload): boolean =>
  nameKey(nameIn(a.request)) === nameKey(nameIn(b.request)) &&
  fieldsOf(a.request).some((field) => b.request[field] !== undefined)
