import { decrypt, encrypt } from 'nostr-tools/nip44'
import { isRecord, parseJson } from '../base/json'
import { isHex64, parseEvent, tagValue, type NostrEvent } from '../events/event'
import { signEvent, verifyEvent, type Identity } from '../events/signatures'
import { fail, ok, type Result } from '../base/result'

export const ARCHIVE_VERSION = 1
/** Ephemeral (NIP-01), so that a relay would not keep one of these records even if someone sent it. */
export const ARCHIVE_KIND = 24399
export const PART_SIZE = 256
/** Several times the largest event that a relay takes, even once it is sealed. */
export const LINE_LIMIT_BYTES = 8 * 1024 * 1024

/**
 * The records form a chain: each holds the id of the one before, so the closing record commits to every event.
 * A part lists its events ahead of them, which lets a reader name a missing one while holding a single part in memory.
 */
type Link = { number: number; previous: string | null }
export type PartRecord = Link & { type: 'part'; ids: string[] }
export type ClosingRecord = Link & { type: 'closing'; events: number }
export type ChainRecord = PartRecord | ClosingRecord

const signRecord = (type: string, content: string, owner: Identity): NostrEvent =>
  signEvent(
    { kind: ARCHIVE_KIND, tags: [['countersign-archive', String(ARCHIVE_VERSION)], ['type', type], ['-']], content },
    owner,
  )

export const signChainRecord = ({ type, ...body }: ChainRecord, owner: Identity): NostrEvent =>
  signRecord(type, JSON.stringify(body), owner)

export const versionOf = (record: NostrEvent): number => Number(tagValue(record, 'countersign-archive'))
export const isSealed = (event: NostrEvent): boolean =>
  event.kind === ARCHIVE_KIND && tagValue(event, 'type') === 'sealed'

export function readChainRecord(event: NostrEvent): Result<ChainRecord> {
  const type = tagValue(event, 'type')
  const body = parseJson(event.content)
  if (versionOf(event) === ARCHIVE_VERSION && isRecord(body)) {
    const { number, previous, ids, events } = body
    if (Number.isSafeInteger(number) && (previous === null || isHex64(previous))) {
      const link = { number: number as number, previous }
      if (type === 'closing' && Number.isSafeInteger(events)) return ok({ ...link, type, events: events as number })
      if (type === 'part' && Array.isArray(ids) && ids.length <= PART_SIZE && ids.every(isHex64))
        return ok({ ...link, type, ids })
    }
  }
  return fail('the archive record is malformed')
}

/** For an event whose content is in the clear. `key` is the NIP-44 key that the owner shares with themself. */
export const sealEvent = (event: NostrEvent, owner: Identity, key: Uint8Array): NostrEvent =>
  signRecord('sealed', encrypt(JSON.stringify(event), key), owner)

export function unsealEvent(sealed: NostrEvent, key: Uint8Array): Result<NostrEvent> {
  try {
    const event = parseEvent(parseJson(decrypt(sealed.content, key)))
    return event.ok ? verifyEvent(event.value) : event
  } catch {
    return fail('the sealed record cannot be decrypted with this key')
  }
}
