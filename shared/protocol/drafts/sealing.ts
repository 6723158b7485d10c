import { decrypt, encrypt, getConversationKey } from 'nostr-tools/nip44'
import { parseJson } from '../base/json'
import type { NostrEvent, Tag } from '../events/event'
import { signEvent, type Identity } from '../events/signatures'
import type { Signer } from '../events/signer'
import { fail, ok, type Result } from '../base/result'
import { byteCount, grouped } from '../base/text'
import { DRAFT_KIND, envelopeTags, RESOLUTION_KIND, type Envelope } from './envelope'
import { parseDraftPayload, parseResolutionPayload, wireDraft, wireResolution } from './payloads'
import type { DraftPayload, ResolutionPayload } from './payloads'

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

/** Gives the JSON inside. */
export function openJson(content: string, key: Uint8Array): Result<unknown> {
  if (content.length > MAX_CIPHERTEXT_LENGTH) return fail('the payload is over the limit of 65,535 bytes')
  try {
    return ok(parseJson(decrypt(content, key)))
  } catch {
    return fail('the content cannot be decrypted with this key')
  }
}

export function openDraft(content: string, key: Uint8Array): Result<DraftPayload> {
  const json = openJson(content, key)
  return json.ok ? parseDraftPayload(json.value) : json
}

export function openResolution(content: string, key: Uint8Array): Result<ResolutionPayload> {
  const json = openJson(content, key)
  return json.ok ? parseResolutionPayload(json.value) : json
}

function serialise(wire: Record<string, unknown>, checked: Result<unknown>): Result<string> {
  if (!checked.ok) return checked
  const text = JSON.stringify(wire)
  const bytes = byteCount(text)
  return bytes > MAX_WRITTEN_BYTES
    ? fail(`its text makes the payload ${grouped(bytes)} bytes, and the limit is ${grouped(MAX_WRITTEN_BYTES)}`)
    : ok(text)
}

/** Checks every limit without signing anything. */
export function serialiseResolution(payload: ResolutionPayload): Result<string> {
  const wire = wireResolution(payload)
  return serialise(wire, parseResolutionPayload(wire))
}

type Sealing = { key: Uint8Array; at?: number; extraTags?: Tag[] }

export function sealDraft(payload: DraftPayload, agent: Identity, owner: string, sealing: Sealing): Result<NostrEvent> {
  const wire = wireDraft(payload)
  const text = serialise(wire, parseDraftPayload(wire, 'writer'))
  if (!text.ok) return text
  const tags = [...envelopeTags({ owner, agent: agent.pubkey }), ...(sealing.extraTags ?? [])]
  const content = encrypt(text.value, sealing.key)
  return ok(signEvent({ kind: DRAFT_KIND, tags, content, created_at: sealing.at }, agent))
}

export function sealResolution(
  payload: ResolutionPayload,
  owner: Signer,
  { agent, draftId }: Omit<Envelope, 'owner'>,
  sealing: Sealing,
): Result<NostrEvent> {
  const text = serialiseResolution(payload)
  if (!text.ok) return text
  const tags = [...envelopeTags({ owner: owner.pubkey, agent }), ['e', draftId], ...(sealing.extraTags ?? [])]
  const content = encrypt(text.value, sealing.key)
  return ok(owner.sign({ kind: RESOLUTION_KIND, tags, content, created_at: sealing.at }))
}
