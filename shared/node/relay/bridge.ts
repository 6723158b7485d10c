import { randomUUID } from 'node:crypto'
import { isRecord, parseJson } from '../../protocol/base/json'
import { HTTP_AUTH_KIND, isHex64, type Tag } from '../../protocol/events/event'
import { httpUrl } from '../../protocol/events/relay-url'
import { sha256Hex, signEvent, type Identity } from '../../protocol/events/signatures'
import type { HttpRequest, Transport } from './transport'

export type BridgeCaller = { url: string; identity: Identity; authTag?: Tag; transport: Pick<Transport, 'request'> }
export type BridgeReply = { status: number; body: unknown; date?: string }

/** One request to Buzz's HTTP bridge, signed per NIP-98. Each proof works once, so a retry calls this again. */
export async function postToBridge(
  { url, identity, authTag, transport }: BridgeCaller,
  path: '/events' | '/query' | '/count',
  payload: unknown,
  limits: Pick<HttpRequest, 'timeoutMs' | 'connectTimeoutMs' | 'signal'> = {},
): Promise<BridgeReply> {
  const address = httpUrl(url, path)
  const body = JSON.stringify(payload)
  const tags = Object.entries({ u: address, method: 'POST', payload: sha256Hex(body), nonce: randomUUID() })
  const proof = signEvent({ kind: HTTP_AUTH_KIND, tags }, identity)
  const headers = {
    'content-type': 'application/json',
    authorization: `Nostr ${Buffer.from(JSON.stringify(proof)).toString('base64')}`,
    ...(authTag && { 'x-auth-tag': JSON.stringify(authTag) }),
  }
  const response = await transport.request(address, { headers, body, ...limits })
  return { ...response, body: parseJson(response.body) }
}

export type RelayInfo = {
  /** The relay's clock minus ours, in seconds. 0 when it did not say. */
  skew: number
  /** The key with which the relay signs its own events. */
  self?: string
  maxLimit?: number
}

export const skewFrom = (date: string | undefined): number =>
  Math.round((Date.parse(date ?? '') - Date.now()) / 1000) || 0

/** NIP-11, which is optional: any answer but that document gives an empty description. */
export async function fetchRelayInfo(
  url: string,
  transport: Pick<Transport, 'request'>,
  signal?: AbortSignal,
): Promise<RelayInfo> {
  const request = { headers: { accept: 'application/nostr+json' }, timeoutMs: 5000, signal }
  const response = await transport.request(httpUrl(url), request)
  const document = parseJson(response.body)
  const { self, limitation } = isRecord(document) ? document : {}
  const maxLimit = isRecord(limitation) ? limitation.max_limit : undefined
  return {
    skew: skewFrom(response.date),
    self: isHex64(self) ? self : undefined,
    maxLimit: typeof maxLimit === 'number' && maxLimit >= 1 ? maxLimit : undefined,
  }
}
