import { randomBytes } from 'node:crypto'
import { authTagOf } from '../shared/protocol/drafts/attestation'
import { isRecord, parseJson } from '../shared/protocol/base/json'
import { AUTH_KIND, parseEvent, tagValue } from '../shared/protocol/events/event'
import { fail, ok } from '../shared/protocol/base/result'
import { matches, parseFilters, passesGate, type Query } from './filters'
import type { Arrival, Hub, Receipt } from './hub'
import { mayRead } from './kinds'
import { readProof } from './proof'
import { drained, type Wire } from './wire'

const NOT_SIGNED_IN = 'auth-required: not authenticated'
const MALFORMED = 'invalid message: Invalid message format: '
const GATE_REFUSALS = {
  REQ: 'restricted: p-gated events require #p matching your pubkey',
  COUNT: 'restricted: p-gated kinds require #p tag matching your pubkey',
}
/** With this many of its events unanswered, a connection is not read until they are. */
const MOST_WRITES_UNDER_WAY = 64

/** One WebSocket client. Its frames are handled in order, and it is read no faster than it is served. */
export class Session {
  readonly #challenge = randomBytes(32).toString('hex')
  readonly #subscriptions = new Map<string, { queries: Query[]; bytes: number }>()
  readonly #frames: string[] = []
  readonly #writes = new Set<Promise<void>>()
  #pubkey?: string
  #hasTriedSignIn = false
  #isServing = false
  #isStopping = false

  constructor(
    readonly wire: Wire,
    readonly hub: Hub,
    readonly isOurUrl: (url: string | undefined) => boolean,
  ) {
    const { socket } = wire
    const { signInMs, pingEveryMs } = hub.limits
    const deliver = (arrival: Arrival): void => this.#deliver(arrival)
    let unansweredPings = 0
    const deadline = setTimeout(() => this.#pubkey ?? socket.close(1008, NOT_SIGNED_IN), signInMs)
    const heartbeat = setInterval(() => (unansweredPings++ < 2 ? socket.ping() : socket.terminate()), pingEveryMs)
    socket.on('pong', () => (unansweredPings = 0))
    // The library closes the socket after an error, with a code that says why.
    socket.on('error', () => undefined)
    socket.on('message', (data) => void this.#receive(data.toString()))
    socket.on('close', () => {
      clearTimeout(deadline)
      clearInterval(heartbeat)
      hub.listeners.delete(deliver)
    })
    hub.listeners.add(deliver)
    wire.send('AUTH', this.#challenge)
  }

  /** Takes no more requests, and answers the events already taken. */
  async stop(): Promise<void> {
    this.#isStopping = true
    await Promise.all(this.#writes)
    this.wire.socket.close(1012, 'relay restarting')
  }

  async #receive(text: string): Promise<void> {
    const { wire } = this
    this.#frames.push(text)
    if (this.#isServing) return wire.socket.pause()
    this.#isServing = true
    for (let next = this.#frames.shift(); next !== undefined; next = this.#frames.shift()) {
      if (wire.isFull) await drained(wire.stream)
      if (this.#writes.size >= MOST_WRITES_UNDER_WAY) await Promise.all(this.#writes)
      if (wire.isOpen && !this.#isStopping) await this.#handle(next)
    }
    this.#isServing = false
    if (wire.socket.isPaused) wire.socket.resume()
  }

  async #handle(text: string): Promise<void> {
    const frame = parseJson(text)
    if (!Array.isArray(frame)) return this.wire.send('NOTICE', `${MALFORMED}expected a JSON array`)
    const [verb, subject, ...filters] = frame as unknown[]
    if (verb === 'EVENT' || verb === 'AUTH') {
      if (!isRecord(subject) || typeof subject.id !== 'string')
        return this.wire.send('NOTICE', `${MALFORMED}${verb} needs an event with an id`)
      return this.#acknowledge(subject.id, verb === 'AUTH' ? this.#signIn(subject) : this.#publish(subject))
    }
    if (verb !== 'REQ' && verb !== 'COUNT' && verb !== 'CLOSE')
      return this.wire.send(
        'NOTICE',
        `${MALFORMED}unknown message type: ${typeof verb === 'string' ? verb.slice(0, 40) : ''}`,
      )
    const longest = this.hub.limits.subscriptionIdBytes
    if (typeof subject !== 'string' || subject === '' || Buffer.byteLength(subject) > longest)
      return this.wire.send('NOTICE', `${MALFORMED}a subscription id has 1 to ${longest} bytes`)

    if (verb !== 'COUNT') this.#subscriptions.delete(subject)
    if (verb === 'CLOSE') return
    const refusal = await this.#read(verb, subject, filters, text.length).catch((error: unknown) => {
      this.#subscriptions.delete(subject)
      return this.hub.fault(error)
    })
    if (refusal) this.wire.send('CLOSED', subject, refusal)
  }

  #acknowledge(id: string, outcome: Promise<Receipt>): void {
    const answered = outcome
      .catch((error: unknown) => fail(this.hub.fault(error)))
      .then((receipt) => {
        this.#writes.delete(answered)
        this.wire.send('OK', id, receipt.ok, receipt.ok ? receipt.value : receipt.error)
      })
    this.#writes.add(answered)
  }

  async #signIn(raw: unknown): Promise<Receipt> {
    if (this.#hasTriedSignIn)
      return fail(`auth-required: ${this.#pubkey ? 'already authenticated' : 'authentication already failed'}`)
    this.#hasTriedSignIn = true
    const proof = readProof(raw, AUTH_KIND)
    if (
      !proof.ok ||
      tagValue(proof.value, 'challenge') !== this.#challenge ||
      !this.isOurUrl(tagValue(proof.value, 'relay'))
    )
      return fail('auth-required: verification failed')
    const { pubkey } = proof.value
    const owner = this.hub.admit(pubkey, authTagOf(proof.value))
    if (!owner.ok) return owner
    if (owner.value) this.hub.store.recordOwner(pubkey, owner.value)
    this.#pubkey = pubkey
    return ok('')
  }

  async #publish(raw: unknown): Promise<Receipt> {
    if (!this.#pubkey) return fail(NOT_SIGNED_IN)
    const throttled = this.hub.rate.charge(this.#pubkey)
    if (throttled) return fail(throttled)
    const event = parseEvent(raw)
    return event.ok ? this.hub.publish(event.value, this.#pubkey) : fail(`invalid: ${event.error}`)
  }

  /** Gives the refusal, if there is one. */
  async #read(verb: 'REQ' | 'COUNT', id: string, filters: unknown[], bytes: number): Promise<string | void> {
    const { wire } = this
    const { store, limits, rate } = this.hub
    const reader = this.#pubkey
    if (!reader) return NOT_SIGNED_IN
    const throttled = rate.charge(reader)
    if (throttled) return throttled
    const parsed = parseFilters(filters, limits)
    if (!parsed.ok) return `invalid: ${parsed.error}`
    const queries = parsed.value
    if (!queries.every((query) => passesGate(query, reader))) return GATE_REFUSALS[verb]
    if (verb === 'COUNT') return wire.send('COUNT', id, { count: store.count(queries, reader) })

    const held = [...this.#subscriptions.values()].reduce((sum, each) => sum + each.bytes, bytes)
    if (this.#subscriptions.size >= limits.subscriptions || held > limits.subscribedBytes)
      return 'error: too many subscriptions'
    // Going live and finding the stored events happen in one step, so no event falls between the two.
    this.#subscriptions.set(id, { queries, bytes })
    for (const handle of new Set(queries.flatMap((query) => store.find(query, reader)))) {
      if (wire.isFull) await drained(wire.stream)
      if (!wire.isOpen) return
      const json = store.read(handle)
      if (json !== undefined) wire.sendEvent(id, json)
    }
    wire.send('EOSE', id)
  }

  #deliver({ event, json, terms }: Arrival): void {
    if (!this.#pubkey || this.#subscriptions.size === 0 || !mayRead(this.#pubkey, event)) return
    for (const [id, { queries }] of this.#subscriptions)
      if (queries.some((query) => matches(query, event, terms))) this.wire.sendEvent(id, json)
  }
}
