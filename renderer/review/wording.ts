import { FIELD_LABELS, type Field } from '../../shared/protocol/drafts/fields'
import type { ValueSource } from '../../shared/api/inbox'
import { fullDate } from '../components/time'

export const fieldTitle = (field: Field): string => FIELD_LABELS[field].replace(/^./, (first) => first.toUpperCase())

export const listed = (words: string[]): string =>
  words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1)}`

/** To follow "from" or "against". */
export function sourceOf({ from, at }: ValueSource): string {
  if (from === 'outbox') return 'your acceptance that is not sent yet'
  if (from === 'draft') return `the draft you accepted on ${fullDate(at)}`
  return `your Buzz ${from === 'persona' ? 'persona' : 'agent record'} of ${fullDate(at)}`
}

export const ACCESS_MEANINGS: Record<string, string> = {
  'owner-only': 'Only you',
  anyone: 'Anyone who can reach it',
  allowlist: 'You and the people on its allowlist',
}
