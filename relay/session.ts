import { isRecord, parseJson } from '../shared/protocol/base/json'
import { parseEvent } from '../shared/protocol/events/event'
import { fail } from '../shared/protocol/base/result'
import { matches, parseFilters, passesGate, type Query } from './filters'
import type { NewEvent, Hub, Receipt } from './hub'
import { mayRead } from './kinds'
import { REVOKED } from './membership'
import { SignIns } from './sign-ins'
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
export class ClientSession {
  readonly signIns: SignIns
  readonly #subscriptions = new Map<string, { queries: Query[]; bytes: number }>()
  readonly #frames: string[] = []
  readonly #writes = new Set<Promise<void>>()
  #isServing = false
  #isStopping = false

  constructor(
    readonly wire: Wire,
    readonly hub: Hub,
    isOurUrl: (url: string | undefined) => boolean,
  ) {
    const { socket } = wire
    const { pingEveryMs } = hub.limits
    this.signIns = new SignIns(hub, isOurUrl)
    const deliver = (added: NewEvent): void => this.#deliver(added)
    const closeIfRevoked = (): void => void (this.signIns.hasRevokedKey && this.#closeAsRevoked())
    let unansweredPings = 0
    const heartbeat = setInterval(() => (unansweredPings++ < 2 ? socket.ping() : socket.terminate()), pingEveryMs)
    socket.on('pong', () => (unansweredPings = 0))
    // The library closes the socket after an error, with a code that says why.
    socket.on('error', () => undefined)
    socket.on('message', (data) => void this.#receive(data.toString()))
    socket.on('close', () => {
      clearInterval(heartbeat)
      hub.listeners.delete(deliver)
      hub.membership.revocationListeners.delete(closeIfRevoked)
    })
    hub.listeners.add(deliver)
    hub.membership.revocationListeners.add(closeIfRevoked)
    wire.send('AUTH', this.signIns.challenge)
  }

  /** Takes no more requests, and answers the events already taken. */
  async stop(): Promise<void> {
    this.#isStopping = true
    await Promise.all(this.#writes)
    this.wire.socket.close(1012, 'relay restarting')
  }

  /** Says why in every way that a client may be listening for. Events already taken are answered first. */
  async #closeAsRevoked(): Promise<void> {
    this.#isStopping = true
    for (const id of this.#subscriptions.keys()) this.wire.send('CLOSED', id, REVOKED)
    this.#subscriptions.clear()
    await Promise.all(this.#writes)
    this.wire.send('NOTICE', REVOKED)
    this.wire.socket.close(1008, REVOKED)
  }

  async #receive(text: string): Promise<void> {
    const { wire } = this
    this.#frames.push(text)
    if (this.#isServing) return wire.socket.pause()
    this.#isServing = true
    for (let next = this.#frames.shift(); next !== undefined; next = this.#frames.shift()) {
      if (wire.isFull) await drained(wire.stream)
      if (this.#writes.size >= MOST_WRITES_UNDER_WAY) await this.#writes.values().next().value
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
    return this.signIns.add(raw)
  }

  async #publish(raw: Record<string, unknown>): Promise<Receipt> {
    const sender = this.signIns.memberFor(raw.pubkey)
    if (!sender) return fail(NOT_SIGNED_IN)
    const throttled = this.hub.rate.charge(sender.pubkey)
    if (throttled) return fail(throttled)
    const event = parseEvent(raw)
    return event.ok ? this.hub.publish(event.value, sender) : fail(`invalid: ${event.error}`)
  }

  /** Gives the refusal, if there is one. */
  async #read(verb: 'REQ' | 'COUNT', id: string, filters: unknown[], bytes: number): Promise<string | void> {
    const { wire } = this
    const { store, limits, rate } = this.hub
    const readers = this.signIns.keys
    if (!readers[0]) return NOT_SIGNED_IN
    const throttled = rate.charge(readers[0])
    if (throttled) return throttled
    const parsed = parseFilters(filters, limits)
    if (!parsed.ok) return `invalid: ${parsed.error}`
    const queries = parsed.value
    if (!queries.every((query) => passesGate(query, readers))) return GATE_REFUSALS[verb]
    if (verb === 'COUNT') return wire.send('COUNT', id, { count: store.count(queries, readers) })

    const held = [...this.#subscriptions.values()].reduce((sum, each) => sum + each.bytes, bytes)
    if (this.#subscriptions.size >= limits.subscriptions || held > limits.subscribedBytes)
      return 'error: too many subscriptions'
    // Going live and finding the stored events happen in one step, so no event falls between the two.
    this.#subscriptions.set(id, { queries, bytes })
    for (let left = [...new Set(queries.flatMap((query) => store.find(query, readers)))]; left.length > 0;) {
      if (wire.isFull) await drained(wire.stream)
      if (!wire.isOpen || !this.#subscriptions.has(id)) return
      left = store.read(left, (json) => {
        wire.sendEvent(id, json)
        return wire.isOpen && !wire.isFull
      })
    }
    wire.send('EOSE', id)
  }

  #deliver({ event, json, terms }: NewEvent): void {
    if (this.#subscriptions.size === 0 || !this.signIns.keys.some((key) => mayRead(key, event))) return
    for (const [id, { queries }] of this.#subscriptions)
      if (queries.some((query) => matches(query, event, terms))) this.wire.sendEvent(id, json)
  }
}
