import { hash, randomBytes } from 'node:crypto'
import { isPrivate, isXOnlyPoint, signSchnorr, verifySchnorr, xOnlyPointFromScalar } from 'tiny-secp256k1'
import { fail, ok, type Result } from '../base/result'
import { nowSeconds } from '../base/time'
import type { EventTemplate, NostrEvent } from './event'

export type Identity = { secretKey: Uint8Array; pubkey: string }
/** That `pubkey` signed the digest `id`. */
export type Claim = Pick<NostrEvent, 'id' | 'pubkey' | 'sig'>

const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex')
const fromHex = (hex: string): Uint8Array => Buffer.from(hex, 'hex')

export const sha256Hex = (data: string | Uint8Array): string => hash('sha256', data)

export const identityOf = (secretKey: Uint8Array): Identity => ({
  secretKey,
  pubkey: toHex(xOnlyPointFromScalar(secretKey)),
})

/** About half of all 32-byte values are not on the curve. */
export const isPublicKey = (hex: string): boolean => isXOnlyPoint(fromHex(hex))

export function generateIdentity(): Identity {
  const secretKey = new Uint8Array(randomBytes(32))
  return isPrivate(secretKey) ? identityOf(secretKey) : generateIdentity()
}

export const signDigest = (digest: string, { secretKey }: Identity): string =>
  toHex(signSchnorr(fromHex(digest), secretKey, randomBytes(32)))

export function isSigned({ id, pubkey, sig }: Claim): boolean {
  try {
    return verifySchnorr(fromHex(id), fromHex(pubkey), fromHex(sig))
  } catch {
    // The library throws for a key that is off the curve and for a signature that is out of range.
    return false
  }
}

export const eventId = (event: Omit<NostrEvent, 'id' | 'sig'>): string =>
  sha256Hex(JSON.stringify([0, event.pubkey, event.created_at, event.kind, event.tags, event.content]))

export function signEvent(template: EventTemplate, author: Identity): NostrEvent {
  const { kind, tags = [], content = '', created_at = nowSeconds() } = template
  const unsigned = { pubkey: author.pubkey, created_at, kind, tags, content }
  const id = eventId(unsigned)
  return { id, ...unsigned, sig: signDigest(id, author) }
}

/** `checkSignature` is for a caller that has had that done on another thread. */
export function verifyEvent(event: NostrEvent, checkSignature = isSigned): Result<NostrEvent> {
  if (eventId(event) !== event.id) return fail('the event was altered: its id does not match its contents')
  return checkSignature(event) ? ok(event) : fail('the signature is not valid')
}
