import { randomUUID } from 'node:crypto'
import { isRecord, parseJson } from '../../protocol/base/json'
import { HTTP_AUTH_KIND, type Filter, type NostrEvent } from '../../protocol/events/event'
import { httpUrl } from '../../protocol/events/relay-url'
import { sha256Hex } from '../../protocol/events/signatures'
import { fetchRelayInfo, skewFrom, withSize, type RelayInfo } from './info'
import { refusal, RelayError } from './relay-error'
import { signInError, type Caller } from './sign-in'
import type { HttpRequest, Transport } from './transport'

type Limits = Pick<HttpRequest, 'timeoutMs' | 'connectTimeoutMs' | 'signal'>
type Path = '/events' | '/query' | '/count'
export type BridgeCaller = Caller & { transport: Pick<Transport, 'request'> }
export type BridgeReply = { status: number; body: unknown; date?: string }

/** One request, signed per NIP-98. Each proof works once, so a retry calls this again. */
export async function postToBridge(
  caller: BridgeCaller,
  path: Path,
  payload: unknown,
  { timeoutMs, connectTimeoutMs, signal }: Limits = {},
): Promise<BridgeReply> {
  const { url, signer, authTag, transport } = caller
  const address = httpUrl(url, path)
  const body = JSON.stringify(payload)
  const tags = Object.entries({ u: address, method: 'POST', payload: sha256Hex(body), nonce: randomUUID() })
  const proof = signer.sign({ kind: HTTP_AUTH_KIND, tags })
  const headers = {
    'content-type': 'application/json',
    authorization: `Nostr ${Buffer.from(JSON.stringify(proof)).toString('base64')}`,
    ...(authTag && { 'x-auth-tag': JSON.stringify(authTag) }),
  }
  const response = await transport.request(address, { headers, body, timeoutMs, connectTimeoutMs, signal })
  return { ...response, body: parseJson(response.body) }
}

/** The relay has no HTTP bridge. Its socket may well work. */
export class NoBridgeError extends Error {
  override name = 'NoBridgeError'
}

/** Gives nothing for a reply that may not be a bridge's, such as a web server's own error page. */
function errorIn({ status, body, date }: BridgeReply): RelayError | undefined {
  const words = isRecord(body) && typeof body.error === 'string' ? body.error.slice(0, 300) : undefined
  const reply = words ?? `HTTP ${status}`
  const as = (fault: RelayError['fault'], message: string): RelayError => new RelayError(fault, message, reply)
  if (status === 429) return as('rate-limited', `The relay asked us to slow down (${reply}).`)
  if (status >= 500 && status !== 501) return as('relay-error', `The relay could not do it just now (${reply}).`)
  if (words === undefined) return undefined
  if (reply === 'relay_membership_required') return refusal('restricted: not a relay member')
  if (status === 401) return signInError(reply, skewFrom(date))
  if (status === 403) return as('sign-in', `The relay refused: ${reply}`)
  return status === 400 ? refusal(reply) : undefined
}

/**
 * Buzz's HTTP bridge, with the same `query`, `count` and `publish` as a connection. It needs no handshake, and reports
 * a failed query where Buzz's socket answers with nothing. Each call is tried once, and rejects with a `RelayError`
 * or a `NoBridgeError`.
 */
export class HttpBridge {
  /** Its filters take `before_id`, which pages inside one second. */
  readonly hasCursor = true
  #info?: Promise<RelayInfo>

  constructor(readonly options: BridgeCaller & Limits) {}

  /** Fetched on first use. */
  get info(): Promise<RelayInfo> {
    const { url, transport, signal } = this.options
    return (this.#info ??= fetchRelayInfo(url, transport, signal).catch(() => ({ skew: 0 })))
  }

  async query(filters: Filter[], listener: (raw: unknown) => void): Promise<void> {
    const events = await this.#post('/query', filters)
    if (!Array.isArray(events)) throw new NoBridgeError()
    for (const raw of events) listener(raw)
  }

  /** Gives `null` where the relay cannot count. */
  async count(filter: Filter): Promise<number | null> {
    try {
      const answer = await this.#post('/count', [filter])
      return isRecord(answer) && typeof answer.count === 'number' ? answer.count : null
    } catch (error) {
      if (error instanceof RelayError && error.fault === 'refused') return null
      throw error
    }
  }

  async publish(event: NostrEvent): Promise<{ duplicate: boolean }> {
    try {
      const answer = await this.#post('/events', event)
      if (!isRecord(answer) || typeof answer.accepted !== 'boolean') throw new NoBridgeError()
      if (!answer.accepted) throw refusal(answer.message)
      return { duplicate: String(answer.message).startsWith('duplicate:') }
    } catch (error) {
      throw error instanceof RelayError ? withSize(error, event, this.options.url) : error
    }
  }

  async #post(path: Path, payload: unknown): Promise<unknown> {
    const reply = await postToBridge(this.options, path, payload, this.options)
    const error = errorIn(reply)
    if (error) throw error
    return reply.status === 200 ? reply.body : undefined
  }
}
