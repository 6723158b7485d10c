import { decrypt, encrypt } from 'nostr-tools/nip44'
import { isRecord, parseJson } from '../base/json'
import { isHex64, parseEvent, tagValue, type NostrEvent } from '../events/event'
import { verifyEvent } from '../events/signatures'
import type { Signer } from '../events/signer'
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
type ChainPlace = { number: number; previous: string | null }
export type PartRecord = ChainPlace & { type: 'part'; ids: string[] }
export type ClosingRecord = ChainPlace & { type: 'closing'; events: number }
export type ChainRecord = PartRecord | ClosingRecord

const signRecord = (type: string, content: string, owner: Pick<Signer, 'sign'>): NostrEvent =>
  owner.sign({
    kind: ARCHIVE_KIND,
    tags: [['countersign-archive', String(ARCHIVE_VERSION)], ['type', type], ['-']],
    content,
  })

export const signChainRecord = ({ type, ...body }: ChainRecord, owner: Pick<Signer, 'sign'>): NostrEvent =>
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
      const place = { number: number as number, previous }
      if (type === 'closing' && Number.isSafeInteger(events)) return ok({ ...place, type, events: events as number })
      if (type === 'part' && Array.isArray(ids) && ids.length <= PART_SIZE && ids.every(isHex64))
        return ok({ ...place, type, ids })
    }
  }
  return fail('the archive record is malformed')
}

/** For an event whose content or tags would tell a reader of the archive too much. */
export const sealEvent = (event: NostrEvent, owner: Signer): NostrEvent =>
  signRecord('sealed', encrypt(JSON.stringify(event), owner.keyWith(owner.pubkey)), owner)

export function unsealEvent(sealed: NostrEvent, owner: Pick<Signer, 'pubkey' | 'keyWith'>): Result<NostrEvent> {
  try {
    const event = parseEvent(parseJson(decrypt(sealed.content, owner.keyWith(owner.pubkey))))
    return event.ok ? verifyEvent(event.value) : event
  } catch {
    return fail('the sealed record cannot be decrypted with this key')
  }
}
