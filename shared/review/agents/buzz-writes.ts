import { fieldsOf, nameKey, type Field, type FieldValues } from '../../protocol/drafts/fields'
import type { DraftRequest } from '../../protocol/drafts/request'
import type { EventTemplate } from '../../protocol/events/event'
import { byteCount, codePointCount, grouped } from '../../protocol/base/text'
import { allowlistIn, fieldKeys, isPersona, recordName, textIn, type BuzzRecord } from './buzz-records'
import type { ManagedAgent, Roster } from './roster'

/** `values` holds only what differs from the record. */
export type RecordWrite = { record: BuzzRecord; values: FieldValues }

/** Desktop republishes any record whose bytes differ from its own serialisation, so new keys go where it puts them. */
const PERSONA_ORDER = [
  'display_name',
  'system_prompt',
  'avatar_url',
  'runtime',
  'model',
  'provider',
  'name_pool',
  'respond_to',
  'respond_to_allowlist',
  'parallelism',
]
const INSTANCE_ORDER = [
  'name',
  'persona_id',
  'system_prompt',
  'model',
  'provider',
  'persona_source_version',
  'parallelism',
  'respond_to',
  'respond_to_allowlist',
]

/** The records that an update to this agent can touch: its persona first, then every instance of it. */
export function recordsOf(target: ManagedAgent, roster: Roster): BuzzRecord[] {
  const instances = [target, ...roster.siblingsOf(target)].map(({ instance }) => instance)
  return [target.persona, ...instances].filter((record) => record !== undefined)
}

/**
 * Only an update is written, and only to records that exist. `formerName` is the persona's name when the owner
 * decided: Desktop does not spread a rename, so instances that still bear that name are renamed here.
 */
export function planWrites(
  request: DraftRequest,
  target: ManagedAgent,
  roster: Roster,
  formerName?: string,
): RecordWrite[] {
  if (request.action !== 'update') return []
  const personaName = formerName ?? (target.persona && recordName(target.persona))
  const differs = (record: BuzzRecord, field: Field): boolean => {
    const key = fieldKeys(record)[field]
    if (!key) return false
    if (field === 'respondTo' && allowlistIn(record).length > 0) return true
    const keepsOwnName =
      field === 'displayName' &&
      !isPersona(record) &&
      personaName !== undefined &&
      ![personaName, request.agentName].map(nameKey).includes(nameKey(recordName(record)))
    return !keepsOwnName && textIn(record, key) !== request[field]
  }
  return recordsOf(target, roster).flatMap((record) => {
    const fields = fieldsOf(request).filter((field) => differs(record, field))
    return fields.length > 0
      ? [{ record, values: Object.fromEntries(fields.map((field) => [field, request[field]])) }]
      : []
  })
}

function writtenContent({ record, values }: RecordWrite): Record<string, unknown> {
  const content = { ...record.content }
  for (const field of fieldsOf(values)) content[fieldKeys(record)[field] ?? field] = values[field]
  if (values.respondTo !== undefined) delete content.respond_to_allowlist
  const order = isPersona(record) ? PERSONA_ORDER : INSTANCE_ORDER
  const rank = (key: string): number => (order.includes(key) ? order.indexOf(key) : order.length)
  return Object.fromEntries(Object.entries(content).sort(([a], [b]) => rank(a) - rank(b)))
}

/** A record is overwritten whole, so unknown keys and all tags carry over. Desktop applies only a strictly newer one. */
export function recordTemplate(write: RecordWrite, now: number): EventTemplate {
  const { kind, tags, created_at } = write.record.event
  return { kind, tags, content: JSON.stringify(writtenContent(write)), created_at: Math.max(now, created_at + 1) }
}

const ORDINARY_IN_EMOJI =
  /(?<=[\p{Extended_Pictographic}#*0-9])\ufe0f|(?<=\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier})?)\u200d(?=\p{Extended_Pictographic})/gu

function refusedCharacter(text: string): string | undefined {
  const [found] = /[\p{Cc}\p{Default_Ignorable_Code_Point}]/u.exec(text.replace(ORDINARY_IN_EMOJI, '')) ?? []
  return found && `U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

/** Why Buzz Desktop would discard this record without a word, if it would. */
export function desktopObjection(write: RecordWrite): string | undefined {
  const written = { ...write.record, content: writtenContent(write) }
  const name = recordName(written)
  const prompt = textIn(written, 'system_prompt') ?? ''
  if (name.trim() === '' || codePointCount(name) > 128) return 'its name is blank or over 128 characters'
  if (byteCount(prompt) > 65_536) return `its prompt has ${grouped(byteCount(prompt))} bytes, over 65,536`
  const inName = refusedCharacter(name)
  if (inName) return `its name holds the character ${inName}`
  const inPrompt = refusedCharacter(prompt.replace(/[\n\t]/g, ' '))
  return inPrompt && `its prompt holds the character ${inPrompt}${inPrompt === 'U+000D' ? ' (a Windows line end)' : ''}`
}
