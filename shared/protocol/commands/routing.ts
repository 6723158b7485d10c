import { isHex64 } from '../events/event'
import { LIMITS } from './manifest'

type Tags = readonly (readonly string[])[]

/** They belong on the event that holds the command text: in NIP-17 the rumor, and never its seal or wrap. */
export function botTags(pubkeys: readonly string[]): string[][] {
  const keys = [...new Set(pubkeys.map((key) => key.toLowerCase()))]
  if (!keys.every(isHex64)) throw new RangeError('A bot tag takes a public key of 64 hex characters.')
  if (keys.length > LIMITS.botTags) throw new RangeError(`A message can name at most ${LIMITS.botTags} bots.`)
  return keys.map((key) => ['bot', key])
}

/** The first eight distinct keys that are named, or null for a broadcast. Malformed tags name nobody. */
export function addressedBots(tags: Tags): string[] | null {
  const named = tags.filter(([name]) => name === 'bot').map(([, key]) => key?.toLowerCase())
  return named.length === 0 ? null : [...new Set(named.filter(isHex64))].slice(0, LIMITS.botTags)
}

/** Routing only: whether to obey depends on the sender. */
export const isAddressedTo = (tags: Tags, pubkey: string): boolean =>
  addressedBots(tags)?.includes(pubkey.toLowerCase()) ?? true
