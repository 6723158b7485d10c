import { decrypt, encrypt, getConversationKey } from 'nostr-tools/nip44'
import { parseJson } from '../base/json'
import type { NostrEvent, Tag } from '../events/event'
import { signEvent, type Identity } from '../events/signatures'
import { fail, ok, type Result } from '../base/result'
import { byteCount, grouped } from '../base/text'
import { DRAFT_KIND, envelopeTags, RESOLUTION_KIND, type Envelope } from './envelope'
import { parseDraftPayload, parseResolutionPayload, type DraftPayload, type ResolutionPayload } from './payloads'

/** NIP-AD allows 65,535 bytes, but Buzz's Rust library handles no more than this. */
export const MAX_WRITTEN_BYTES = 65_408
/** What 65,535 bytes encrypt to. nostr-tools would open more. */
const MAX_CIPHERTEXT_LENGTH = 87_472

/**
 * The NIP-44 key that an owner and an agent share, the same in both directions. NIP-AD says to decrypt with the
 * author's key, which fails on one's own events: use the other party's. It takes milliseconds, so callers keep it.
 */
export const conversationKey = (own: Identity, otherParty: string): Uint8Array =>
  getConversationKey(own.secretKey, otherParty)

function open(content: string, key: Uint8Array): Result<unknown> {
  if (content.length > MAX_CIPHERTEXT_LENGTH) return fail('the payload is over the limit of 65,535 bytes')
  try {
    return ok(parseJson(decrypt(content, key)))
  } catch {
    return fail('the content cannot be decrypted with this key')
  }
}

export function openDraft(content: string, key: Uint8Array): Result<DraftPayload> {
  const json = open(content, key)
  return json.ok ? parseDraftPayload(json.value) : json
}

export function openResolution(content: string, key: Uint8Array): Result<ResolutionPayload> {
  const json = open(content, key)
  return json.ok ? parseResolutionPayload(json.value) : json
}

function serialise(payload: Result<DraftPayload | ResolutionPayload>): Result<string> {
  if (!payload.ok) return payload
  const text = JSON.stringify(payload.value)
  const bytes = byteCount(text)
  return bytes > MAX_WRITTEN_BYTES
    ? fail(`systemPrompt makes the payload ${grouped(bytes)} bytes, and the limit is ${grouped(MAX_WRITTEN_BYTES)}`)
    : ok(text)
}

/** Checks every limit without signing anything. */
export const serialiseResolution = (payload: ResolutionPayload): Result<string> =>
  serialise(parseResolutionPayload(payload))

type Sealing = { key: Uint8Array; at?: number; extraTags?: Tag[] }

export function sealDraft(payload: DraftPayload, agent: Identity, owner: string, sealing: Sealing): Result<NostrEvent> {
  const text = serialise(parseDraftPayload(payload, 'writer'))
  if (!text.ok) return text
  const tags = [...envelopeTags({ owner, agent: agent.pubkey }), ...(sealing.extraTags ?? [])]
  const content = encrypt(text.value, sealing.key)
  return ok(signEvent({ kind: DRAFT_KIND, tags, content, created_at: sealing.at }, agent))
}

export function sealResolution(
  payload: ResolutionPayload,
  owner: Identity,
  { agent, draftId }: Omit<Envelope, 'owner'>,
  sealing: Sealing,
): Result<NostrEvent> {
  const text = serialiseResolution(payload)
  if (!text.ok) return text
  const tags = [...envelopeTags({ owner: owner.pubkey, agent }), ['e', draftId], ...(sealing.extraTags ?? [])]
  const content = encrypt(text.value, sealing.key)
  return ok(signEvent({ kind: RESOLUTION_KIND, tags, content, created_at: sealing.at }, owner))
}
