// A stand-in for Buzz's relay that can misbehave on request, over real sockets or, for simulations, in memory.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { text } from 'node:stream/consumers'
import { matchFilter } from 'nostr-tools/filter'
import { onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'
import { newestFirst, tagValue } from '../../shared/protocol/events/event'

const slotOf = (event) =>
  event.kind === 0 || (event.kind >= 30000 && event.kind < 40000)
    ? `${event.kind} ${event.pubkey} ${tagValue(event, 'd')}`
    : undefined

export class FaultyRelay {
  events = []
  /** Every frame that a client sent. */
  heard = []
  clients = new Set()
  enforcesDrafts = true
  pageCap = 1000
  canCount = true
  hasBridge = true
  skewSeconds = 0
  /** Its NIP-11 document, apart from the page limit. */
  description = { software: 'https://github.com/block/buzz' }
  /** How many stored events it has sent. */
  served = 0
  /** The reply to every sign-in, to refuse them. */
  signInRefusal
  /** Gets each frame first. Returning true means that it has dealt with the frame. */
  intercept = () => false
  /** Gets the events of each stored-event reply, and gives those to send. */
  reshape = (events) => events

  get now() {
    return Math.floor(Date.now() / 1000) + this.skewSeconds
  }

  /** Stores events unchecked, without telling subscribers. */
  seed(...events) {
    this.events = [...this.events, ...events.flat()].sort(newestFirst)
  }

  /** Stores events unchecked, and tells subscribers. */
  deliver(...events) {
    this.seed(...events)
    for (const client of this.clients)
      for (const [id, filters] of client.subscriptions)
        for (const event of events.flat())
          if (filters.some((filter) => matchFilter(filter, event))) client.send('EVENT', id, event)
  }

  answersTo(draft) {
    return this.events.filter((event) => event.kind === 44301 && tagValue(event, 'e') === draft.id)
  }

  requests(verb) {
    return this.heard.filter((frame) => frame[0] === verb)
  }

  cutAll() {
    for (const client of [...this.clients]) client.cut()
  }

  /** Gives the function that takes this client's frames. */
  accept(client) {
    client.subscriptions = new Map()
    this.clients.add(client)
    this.greet(client)
    return (frame) => {
      this.heard.push(frame)
      if (!this.intercept(frame, client)) this.handle(frame, client)
    }
  }

  greet(client) {
    client.send('AUTH', randomUUID())
  }

  handle([verb, subject, ...filters], client) {
    if (verb === 'CLOSE') return client.subscriptions.delete(subject)
    if (verb === 'AUTH') {
      const isLate = Math.abs(subject.created_at - this.now) > 60
      const refusal = this.signInRefusal ?? (isLate ? 'auth-required: verification failed' : '')
      client.isSignedIn = !refusal
      return client.send('OK', subject.id, !refusal, refusal)
    }
    if (verb === 'EVENT') return client.send('OK', subject.id, ...this.store(subject))
    if (!client.isSignedIn) return client.send('CLOSED', subject, 'auth-required: not authenticated')
    if (this.enforcesDrafts && filters.some((filter) => filter.kinds?.includes(44300) && !filter['#p']))
      return client.send('CLOSED', subject, 'restricted: p-gated events require #p matching your pubkey')
    if (verb === 'COUNT') {
      if (!this.canCount) return client.send('NOTICE', 'invalid message: unknown message type: COUNT')
      return client.send('COUNT', subject, { count: this.events.filter((e) => matchFilter(filters[0], e)).length })
    }
    client.subscriptions.set(subject, filters)
    const events = this.reshape(filters.flatMap((filter) => this.page(filter)))
    this.served += events.length
    for (const event of events) client.send('EVENT', subject, event)
    client.send('EOSE', subject)
  }

  page(filter, events = this.events) {
    return events
      .filter((event) => matchFilter(filter, event))
      .slice(0, Math.min(filter.limit ?? Infinity, this.pageCap))
  }

  store(event) {
    if (Math.abs(event.created_at - this.now) > 900) return [false, 'invalid: event timestamp too far from server time']
    const head = slotOf(event) && this.events.find((other) => slotOf(other) === slotOf(event))
    if (this.events.some(({ id }) => id === event.id) || (head && newestFirst(head, event) < 0))
      return [true, 'duplicate:']
    this.events = this.events.filter((other) => other !== head)
    this.deliver(event)
    return [true, '']
  }

  http(path, body) {
    const reply = (status, value) => ({
      status,
      body: JSON.stringify(value),
      date: new Date(this.now * 1000).toUTCString(),
    })
    if (!body)
      return reply(200, {
        ...this.description,
        limitation: { max_limit: this.pageCap, ...this.description.limitation },
      })
    if (path !== '/query' || !this.hasBridge) return reply(404, { error: 'not found' })
    const [filter] = JSON.parse(body)
    const isPastCursor = ({ created_at, id }) =>
      created_at < (filter.until ?? Infinity) || id > (filter.before_id ?? '')
    return reply(200, this.page(filter, this.events.filter(isPastCursor)))
  }

  /** Listens on loopback until the test ends. `tls` is `{ key, cert }`. */
  async listen({ tls } = {}) {
    const respond = async (request, response) => {
      const { status, body, date } = this.http(request.url, await text(request))
      response.writeHead(status, { date }).end(body)
    }
    this.server = tls ? createSecureServer(tls, respond) : createServer(respond)
    const verifyClient = (_, done) => done(!this.upgradeStatus, this.upgradeStatus)
    new WebSocketServer({ server: this.server, verifyClient }).on('connection', (socket) => {
      const client = { send: (...frame) => socket.send(JSON.stringify(frame)), cut: () => socket.terminate() }
      const receive = this.accept(client)
      socket.on('message', (data) => receive(JSON.parse(data)))
      socket.on('close', () => this.clients.delete(client)).on('error', () => {})
    })
    await this.start()
    this.url = `${tls ? 'wss' : 'ws'}://127.0.0.1:${this.port}`
    onTestFinished(() => this.stop())
    return this
  }

  async start() {
    await once(this.server.listen(this.port ?? 0, '127.0.0.1'), 'listening')
    this.port = this.server.address().port
  }

  async stop() {
    this.cutAll()
    this.server.closeAllConnections()
    await new Promise((resolve) => this.server.close(resolve))
  }
}

export const startFaultyRelay = (settings) => Object.assign(new FaultyRelay(), settings).listen()
