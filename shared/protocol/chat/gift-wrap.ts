import { randomInt } from 'node:crypto'
import { decrypt, encrypt } from 'nostr-tools/nip44'
import { isRecord, parseJson } from '../base/json'
import { parseEvent, type NostrEvent } from '../events/event'
import { eventId, generateIdentity, verifyEvent } from '../events/signatures'
import { signerOf, type Signer } from '../events/signer'
import { fail, ok, type Result } from '../base/result'
import { nowSeconds } from '../base/time'
import { DIRECT_MESSAGE_KIND, type Message } from './messages'

const SEAL_KIND = 13
export const GIFT_WRAP_KIND = 1059
/** NIP-59 dates seals and wraps up to two days back, so a reader asks for that much more than it needs. */
export const BACKDATING_SECONDS = 2 * 86_400

const backdated = (): number => nowSeconds() - randomInt(BACKDATING_SECONDS)
const encryptFor = (value: unknown, author: Signer, reader: string): string =>
  encrypt(JSON.stringify(value), author.keyWith(reader))

/** Nothing of the message, its `bot` tags included, appears on the seal or the wrap. */
export function wrap(message: Message, sender: Signer, recipient: string, { backdate = true } = {}): NostrEvent {
  const sealed = encryptFor(message, sender, recipient)
  const seal = sender.sign({ kind: SEAL_KIND, content: sealed, created_at: backdated() })
  const throwaway = signerOf(generateIdentity())
  const content = encryptFor(seal, throwaway, recipient)
  const created_at = backdate ? backdated() : nowSeconds()
  return throwaway.sign({ kind: GIFT_WRAP_KIND, tags: [['p', recipient]], content, created_at })
}

function decryptFrom(event: NostrEvent, reader: Signer): unknown {
  try {
    return parseJson(decrypt(event.content, reader.keyWith(event.pubkey)))
  } catch {
    return undefined
  }
}

/** The wrap's own signature is by a throwaway key and proves nothing. The seal's is what names the sender. */
export function unwrap(giftWrap: NostrEvent, reader: Signer): Result<Message> {
  const seal = parseEvent(decryptFrom(giftWrap, reader))
  if (!seal.ok || seal.value.kind !== SEAL_KIND) return fail('the wrap holds no seal for this key')
  if (!verifyEvent(seal.value).ok) return fail("the seal's signature is not valid")
  const inside = decryptFrom(seal.value, reader)
  // A rumor has no signature and its id is worked out afresh, so the seal's stand in while its shape is checked.
  const rumor = parseEvent(isRecord(inside) && { ...inside, id: seal.value.id, sig: seal.value.sig })
  if (!rumor.ok || rumor.value.kind !== DIRECT_MESSAGE_KIND) return fail('the seal holds no chat message')
  if (rumor.value.pubkey !== seal.value.pubkey) return fail('the message names another author than its seal')
  const { pubkey, created_at, kind, tags, content } = rumor.value
  return ok({ id: eventId(rumor.value), pubkey, created_at, kind, tags, content })
}
