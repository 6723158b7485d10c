import { isRecord, parseJson } from '../../protocol/base/json'
import { isHex64, type NostrEvent } from '../../protocol/events/event'
import { RelayError } from './relay-error'
import type { Transport } from './transport'

/** What a relay says about itself (NIP-11). Only `skew` is there when it said nothing. */
export type RelayInfo = {
  /** The relay's clock minus ours, in seconds. 0 when it did not say. */
  skew: number
  /** The relay's time less `performance.now()`, in milliseconds. Unlike `skew`, it holds when our clock is reset. */
  clockOriginMs?: number
  /** The key that signs the relay's own events. Without one, no event can be trusted to be the relay's. */
  self?: string
  maxLimit?: number
  maxFrameBytes?: number
  maxContentLength?: number
  /** It lists `nip-ar`, so an agent's prompt may live in kind 45010, which outranks the record of kind 30175. */
  outranksRecords?: boolean
  /** It turns away a key that its owner has revoked. */
  refusesRevoked?: boolean
}

/** A Buzz relay that names no key signs with the secret key 1. Anyone can, so on other relays it proves nothing. */
const BUZZ_DEVELOPMENT_KEY = '79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798'

export const skewFrom = (date: string | undefined): number =>
  Math.round((Date.parse(date ?? '') - Date.now()) / 1000) || 0

const asLimit = (value: unknown): number | undefined => (typeof value === 'number' && value >= 1 ? value : undefined)

export async function fetchRelayInfo(
  url: string,
  transport: Pick<Transport, 'request'>,
  signal?: AbortSignal,
): Promise<RelayInfo> {
  const request = { headers: { accept: 'application/nostr+json' }, timeoutMs: 5000, signal }
  const response = await transport.request(url.replace(/^ws/, 'http'), request)
  const time = {
    skew: skewFrom(response.date),
    clockOriginMs: Date.parse(response.date ?? '') - performance.now() || undefined,
  }
  const document = parseJson(response.body)
  if (response.status !== 200 || !isRecord(document)) return time
  const { self, software, limitation, supported_extensions, supported_nips } = document
  const limits = isRecord(limitation) ? limitation : {}
  const extensions = [supported_extensions, supported_nips].flat()
  const isBuzz = typeof software === 'string' && /(^|\/)buzz(\.git)?\/?$/i.test(software)
  return {
    ...time,
    self: isHex64(self) ? self : isBuzz ? BUZZ_DEVELOPMENT_KEY : undefined,
    maxLimit: asLimit(limits.max_limit),
    maxFrameBytes: asLimit(limits.max_message_length),
    maxContentLength: asLimit(limits.max_content_length),
    outranksRecords: extensions.includes('nip-ar'),
    refusesRevoked: extensions.includes('countersign-revocation'),
  }
}

const frameBytes = (event: NostrEvent): number => Buffer.byteLength(JSON.stringify(['EVENT', event]))

function tooLarge(url: string, size: number, unit: string, limit: string, reply?: string): RelayError {
  const problem = `This is too large for ${new URL(url).host}: it is ${size} ${unit} as sent, and ${limit}.`
  return new RelayError('refused', `${problem} Shorten it, or use a relay with a higher limit.`, reply)
}

/** Throws for an event that is over a limit which the relay announces. Some relays would just drop the socket. */
export function checkSize(event: NostrEvent, url: string, { maxFrameBytes, maxContentLength }: RelayInfo): void {
  if (maxFrameBytes && frameBytes(event) > maxFrameBytes)
    throw tooLarge(url, frameBytes(event), 'bytes', `the relay takes ${maxFrameBytes}`)
  if (!maxContentLength || event.content.length <= maxContentLength) return
  const { length } = [...event.content]
  if (length > maxContentLength) throw tooLarge(url, length, 'characters', `the relay takes ${maxContentLength}`)
}

/** For a relay that refuses an event by a size limit that it does not announce. Other errors are left as they are. */
export function withSize(error: RelayError, event: NostrEvent, url: string): RelayError {
  if (!/too (large|big|long)/i.test(error.reply)) return error
  const limit = `the relay said "${error.reply}" without naming its limit (strfry's is 65536 unless it was changed)`
  return tooLarge(url, frameBytes(event), 'bytes', limit, error.reply)
}
