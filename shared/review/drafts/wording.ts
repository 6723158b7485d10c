import { FIELD_LABELS, fieldsOf, type FieldValues } from '../../protocol/drafts/fields'
import type { Person } from '../agents/people'
import { shortNpub } from '../../protocol/events/keys'

const MOST_NAMED = 12

export function listed(items: readonly string[]): string {
  const shown = items.length > MOST_NAMED ? [...items.slice(0, MOST_NAMED), `${items.length - MOST_NAMED} more`] : items
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
}

export const fieldList = (values: FieldValues): string => listed(fieldsOf(values).map((field) => FIELD_LABELS[field]))

/** Names can repeat, so a sentence that tells agents apart gives the key too. */
export function nameAndKey({ name, pubkey }: Person): string {
  if (pubkey === '') return `the persona ${name}`
  return name === null ? shortNpub(pubkey) : `${name} (${shortNpub(pubkey)})`
}
