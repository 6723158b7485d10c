import type { IncomingMessage, ServerResponse } from 'node:http'
import { parseJson } from '../shared/protocol/base/json'
import {
  AUTH_WINDOW_SECONDS,
  HTTP_AUTH_KIND,
  parseEvent,
  tagValue,
  type NostrEvent,
} from '../shared/protocol/events/event'
import { sha256Hex } from '../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../shared/protocol/base/result'
import { nowSeconds } from '../shared/protocol/base/time'
import type { Addresses } from './addresses'
import { NOT_THE_AUTHOR, NOT_THE_OWNER } from './admission'
import { parseFilters, passesGate } from './filters'
import { SERVER_FAULT, type Hub } from './hub'
import { relayInformation } from './information'
import { REVOKED, type Member } from './membership'
import { readProof } from './proof'
import { drained, PAUSE_AT_BYTES } from './wire'

type Reply = { status: number; body: unknown } | { handles: number[] }

const ROUTES = ['/events', '/query', '/count']
const JSON_TYPE = { 'content-type': 'application/json', 'x-content-type-options': 'nosniff' }
const CORS = new Map([
  ['access-control-allow-origin', '*'],
  ['access-control-allow-headers', 'authorization, content-type, x-auth-tag'],
  ['access-control-allow-methods', 'GET, POST'],
])

const refuse = (status: number, error: string): Reply => ({ status, body: { error } })

/** Gives nothing as soon as the body passes the limit; the rest is discarded as it arrives. */
function readBody(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const parts: Buffer[] = []
    let size = 0
    request.on('data', (part: Buffer) => ((size += part.length) > limit ? resolve(undefined) : parts.push(part)))
    request.on('end', () => resolve(Buffer.concat(parts))).on('error', () => resolve(undefined))
  })
}

/** NIP-11, and Buzz's HTTP bridge: the same store and gates as the socket, with NIP-98 in place of NIP-42. */
export class HttpBridgeServer {
  /** The time until which each proof could be replayed, oldest first. */
  readonly #usedProofs = new Map<string, number>()

  constructor(
    readonly hub: Hub,
    readonly addresses: Addresses,
  ) {}

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!this.addresses.site.refusesWebPages) response.setHeaders(CORS)
    try {
      const reply = await this.#route(request)
      if ('handles' in reply) await this.#stream(reply.handles, response)
      else response.writeHead(reply.status, JSON_TYPE).end(JSON.stringify(reply.body))
    } catch (error) {
      this.hub.fault(error)
      if (response.headersSent) response.destroy()
      else response.writeHead(500, JSON_TYPE).end(JSON.stringify({ error: 'internal server error' }))
    }
  }

  async #route(request: IncomingMessage): Promise<Reply> {
    const { hub } = this
    const turnaway = this.addresses.turnaway(request)
    if (turnaway) return refuse(turnaway.status, turnaway.message)
    // A proxy may or may not strip the path of the public URL, so only the last segment routes.
    const path = /\/[^/]*$/.exec(request.url?.replace(/\/*(\?.*)?$/, '') ?? '')?.[0] ?? '/'
    if (request.method === 'OPTIONS') return { status: 200, body: {} }
    if (!ROUTES.includes(path))
      return request.method === 'POST' ? refuse(404, 'not found') : { status: 200, body: relayInformation(hub.limits) }
    if (request.method !== 'POST') return refuse(405, `${path} takes POST`)

    const body = await readBody(request, hub.limits.bodyBytes)
    if (!body) return refuse(413, `the body exceeds maximum size of ${hub.limits.bodyBytes} bytes`)
    const proof = this.#proofOf(request, path, body)
    if (!proof.ok) return refuse(401, proof.error)
    const { pubkey } = proof.value
    const authTag = parseJson(String(request.headers['x-auth-tag']))
    const member = hub.membership.admit(pubkey, Array.isArray(authTag) ? authTag : undefined)
    if (!member.ok && member.error === REVOKED) return refuse(403, REVOKED)
    if (!member.ok) return { status: 403, body: { error: 'relay_membership_required', message: member.error } }
    const throttled = hub.rate.charge(pubkey)
    if (throttled) return refuse(429, throttled)
    if (!this.#spend(proof.value)) return refuse(401, 'NIP-98: replay detected')

    const payload = parseJson(body.toString())
    if (path !== '/events') return this.#read(path, payload, [pubkey])
    if (member.value.owner) hub.store.recordOwner(pubkey, member.value.owner)
    return this.#publish(payload, member.value)
  }

  #proofOf(request: IncomingMessage, path: string, body: Buffer): Result<NostrEvent> {
    const encoded = /^Nostr (\S+)$/i.exec(request.headers.authorization ?? '')?.[1]
    if (!encoded) return fail('missing Nostr auth')
    const proof = readProof(parseJson(Buffer.from(encoded, 'base64').toString()), HTTP_AUTH_KIND)
    if (!proof.ok) return fail(`NIP-98: ${proof.error}`)
    const [url, method, payload] = ['u', 'method', 'payload'].map((name) => tagValue(proof.value, name))
    if (!this.addresses.isOurs(request, url, path)) return fail('NIP-98: the u tag is not the URL of this request')
    if (method?.toUpperCase() !== 'POST') return fail('NIP-98: the method tag is not POST')
    if (payload !== undefined && payload !== sha256Hex(body))
      return fail('NIP-98: the payload tag does not match the body')
    return ok(proof.value)
  }

  #spend({ id }: NostrEvent): boolean {
    const now = nowSeconds()
    for (const [used, until] of this.#usedProofs) {
      if (until >= now) break
      this.#usedProofs.delete(used)
    }
    if (this.#usedProofs.has(id)) return false
    this.#usedProofs.set(id, now + 2 * AUTH_WINDOW_SECONDS)
    return true
  }

  async #publish(payload: unknown, sender: Member): Promise<Reply> {
    const event = parseEvent(payload)
    if (!event.ok) return refuse(400, `invalid: ${event.error}`)
    const receipt = await this.hub.publish(event.value, sender)
    if (receipt.ok) return { status: 200, body: { event_id: event.value.id, accepted: true, message: receipt.value } }
    if (receipt.error === SERVER_FAULT) return refuse(500, 'internal server error')
    return refuse([NOT_THE_AUTHOR, NOT_THE_OWNER, REVOKED].includes(receipt.error) ? 403 : 400, receipt.error)
  }

  #read(path: string, payload: unknown, readers: string[]): Reply {
    const { store, limits } = this.hub
    const queries = parseFilters(payload, limits)
    if (!queries.ok) return refuse(400, queries.error)
    if (!queries.value.every((query) => passesGate(query, readers)))
      return refuse(403, 'restricted: p-gated kinds require #p tag matching your pubkey')
    if (path === '/count') return { status: 200, body: { count: store.count(queries.value, readers) } }
    return { handles: [...new Set(queries.value.flatMap((query) => store.find(query, readers)))] }
  }

  async #stream(handles: number[], response: ServerResponse): Promise<void> {
    response.writeHead(200, JSON_TYPE).write('[')
    let separator = ''
    for (let left = handles; left.length > 0;) {
      await drained(response)
      if (response.destroyed) return
      left = this.hub.store.read(left, (json) => {
        response.write(Buffer.concat([Buffer.from(separator), json]))
        separator = ','
        return response.writableLength < PAUSE_AT_BYTES
      })
    }
    response.end(']')
  }
}
