import type { Channel, ValueSource } from '../../shared/api/inbox'
import { isLongText, type SettingKey } from '../../shared/protocol/drafts/request'
import { fullDate } from '../components/time'

/** The prompt comes first, as the change that matters most. */
export const promptFirst = <Item extends { key: SettingKey }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => Number(isLongText(b.key)) - Number(isLongText(a.key)))

/** Where a current value is from. A signed version needs no mention, since the header gives its number. */
export function sourceNote({ from, at }: ValueSource): string | undefined {
  if (from === 'draft') return undefined
  if (from === 'outbox') return 'against your acceptance that is not sent yet'
  return `against your Buzz ${from === 'persona' ? 'persona' : 'agent record'} of ${fullDate(at)}`
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** It may hold an agent's text. Null where there is only an id, which says nothing to an owner. */
export function channelLabel({ id, name }: Channel): string | null {
  if (name !== null) return `#${name}`
  return id === '' || UUID.test(id) ? null : `#${id.slice(0, 40)}`
}
