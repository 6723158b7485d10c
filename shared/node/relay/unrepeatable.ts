import { randomBytes } from 'node:crypto'
import type { Filter } from '../../protocol/events/event'

/** Some relays answer a filter that they have just seen from a cache. A value that matches nothing makes it a new one. */
export function unrepeatable(filter: Filter): Filter {
  const list = (['ids', 'authors', '#e'] as const).find((name) => filter[name])
  return list ? { ...filter, [list]: [...(filter[list] ?? []), randomBytes(32).toString('hex')] } : filter
}
