/** The channel of a draft that belongs to none. */
export const NO_CHANNEL = '00000000-0000-0000-0000-000000000000'

const UUID = /^(?:urn:uuid:|\{)?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})\}?$/

/** Lowercase and hyphenated, which is the only spelling that Buzz matches. */
export const canonicalUuid = (typed: string): string | undefined =>
  UUID.exec(typed.trim().toLowerCase())?.slice(1).join('-')

/** One spelling for each channel or request id. Agents send UUIDs as they were typed, and other ids are any text. */
export const canonicalId = (typed: string): string => canonicalUuid(typed) ?? typed.trim()
