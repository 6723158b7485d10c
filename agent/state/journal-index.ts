import type { Place } from './journal'

/**
 * Finds the journal's lines by keys in hex. It is a few hundred strings and not an object with a property for each key,
 * so that loading it takes no time to speak of, however long the journal is.
 */
export type JournalIndex = Record<string, string>

const bucketOf = (key: string): string => key.slice(0, 2)
const labelOf = (key: string): string => ` ${key.slice(2, 18)}:`

export function addToIndex(index: JournalIndex, key: string, place: Place): void {
  index[bucketOf(key)] = (index[bucketOf(key)] ?? '') + labelOf(key) + place.join('+')
}

export function placesOf(index: JournalIndex, key: string): Place[] {
  const entries = (index[bucketOf(key)] ?? '').split(labelOf(key)).slice(1)
  return entries.map((entry) => entry.split(/[+ ]/, 2).map(Number) as Place)
}
