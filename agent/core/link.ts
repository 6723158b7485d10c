import { isRecord } from '../../shared/protocol/base/json'
import { postToBridge, skewFrom, type BridgeReply } from '../../shared/node/relay/bridge'
import { AUTH_WINDOW_SECONDS, parseEvent, type Filter, type NostrEvent } from '../../shared/protocol/events/event'
import { httpRequest } from '../../shared/node/relay/http'
import { clockError, refusal, RelayError, upgradeError } from '../../shared/node/relay/relay-error'
import { backoffMs, pause } from '../../shared/protocol/base/time'
import type { Credentials } from './options'

export type LinkOptions = Credentials & { url: string; timeoutMs?: number; connectTimeoutMs?: number }

const ATTEMPTS = 3
const LONGEST_WAIT_MS = 30_000
const PAGE_SIZE = 500
const PASSING_FAULTS = ['unreachable', 'disconnected', 'no-answer', 'rate-limited', 'relay-error']

function errorIn({ status, body, date }: BridgeReply): RelayError | undefined {
  if (status < 400) return undefined
  const reply = isRecord(body) && typeof body.error === 'string' ? body.error.slice(0, 300) : `HTTP ${status}`
  const as = (fault: RelayError['fault'], message: string): RelayError => new RelayError(fault, message, reply)
  if (status === 429) return as('rate-limited', `The relay asked us to slow down (${reply}).`)
  if (status >= 500) return as('relay-error', `The relay could not do it just now (${reply}).`)
  if (reply === 'relay_membership_required') return refusal('restricted: not a relay member')
  if (status === 401 && Math.abs(skewFrom(date)) > AUTH_WINDOW_SECONDS - 5) return clockError(skewFrom(date))
  if (status === 401)
    return as('sign-in', `The relay refused the sign-in (${reply}). Use the exact address that its operator gave you.`)
  if (status === 403) return as('sign-in', `The relay refused: ${reply}`)
  return status === 400 && isRecord(body) ? refusal(reply) : undefined
}

/**
 * Single requests to one relay, each tried three times. They go over Buzz's HTTP bridge, which needs no handshake and
 * reports a failed query where Buzz's socket answers with nothing; a relay without the bridge gets a socket.
 */
export class Link {
  #hasBridge = true

  constructor(readonly options: LinkOptions) {}

  /** The same signed event goes out on every attempt, so the relay stores it once. */
  async publish(event: NostrEvent, signal?: AbortSignal): Promise<void> {
    await this.#withRetries(signal, async () => {
      const answer = await this.#post('/events', event, signal)
      if (isRecord(answer) && answer.accepted === true) return
      if (isRecord(answer) && answer.accepted === false) throw refusal(answer.message)
      await (await import('./socket')).publishOverSocket(this.options, event, signal)
    })
  }

  /** Every stored match, newest first, a page at a time. Shapes are checked; signatures are not. */
  async *pages(filter: Filter, signal?: AbortSignal, firstSize = PAGE_SIZE): AsyncGenerator<NostrEvent[]> {
    let last: NostrEvent | undefined
    for (let limit = firstSize; ; limit = PAGE_SIZE) {
      const paged = { ...filter, limit, until: last?.created_at, before_id: last?.id }
      const answer = await this.#withRetries(signal, () => this.#post('/query', [paged], signal))
      if (!Array.isArray(answer)) break
      const page = wellFormed(answer)
      yield page
      if (answer.length < limit) return
      const next = page.at(-1)
      // A relay that ignores the cursor would repeat this page for ever.
      if (!next || (last && next.created_at >= last.created_at && next.id <= last.id)) break
      last = next
    }
    const { readOverSocket } = await import('./socket')
    yield wellFormed(await this.#withRetries(signal, () => readOverSocket(this.options, filter, signal)))
  }

  /** Gives nothing where the relay has no bridge. */
  async #post(path: '/events' | '/query', payload: unknown, signal?: AbortSignal): Promise<unknown> {
    if (!this.#hasBridge) return undefined
    const { timeoutMs, connectTimeoutMs, url } = this.options
    const caller = { ...this.options, transport: { request: httpRequest } }
    const limits = { signal, timeoutMs, connectTimeoutMs }
    const reply = await postToBridge(caller, path, payload, limits)
    const error = errorIn(reply)
    if (error) throw error
    if (reply.status >= 300 && reply.status < 400) throw upgradeError(reply.status, url)
    const isBridge = path === '/query' ? Array.isArray(reply.body) : isRecord(reply.body) && 'accepted' in reply.body
    this.#hasBridge = reply.status === 200 && isBridge
    return this.#hasBridge ? reply.body : undefined
  }

  async #withRetries<T>(signal: AbortSignal | undefined, attempt: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      signal?.throwIfAborted()
      try {
        return await attempt()
      } catch (error) {
        signal?.throwIfAborted()
        if (!(error instanceof RelayError) || !PASSING_FAULTS.includes(error.fault) || tries === ATTEMPTS) throw error
        const wait = error.fault === 'rate-limited' ? error.retryAfterMs : backoffMs(tries)
        await pause(Math.min(wait, LONGEST_WAIT_MS), signal)
      }
    }
  }
}

const wellFormed = (raws: unknown[]): NostrEvent[] =>
  raws.map(parseEvent).flatMap((event) => (event.ok ? [event.value] : []))
