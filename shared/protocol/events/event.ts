import { isRecord } from '../base/json'
import { fail, ok, type Result } from '../base/result'

export type Tag = string[]

export type NostrEvent = {
  id: string
  pubkey: string
  created_at: number
  kind: number
  tags: Tag[]
  content: string
  sig: string
}

export type EventTemplate = Pick<NostrEvent, 'kind'> & Partial<Pick<NostrEvent, 'tags' | 'content' | 'created_at'>>
export type { Filter } from 'nostr-tools/filter'

export const PROFILE_KIND = 0
export const DELETION_KIND = 5
export const AUTH_KIND = 22242
export const HTTP_AUTH_KIND = 27235

/** NIP-AD relays store an event only when it is dated within this many seconds of their own clock. */
export const PUBLISH_WINDOW_SECONDS = 900
/** The same, for the events that prove who is connecting (NIP-42 and NIP-98). */
export const AUTH_WINDOW_SECONDS = 60
/** The last second that `Date` writes with a four-digit year. */
const LATEST_TIME = 253_402_300_799

export const isHex64 = (value: unknown): value is string =>
  typeof value === 'string' && value.length === 64 && !/[^0-9a-f]/.test(value)
export const isHex128 = (value: unknown): value is string =>
  typeof value === 'string' && value.length === 128 && !/[^0-9a-f]/.test(value)

const isWholeUpTo = (value: unknown, most: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most
const isTag = (value: unknown): value is Tag => Array.isArray(value) && value.every((part) => typeof part === 'string')

/** Checks the NIP-01 shape, and keeps only the seven fields. It does not check the signature. */
export function parseEvent(raw: unknown): Result<NostrEvent> {
  if (!isRecord(raw)) return fail('the event is not a JSON object')
  const { id, pubkey, created_at, kind, tags, content, sig } = raw
  if (!isHex64(id)) return fail('the event id is not 64 lowercase hex characters')
  if (!isHex64(pubkey)) return fail('the event pubkey is not 64 lowercase hex characters')
  if (!isWholeUpTo(created_at, LATEST_TIME)) return fail('created_at is not a time in whole seconds')
  if (!isWholeUpTo(kind, 65_535)) return fail('the event kind is not a whole number from 0 to 65535')
  if (!Array.isArray(tags) || !tags.every(isTag)) return fail('the event tags are not lists of strings')
  if (typeof content !== 'string') return fail('the event content is not a string')
  if (!isHex128(sig)) return fail('the event signature is not 128 lowercase hex characters')
  return ok({ id, pubkey, created_at, kind, tags, content, sig })
}

/** A tag with a name and no value is not counted. */
export function tagValues(event: Pick<NostrEvent, 'tags'>, name: string): string[] {
  const values: string[] = []
  for (const tag of event.tags) if (tag[0] === name && tag[1] !== undefined) values.push(tag[1])
  return values
}

export const tagValue = (event: Pick<NostrEvent, 'tags'>, name: string): string | undefined => tagValues(event, name)[0]

export type Dated = Pick<NostrEvent, 'id' | 'created_at'>
const byId = (a: Dated, b: Dated): number => (a.id < b.id ? -1 : a.id > b.id ? 1 : 0)

/** NIP-01 order. The first of several replaceable events is the one that stands. */
export const newestFirst = (a: Dated, b: Dated): number => b.created_at - a.created_at || byId(a, b)
export const oldestFirst = (a: Dated, b: Dated): number => a.created_at - b.created_at || byId(a, b)

/** NIP-40. An unreadable value means no expiry, so that it cannot hide the event. */
export function expiryOf(event: Pick<NostrEvent, 'tags'>): number | null {
  const value = tagValue(event, 'expiration')
  return value !== undefined && /^\d{1,11}$/.test(value) ? Number(value) : null
}
