import { unrepeatable } from '../../shared/node/relay/unrepeatable'
import { HttpBridge, NoBridgeError } from '../../shared/node/relay/bridge'
import type { RelayConnection } from '../../shared/node/relay/connection'
import { httpRequest } from '../../shared/node/relay/http'
import type { PageSource } from '../../shared/node/relay/paging'
import { RelayError } from '../../shared/node/relay/relay-error'
import { backoffMs, pause } from '../../shared/protocol/base/time'
import type { Filter, NostrEvent, Tag } from '../../shared/protocol/events/event'
import type { Signer } from '../../shared/protocol/events/signer'
import { abortable } from './waiting'

export type RelayAccess = {
  url: string
  signer: Signer
  authTag?: Tag
  timeoutMs?: number
  connectTimeoutMs?: number
}

export type Patience = {
  signal?: AbortSignal
  /** Each request gets a single attempt of this length. */
  onceWithinMs?: number
  /** For a request that may outlast the wait whose connection is lent. */
  avoidsLent?: boolean
}
export type Requests = PageSource & { publish(event: NostrEvent): Promise<{ duplicate: boolean }> }

const ATTEMPTS = 3
const LONGEST_WAIT_MS = 30_000
const PASSING_FAULTS = ['unreachable', 'disconnected', 'no-answer', 'rate-limited', 'relay-error']

/**
 * Requests to one relay, each tried three times. They go over Buzz's HTTP bridge, which needs no handshake. A relay
 * without one gets a socket, which is closed when the last caller is done.
 */
export class RelayClient {
  /** A connection that someone else keeps open, and that requests may use too. */
  lent?: RelayConnection
  #hasBridge = true
  #own?: { connection: Promise<RelayConnection>; closing: AbortController }
  #callers = 0

  constructor(readonly access: RelayAccess) {}

  async ask<T>(patience: Patience, work: (requests: Requests) => Promise<T>): Promise<T> {
    // When one of several requests fails, the others are not left running.
    const finished = new AbortController()
    const giveUp = (): void => finished.abort(patience.signal?.reason)
    patience.signal?.throwIfAborted()
    patience.signal?.addEventListener('abort', giveUp)
    this.#callers++
    try {
      return await work(this.#requests(finished.signal, patience))
    } finally {
      patience.signal?.removeEventListener('abort', giveUp)
      finished.abort()
      this.#callers--
      // The next step of the same call usually follows at once, and can use the same socket.
      setImmediate(() => this.#callers === 0 && this.#own?.closing.abort())
    }
  }

  /** Waiting and watching need a socket, which a web server in front of the relay may not let through. */
  async checkSocket(signal?: AbortSignal): Promise<void> {
    await this.ask({ signal }, () => abortable(this.#socket(), signal))
  }

  #requests(signal: AbortSignal, { onceWithinMs, avoidsLent }: Patience): Requests {
    const timeoutMs = onceWithinMs ?? this.access.timeoutMs
    const bridge = new HttpBridge({ ...this.access, timeoutMs, signal, transport: { request: httpRequest } })
    const overSocket = <T>(request: (socket: RelayConnection) => Promise<T>): Promise<T> =>
      within(timeoutMs, signal, this.#socket(avoidsLent).then(request))

    const send = <T>(request: (way: HttpBridge | RelayConnection) => Promise<T>): Promise<T> =>
      withRetries(onceWithinMs ? 1 : ATTEMPTS, signal, async () => {
        try {
          if (this.#hasBridge) return await request(bridge)
        } catch (error) {
          if (!(error instanceof NoBridgeError)) throw error
          this.#hasBridge = false
        }
        return overSocket(request)
      })
    const asked = (way: unknown, filter: Filter): Filter => (way === bridge ? filter : unrepeatable(filter))
    const hasBridge = (): boolean => this.#hasBridge

    return {
      get hasCursor() {
        return hasBridge()
      },
      get info() {
        return bridge.info
      },
      query: (filters, listener) =>
        send((way) =>
          way.query(
            filters.map((filter) => asked(way, filter)),
            listener,
          ),
        ),
      // The same signed event goes out on every attempt, so the relay stores it once.
      publish: (event) => send((way) => way.publish(event)),
      // A relay may count on its socket alone. A count only spares a download, so a failure here is no error.
      count: (filter) =>
        send(async (way) => {
          const count = await way.count(asked(way, filter))
          return count ?? (way === bridge ? overSocket((socket) => socket.count(unrepeatable(filter))) : null)
        }).catch(() => null),
    }
  }

  #socket(avoidsLent = false): Promise<RelayConnection> {
    if (this.lent?.isOpen && !avoidsLent) return Promise.resolve(this.lent)
    if (this.#own && !this.#own.closing.signal.aborted) return this.#own.connection
    const closing = new AbortController()
    const connection = openSocket(this.access, closing.signal)
    void connection
      .then(({ closed }) => closed)
      .finally(() => closing.abort())
      .catch(() => undefined)
    this.#own = { connection, closing }
    return connection
  }
}

/** Most commands never need a socket, so its code is loaded on first use. */
async function openSocket(access: RelayAccess, signal: AbortSignal): Promise<RelayConnection> {
  const { RelayConnection } = await import('../../shared/node/relay/connection')
  const { network } = await import('../../shared/node/relay/network')
  return RelayConnection.open({ ...access, transport: network, signal })
}

/** A socket has deadlines of its own. This adds the caller's. */
async function within<T>(ms: number | undefined, signal: AbortSignal, work: Promise<T>): Promise<T> {
  if (ms === undefined) return abortable(work, signal)
  const late = new AbortController()
  const timer = setTimeout(() => late.abort(new RelayError('no-answer', 'The relay did not answer in time.')), ms)
  return abortable(abortable(work, late.signal), signal).finally(() => clearTimeout(timer))
}

async function withRetries<T>(most: number, signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    signal.throwIfAborted()
    try {
      return await attempt()
    } catch (error) {
      signal.throwIfAborted()
      if (!(error instanceof RelayError) || !PASSING_FAULTS.includes(error.fault) || tries === most) throw error
      const wait = error.fault === 'rate-limited' ? error.retryAfterMs : backoffMs(tries)
      await pause(Math.min(wait, LONGEST_WAIT_MS), signal)
    }
  }
}
