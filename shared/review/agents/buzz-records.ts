import type { Field } from '../../protocol/drafts/fields'
import { isRecord, parseJson } from '../../protocol/base/json'
import { isHex64, tagValue, type NostrEvent } from '../../protocol/events/event'
import { fail, ok, type Result } from '../../protocol/base/result'

/** Buzz Desktop keeps an agent's definition in a persona, and each running copy in an instance. Both are plaintext. */
export const PERSONA_KIND = 30175
export const INSTANCE_KIND = 30177
export const RECORD_KINDS = [PERSONA_KIND, INSTANCE_KIND]

export type BuzzRecord = {
  event: NostrEvent
  /** The `d` tag: a persona's slug, or an instance's public key. */
  slug: string
  content: Record<string, unknown>
  /** Its relay can keep a prompt in a newer kind of event, which would be the one that the agent runs. */
  isOutranked?: boolean
}

type FieldKeys = Partial<Record<Field, string>>

const SHARED_KEYS = { systemPrompt: 'system_prompt', model: 'model', provider: 'provider' }
export const PERSONA_KEYS: FieldKeys = {
  ...SHARED_KEYS,
  displayName: 'display_name',
  runtime: 'runtime',
  respondTo: 'respond_to',
}
const LINKED_INSTANCE_KEYS: FieldKeys = { displayName: 'name', respondTo: 'respond_to' }

export const isPersona = (record: BuzzRecord): boolean => record.event.kind === PERSONA_KIND
export const addressOf = ({ event, slug }: BuzzRecord): string => `${event.kind}:${event.pubkey}:${slug}`

export function textIn({ content }: BuzzRecord, key: string): string | null {
  const value = content[key]
  return typeof value === 'string' && value !== '' ? value : null
}

export const personaIdOf = (instance: BuzzRecord): string | null => textIn(instance, 'persona_id')
export const recordName = (record: BuzzRecord): string =>
  textIn(record, isPersona(record) ? 'display_name' : 'name') ?? ''

/** Where a record keeps each field. An instance that has a persona takes its prompt and model from there. */
export function fieldKeys(record: BuzzRecord): FieldKeys {
  if (isPersona(record)) return PERSONA_KEYS
  return personaIdOf(record) === null ? { ...SHARED_KEYS, ...LINKED_INSTANCE_KEYS } : LINKED_INSTANCE_KEYS
}

/** Every member of the community can read an instance, and a persona that is shared. */
export const isPublic = (record: BuzzRecord): boolean =>
  !isPersona(record) || tagValue(record.event, 'shared') === 'true'

export function allowlistIn(record: BuzzRecord): string[] {
  const keys = record.content.respond_to_allowlist
  return Array.isArray(keys) ? keys.filter(isHex64) : []
}

export function parseRecord(event: NostrEvent): Result<BuzzRecord> {
  const slug = tagValue(event, 'd')
  const content = parseJson(event.content)
  if (!slug) return fail('the Buzz record has no `d` tag')
  if (event.kind === INSTANCE_KIND && !isHex64(slug)) return fail("the Buzz agent record's `d` tag is not a public key")
  if (!isRecord(content)) return fail('the Buzz record is not a JSON object')
  const record = { event, slug, content }
  return recordName(record) === '' ? fail('the Buzz record has no name') : ok(record)
}

/** How Buzz Desktop turns a persona's id into a `d` tag. */
export function personaSlug(id: string): string {
  const slug = id.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[^a-z0-9_-]/gu, '-')
  return (/^[a-z0-9]/.test(slug) ? slug : `a${slug}`).slice(0, 64)
}
