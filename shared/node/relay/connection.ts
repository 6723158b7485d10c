import { setMaxListeners } from 'node:events'
import { isRecord, parseJson } from '../../protocol/base/json'
import { pause } from '../../protocol/base/time'
import type { Filter, NostrEvent } from '../../protocol/events/event'
import { HttpBridge } from './bridge'
import { Exchanges, type Verb } from './exchanges'
import { checkSize, fetchRelayInfo, withSize, type RelayInfo } from './info'
import { refusal, RelayError } from './relay-error'
import { SignIn, type Caller } from './sign-in'
import type { Socket, Transport } from './transport'

export type ConnectionOptions = Caller & {
  transport: Transport
  /** Closes the connection. */
  signal?: AbortSignal
  /** A relay that accepts the sign-in late may have left events out of earlier answers. */
  onLateSignIn?: () => void
}

/** Gets each event as the relay sent it: its shape, signature and match with the filter are all unchecked. */
export type EventListener = (raw: unknown) => void
export type Subscription = { close(): void }

/** A relay that does not know COUNT may ignore it, so the first one is not waited for long. */
const FIRST_COUNT_WAIT_MS = 2000
const PING_EVERY_MS = 15_000
const PONG_WAIT_MS = 10_000
const MOST_RATE_LIMITED_TRIES = 20

/**
 * One socket to one relay, signed in where the relay allows. Any number of calls can be under way at once. Each has a
 * deadline, and rejects with a `RelayError`; reconnecting is up to the caller.
 */
export class RelayConnection {
  /** Settles with the cause when the connection ends. */
  readonly closed: Promise<RelayError>
  readonly info: Promise<RelayInfo>
  /** The same relay over HTTP, where it offers that. */
  readonly bridge: HttpBridge
  readonly #ended = new AbortController()
  readonly #exchanges = new Exchanges()
  readonly #listeners = new Map<string, EventListener>()
  readonly #signIn: SignIn
  #socket?: Socket
  /** The challenge can arrive in the same packet as the handshake, before `dial` has returned the socket. */
  #opened?: Promise<void>
  #heartbeat?: ReturnType<typeof setTimeout>
  #heardSincePing = true
  #hasServed = false
  #hasCounted = false
  #serial = 0

  private constructor(readonly options: ConnectionOptions) {
    const { signal } = this.#ended
    // Each throttled call waits on this signal.
    setMaxListeners(0, signal)
    this.closed = new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason as RelayError)))
    this.info = this.#describe()
    this.bridge = new HttpBridge({ ...options, signal })
    this.#signIn = new SignIn(options, this.info, signal, async (proof) => {
      await this.#opened
      await this.#exchange(proof.id, 'AUTH', [proof])
      if (this.#hasServed) options.onLateSignIn?.()
    })
  }

  static async open(options: ConnectionOptions): Promise<RelayConnection> {
    const connection = new RelayConnection(options)
    try {
      await connection.#connect()
      return connection
    } catch (error) {
      connection.close()
      throw error
    }
  }

  get isOpen(): boolean {
    return !this.#ended.signal.aborted
  }

  /** Aborts when the connection ends. */
  get signal(): AbortSignal {
    return this.#ended.signal
  }

  close(cause = new RelayError('disconnected', 'The connection was closed.')): void {
    if (!this.isOpen) return
    this.#ended.abort(cause)
    clearTimeout(this.#heartbeat)
    this.#listeners.clear()
    this.#exchanges.fail(cause)
    this.#socket?.close()
  }

  /** Pings now, and closes the connection if nothing comes back. Worth calling after the computer wakes. */
  checkAlive(): void {
    if (!this.isOpen) return
    clearTimeout(this.#heartbeat)
    this.#heardSincePing = false
    this.#socket?.ping()
    this.#heartbeat = setTimeout(() => {
      if (this.#heardSincePing) this.#heartbeat = setTimeout(() => this.checkAlive(), PING_EVERY_MS - PONG_WAIT_MS)
      else this.close(new RelayError('no-answer', 'The relay stopped answering. Check your network.'))
    }, PONG_WAIT_MS)
  }

  /**
   * Resolves at the relay's own EOSE, and goes on listening. If the relay drops the subscription, the connection ends.
   * Some relays send no EOSE for `limit: 0`, so that goes out as 1, and the listener may get the newest stored event.
   */
  subscribe(filters: Filter[], listener: EventListener): Promise<Subscription> {
    const asked = filters.map((filter) => (filter.limit === 0 ? { ...filter, limit: 1 } : filter))
    return this.#patiently(async () => {
      const id = `s${this.#serial++}`
      const close = (): void => void (this.#listeners.delete(id) && this.#send('CLOSE', id))
      this.#listeners.set(id, listener)
      await this.#exchange(id, 'REQ', [id, ...asked]).catch((error: unknown) => {
        close()
        throw error
      })
      return { close }
    })
  }

  /** One page of stored events. */
  async query(filters: Filter[], listener: EventListener): Promise<void> {
    const subscription = await this.subscribe(filters, listener)
    subscription.close()
  }

  /** NIP-45. Gives `null` where the relay cannot count exactly. */
  async count(filter: Filter): Promise<number | null> {
    try {
      const id = `c${this.#serial++}`
      const silenceMs = this.#hasCounted ? undefined : FIRST_COUNT_WAIT_MS
      const [reply] = await this.#patiently(() => this.#exchange(id, 'COUNT', [id, filter], silenceMs))
      this.#hasCounted = true
      return isRecord(reply) && typeof reply.count === 'number' && !reply.approximate ? reply.count : null
    } catch (error) {
      if (this.isOpen) return null
      throw error
    }
  }

  /**
   * Resolves on the relay's OK. `duplicate` also covers a replaceable event that lost to a newer one.
   * With `waitOutRateLimit` off, a throttled event rejects, for callers that must look again before they resend.
   */
  async publish(event: NostrEvent, { waitOutRateLimit = true } = {}): Promise<{ duplicate: boolean }> {
    const { url } = this.options
    checkSize(event, url, await this.info)
    try {
      const attempt = (): Promise<unknown[]> => this.#exchange(event.id, 'EVENT', [event])
      const [, message] = await this.#patiently(attempt, waitOutRateLimit ? MOST_RATE_LIMITED_TRIES : 1)
      return { duplicate: String(message).startsWith('duplicate:') }
    } catch (error) {
      throw error instanceof RelayError ? this.#signIn.withAuthor(withSize(error, event, url), event) : error
    }
  }

  /** A network that is just coming back can fail this request and let the socket through, so it gets a second try. */
  async #describe(): Promise<RelayInfo> {
    const ask = (): Promise<RelayInfo> => fetchRelayInfo(this.options.url, this.options.transport, this.signal)
    const askOnceOpen = async (error: RelayError): Promise<RelayInfo> => {
      if (error.fault === 'no-answer') throw error
      await this.#opened
      return ask()
    }
    return ask()
      .catch(askOnceOpen)
      .catch(() => ({ skew: 0 }))
  }

  async #connect(): Promise<void> {
    const { url, transport, signal } = this.options
    const greeted = new AbortController()
    let hungUp: Promise<void> | undefined
    const listener = {
      message: (text: string) => {
        this.#receive(text)
        // Aborting again would build an exception for every frame.
        if (!greeted.signal.aborted && this.#signIn.hasBegun) greeted.abort()
      },
      pong: () => {
        this.#heardSincePing = true
        greeted.abort()
      },
      closed: (cause: RelayError) => {
        greeted.abort()
        this.#exchanges.fail(cause, ['AUTH'])
        // A relay that refuses the sign-in and hangs up, having served nothing, hung up for that reason.
        if (this.#hasServed || !this.#signIn.hasBegun || signal?.aborted) this.close(cause)
        else hungUp = this.#signIn.refusal().then((refused) => this.close(refused ?? cause))
      },
    }
    this.#opened = transport.dial(url, listener, signal).then((socket) => void (this.#socket = socket))
    await this.#opened
    // A relay that challenges every client does so before it answers a ping.
    this.checkAlive()
    await pause(SignIn.WAIT_MS, greeted.signal)
    await this.#signIn.refusal()
    await hungUp
    this.signal.throwIfAborted()
  }

  /** Waits out rate limits, and asks once more after signing in. */
  async #patiently<T>(attempt: () => Promise<T>, mostTries = MOST_RATE_LIMITED_TRIES): Promise<T> {
    for (let tries = 1, hasSignedIn = false; ; tries++) {
      try {
        const answer = await attempt()
        this.#hasServed = true
        return answer
      } catch (error) {
        if (!(error instanceof RelayError) || !this.isOpen) throw error
        if (error.fault === 'sign-in' && !hasSignedIn) {
          await this.#signIn.require(error)
          hasSignedIn = true
        } else if (error.fault === 'rate-limited' && tries < mostTries) await pause(error.retryAfterMs, this.signal)
        else throw error
      }
    }
  }

  async #exchange(id: string, verb: Verb, parts: unknown[], silenceMs?: number): Promise<unknown[]> {
    this.signal.throwIfAborted()
    const answer = this.#exchanges.expect(id, verb, silenceMs)
    this.#send(verb, ...parts)
    return answer
  }

  #send(...frame: unknown[]): void {
    if (this.isOpen) this.#socket?.send(JSON.stringify(frame))
  }

  #receive(text: string): void {
    this.#heardSincePing = true
    const frame = parseJson(text)
    if (!Array.isArray(frame) || typeof frame[1] !== 'string') return
    const [verb, subject, ...rest] = frame as [unknown, string, ...unknown[]]
    if (verb === 'EVENT') {
      this.#exchanges.heard(subject)
      this.#listeners.get(subject)?.(rest[0])
    } else if (verb === 'EOSE' || verb === 'COUNT') this.#exchanges.settle(subject, rest)
    else if (verb === 'OK') this.#exchanges.settle(subject, rest[0] === true ? rest : refusal(rest[1]))
    else if (verb === 'CLOSED') this.#dropped(subject, refusal(rest[0]))
    else if (verb === 'NOTICE') this.#noticed(refusal(subject))
    else if (verb === 'AUTH') this.#signIn.answer(subject)
  }

  #dropped(id: string, cause: RelayError): void {
    const wasListening = this.#listeners.delete(id)
    if (!this.#exchanges.settle(id, cause) && wasListening) this.close(cause)
  }

  /** Buzz answers a throttled EVENT or COUNT, and a verb that it does not know, with a NOTICE that names no request. */
  #noticed(notice: RelayError): void {
    if (notice.fault === 'rate-limited') this.#exchanges.fail(notice, ['EVENT', 'COUNT'])
    else if (notice.fault === 'refused') this.#exchanges.fail(notice, ['COUNT'])
  }
}
