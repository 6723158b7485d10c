import { isRecord, parseJson } from '../../protocol/base/json'
import { pause } from '../../protocol/base/time'
import { fetchRelayInfo, type RelayInfo } from './bridge'
import { AUTH_KIND, AUTH_WINDOW_SECONDS, type Filter, type NostrEvent, type Tag } from '../../protocol/events/event'
import { clockError, refusal, RelayError } from './relay-error'
import { signEvent, type Identity } from '../../protocol/events/signatures'
import type { Socket, Transport } from './transport'

export type ConnectionOptions = {
  url: string
  identity: Identity
  /** An agent's attestation, which the relay learns its owner from. */
  authTag?: Tag
  transport: Transport
  /** Closes the connection. */
  signal?: AbortSignal
  /** A relay that asks for the sign-in late may have left events out of earlier answers. */
  onLateSignIn?: () => void
}

/** Gets each event as the relay sent it: its shape, signature and match with the filter are all unchecked. */
export type EventListener = (raw: unknown) => void
export type Subscription = { close(): void }

type Exchange = { verb: string; heardAt: number; settle(outcome: unknown[] | RelayError): void }

const CHALLENGE_WAIT_MS = 1000
const ANSWER_WAIT_MS = 20_000
const PING_EVERY_MS = 15_000
const PONG_WAIT_MS = 10_000
const MOST_RATE_LIMITED_TRIES = 20

/** One signed-in socket to one relay. Every call rejects with a `RelayError`; reconnecting is up to the caller. */
export class RelayConnection {
  /** Settles with the cause when the connection ends. */
  readonly closed: Promise<RelayError>
  readonly info: Promise<RelayInfo>
  readonly #ended = new AbortController()
  readonly #challenged = new AbortController()
  readonly #exchanges = new Map<string, Exchange>()
  readonly #listeners = new Map<string, EventListener>()
  #socket?: Socket
  /** The challenge can arrive in the same packet as the handshake, before `dial` has returned the socket. */
  #opened?: Promise<void>
  #signIn?: Promise<void>
  #heartbeat?: ReturnType<typeof setTimeout>
  #heardSincePing = true
  #serial = 0

  private constructor(readonly options: ConnectionOptions) {
    const { signal } = this.#ended
    this.closed = new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason as RelayError)))
    this.info = this.#describe()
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
    this.#challenged.abort()
    clearTimeout(this.#heartbeat)
    this.#listeners.clear()
    for (const exchange of this.#exchanges.values()) exchange.settle(cause)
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

  /** Resolves at the relay's own EOSE, and goes on listening. If the relay drops the subscription, the connection ends. */
  subscribe(filters: Filter[], listener: EventListener): Promise<Subscription> {
    return this.#patiently(async () => {
      const id = `s${this.#serial++}`
      const close = (): void => void (this.#listeners.delete(id) && this.#send('CLOSE', id))
      this.#listeners.set(id, listener)
      await this.#exchange(id, 'REQ', id, ...filters).catch((error: unknown) => {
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
      const [reply] = await this.#patiently(() => this.#exchange(id, 'COUNT', id, filter))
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
    const attempt = (): Promise<unknown[]> => this.#exchange(event.id, 'EVENT', event)
    const [, message] = await this.#patiently(attempt, waitOutRateLimit ? MOST_RATE_LIMITED_TRIES : 1)
    return { duplicate: String(message).startsWith('duplicate:') }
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
    const listener = {
      message: (text: string) => this.#receive(text),
      pong: () => (this.#heardSincePing = true),
      closed: (cause: RelayError) => this.close(cause),
    }
    const dialling = transport.dial(url, listener, signal)
    this.#opened = dialling.then((socket) => void (this.#socket = socket))
    await this.#opened
    await pause(CHALLENGE_WAIT_MS, this.#challenged.signal)
    await this.#signIn
    this.#ended.signal.throwIfAborted()
    this.#heartbeat = setTimeout(() => this.checkAlive(), PING_EVERY_MS)
  }

  async #authenticate(challenge: string): Promise<void> {
    const { url, identity, authTag, onLateSignIn } = this.options
    const isLate = this.#serial > 0
    await this.#opened
    const tags = [['relay', url], ['challenge', challenge], ...(authTag ? [authTag] : [])]
    const proof = signEvent({ kind: AUTH_KIND, tags }, identity)
    try {
      await this.#exchange(proof.id, 'AUTH', proof)
    } catch (error) {
      if (!(error instanceof RelayError) || error.reply === '' || error.fault === 'not-a-member') throw error
      const { skew } = await this.info
      if (Math.abs(skew) > AUTH_WINDOW_SECONDS - 5) throw clockError(skew)
      const advice = 'Use the exact address that its operator gave you, and ask whether this key is allowed.'
      throw new RelayError('sign-in', `The relay refused the sign-in (${error.reply}). ${advice}`, error.reply)
    }
    if (isLate) onLateSignIn?.()
  }

  async #patiently<T>(attempt: () => Promise<T>, mostTries = MOST_RATE_LIMITED_TRIES): Promise<T> {
    for (let tries = 1; ; tries++) {
      const wasSignedIn = this.#signIn !== undefined
      await this.#signIn
      try {
        return await attempt()
      } catch (error) {
        if (!(error instanceof RelayError) || !this.isOpen) throw error
        if (error.fault === 'sign-in' && !wasSignedIn) {
          await pause(ANSWER_WAIT_MS, this.#challenged.signal)
          if (!this.#signIn) throw error
        } else if (error.fault === 'rate-limited' && tries < mostTries) await pause(error.retryAfterMs, this.signal)
        else throw error
      }
    }
  }

  #exchange(id: string, verb: string, ...parts: unknown[]): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      this.#ended.signal.throwIfAborted()
      const earlier = this.#exchanges.get(id)
      const settle = (outcome: unknown[] | RelayError): void => {
        clearTimeout(timer)
        this.#exchanges.delete(id)
        earlier?.settle(outcome)
        if (outcome instanceof RelayError) reject(outcome)
        else resolve(outcome)
      }
      const exchange = { verb, heardAt: Date.now(), settle }
      // A relay that does not know COUNT may ignore it, and nothing depends on the answer.
      const wait = verb === 'COUNT' ? ANSWER_WAIT_MS / 10 : ANSWER_WAIT_MS
      const watch = (): void => {
        const silence = Date.now() - exchange.heardAt
        if (silence >= 0 && silence < wait) timer = setTimeout(watch, wait - silence)
        else settle(new RelayError('no-answer', 'The relay did not finish its answer.'))
      }
      let timer = setTimeout(watch, wait)
      this.#exchanges.set(id, exchange)
      this.#send(verb, ...parts)
    })
  }

  #send(...frame: unknown[]): void {
    if (this.isOpen) this.#socket?.send(JSON.stringify(frame))
  }

  #receive(text: string): void {
    this.#heardSincePing = true
    const frame = parseJson(text)
    if (!Array.isArray(frame) || typeof frame[1] !== 'string') return
    const [verb, subject, ...rest] = frame as [unknown, string, ...unknown[]]
    const exchange = this.#exchanges.get(subject)
    if (verb === 'EVENT') {
      if (exchange) exchange.heardAt = Date.now()
      this.#listeners.get(subject)?.(rest[0])
    } else if (verb === 'EOSE' || verb === 'COUNT') exchange?.settle(rest)
    else if (verb === 'OK') exchange?.settle(rest[0] === true ? rest : refusal(rest[1]))
    else if (verb === 'CLOSED') this.#dropped(subject, refusal(rest[0]))
    else if (verb === 'NOTICE') this.#noticed(refusal(subject))
    else if (verb === 'AUTH' && !this.#signIn) {
      this.#signIn = this.#authenticate(subject)
      this.#signIn.catch((error: RelayError) => this.close(error))
      this.#challenged.abort()
    }
  }

  #dropped(id: string, cause: RelayError): void {
    const wasListening = this.#listeners.delete(id)
    const exchange = this.#exchanges.get(id)
    if (exchange) exchange.settle(cause)
    else if (wasListening) this.close(cause)
  }

  /** Buzz answers a throttled EVENT or COUNT, and a verb that it does not know, with a NOTICE that names no request. */
  #noticed(notice: RelayError): void {
    const verbs = notice.fault === 'rate-limited' ? ['EVENT', 'COUNT'] : notice.fault === 'refused' ? ['COUNT'] : []
    for (const exchange of this.#exchanges.values()) if (verbs.includes(exchange.verb)) exchange.settle(notice)
  }
}
