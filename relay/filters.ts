import { isRecord } from '../shared/protocol/base/json'
import { isHex64, type NostrEvent } from '../shared/protocol/events/event'
import { fail, ok, type Result } from '../shared/protocol/base/result'
import { ADDRESSED_KINDS } from './kinds'
import type { Limits } from './limits'

/** A checked filter. An empty list matches nothing. */
export type Query = {
  ids?: Set<string>
  kinds?: Set<number>
  /** By tag letter, or `AUTHOR`. An event must have one of the terms of every entry. */
  terms: Map<string, Set<string>>
  since: number
  until: number
  limit: number
  /** Buzz's cursor: within the second `until`, only greater ids match. */
  beforeId?: string
  offset: number
}

export const AUTHOR = '@'

/** Authors and tag values share one index, each behind a one-character prefix. */
export const term = (name: string, value: string): string => name + value
export const valueOf = (prefixed: string): string => prefixed.slice(1)

export function termsOf(event: NostrEvent): Set<string> {
  const terms = new Set([term(AUTHOR, event.pubkey)])
  for (const [name = '', value] of event.tags)
    if (value !== undefined && /^[a-zA-Z]$/.test(name)) terms.add(term(name, value))
  return terms
}

const isWhole = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0
const isText = (value: unknown): value is string => typeof value === 'string'
const isListOf = <T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] =>
  Array.isArray(value) && value.every(isItem)

function parseFilter(raw: unknown, limits: Limits): Result<Query> {
  if (!isRecord(raw)) return fail('a filter must be a JSON object')
  const most = limits.eventsPerFilter
  const query: Query = { terms: new Map(), since: 0, until: Number.MAX_SAFE_INTEGER, limit: most, offset: 0 }
  let values = 0
  for (const [key, value] of Object.entries(raw)) {
    if (value === null) continue
    if (Array.isArray(value) && (values += value.length) > limits.valuesPerFilter)
      return fail(`a filter may list at most ${limits.valuesPerFilter} values`)
    if (key === 'since' || key === 'until' || key === 'limit') {
      if (!isWhole(value)) return fail(`${key} must be a whole number`)
      query[key] = key === 'limit' ? Math.min(value, most) : value
    } else if (key === 'kinds') {
      if (!isListOf(value, isWhole)) return fail('kinds must be a list of whole numbers')
      query.kinds = new Set(value)
    } else if (key === 'ids' || key === 'authors') {
      if (!isListOf(value, isHex64)) return fail(`${key} must be a list of 64 lowercase hex characters each`)
      if (key === 'ids') query.ids = new Set(value)
      else query.terms.set(AUTHOR, new Set(value.map((author) => term(AUTHOR, author))))
    } else if (/^#[a-zA-Z]$/.test(key)) {
      if (!isListOf(value, isText)) return fail(`${key} must be a list of strings`)
      query.terms.set(key.slice(1), new Set(value.map((each) => term(key.slice(1), each))))
    } else if (key === 'search') return fail('this relay has no full-text search')
  }
  const { before_id: beforeId, page, until } = raw
  if (beforeId !== undefined && beforeId !== null) {
    if (!isWhole(until)) return fail('before_id requires until to be set')
    if (!isText(beforeId) || !isHex64(beforeId.toLowerCase())) return fail('before_id must be a 64-char hex event id')
    query.beforeId = beforeId.toLowerCase()
  }
  if (isWhole(page) && page > 1) query.offset = Math.min((page - 1) * query.limit, Number.MAX_SAFE_INTEGER)
  return ok(query)
}

export function parseFilters(raw: unknown, limits: Limits): Result<Query[]> {
  if (!Array.isArray(raw) || raw.length === 0) return fail('expected a list of one or more filters')
  if (raw.length > limits.filtersPerRequest)
    return fail(`the request contains ${raw.length} filters, maximum is ${limits.filtersPerRequest}`)
  const queries: Query[] = []
  for (const filter of raw) {
    const query = parseFilter(filter, limits)
    if (!query.ok) return query
    queries.push(query.value)
  }
  return ok(queries)
}

/** Whether these terms of a filter name the readers' own keys, and no others. */
export const namesOnly = (terms: Set<string> | undefined, readers: readonly string[]): boolean =>
  terms !== undefined && terms.size > 0 && [...terms].every((each) => readers.includes(valueOf(each)))

/**
 * Whether the reader may ask this at all. Each event is checked again on its way out; the refusal is how a client
 * learns that a relay enforces NIP-AD.
 */
export function passesGate({ ids, kinds, terms }: Query, readers: readonly string[]): boolean {
  if (namesOnly(terms.get('p'), readers)) return true
  return kinds ? !ADDRESSED_KINDS.some((kind) => kinds.has(kind)) : Boolean(ids?.size) || terms.has('h')
}

export function matches(query: Query, event: NostrEvent, eventTerms: readonly string[]): boolean {
  if (query.kinds?.has(event.kind) === false || query.ids?.has(event.id) === false) return false
  if (event.created_at < query.since || event.created_at > query.until) return false
  for (const wanted of query.terms.values()) if (!eventTerms.some((each) => wanted.has(each))) return false
  return true
}
