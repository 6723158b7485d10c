/** The channel of a draft that belongs to none. */
export const NO_CHANNEL = '00000000-0000-0000-0000-000000000000'

export const CHANNEL_DETAILS_KIND = 39000
/** Buzz refuses a request that names more than 128. */
export const CHANNELS_PER_REQUEST = 100

export const isChannelId = (id: string): boolean => /^[\w-]{1,128}$/.test(id)

const UUID = /^(?:urn:uuid:|\{)?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})\}?$/

/** Lowercase and hyphenated, which is the only spelling that Buzz matches. */
export const canonicalUuid = (typed: string): string | undefined =>
  UUID.exec(typed.trim().toLowerCase())?.slice(1).join('-')

/** One spelling for each channel or request id. Agents send UUIDs as they were typed, and other ids are any text. */
export const canonicalId = (typed: string): string => canonicalUuid(typed) ?? typed.trim()
