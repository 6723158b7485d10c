// An in-memory network on fake timers, whose relays misbehave at random until they are healed.
import { RelayError } from '../../shared/node/relay/relay-error'
import { FaultyRelay } from '../support/faulty-relay'
import { boundToClock, byTrueTime } from './clocks'

export class SimulatedRelay extends FaultyRelay {
  downUntil = 0
  throttledUntil = 0
  stalledUntil = 0
  /** An ordinary relay lets a computer with a wrong clock sign in. */
  ignoresSignInTime = false
  /** How likely each frame is to meet with trouble. */
  trouble = 0
  storedAt = new Map()

  constructor(url, random) {
    super()
    Object.assign(this, { url, random })
  }

  #happens(weight = 1) {
    return this.random() < this.trouble * weight
  }

  heal() {
    this.downUntil = this.throttledUntil = this.stalledUntil = this.trouble = 0
  }

  seed(...events) {
    // Withdrawing a draft twice in one second signs the same event, and a relay stores an id once.
    const fresh = events.flat().filter(({ id }) => !this.storedAt.has(id))
    for (const { id } of fresh) this.storedAt.set(id, Date.now())
    super.seed(fresh)
  }

  reshape = (events) => {
    const repeated = events.flatMap((event) => (this.#happens() ? [event, event] : [event]))
    return this.#happens(2) ? repeated.sort(() => this.random() - 0.5) : repeated
  }

  intercept = (frame, client) => {
    const [verb, subject] = frame
    if (verb === 'AUTH' && this.ignoresSignInTime) {
      this.handle([verb, { ...subject, created_at: this.now }], client)
      return true
    }
    if (verb === 'AUTH' || verb === 'CLOSE') return false
    if (verb === 'REQ' && Date.now() < this.stalledUntil) {
      this.#drip(subject, frame[2], client)
      return true
    }
    if (Date.now() < this.throttledUntil) {
      const reply = `rate-limited: quota exceeded; retry in ${Math.ceil((this.throttledUntil - Date.now()) / 1000)}s`
      if (verb === 'REQ') client.send('CLOSED', subject, reply)
      else if (verb === 'EVENT' && this.random() < 0.5) client.send('OK', subject.id, false, reply)
      else client.send('NOTICE', reply)
      return true
    }
    if (verb === 'EVENT' && this.#happens(3)) {
      // The OK is lost, with the event stored or not, and the socket cut or not.
      const isCut = this.random() < 0.5
      if (isCut) client.cut()
      if (this.random() < 0.7) this.store(subject)
      return true
    }
    if (verb === 'EVENT' && this.#happens())
      return (client.send('OK', subject.id, false, 'error: internal server error'), true)
    return this.#happens(0.2)
  }

  /** Keeps a replay alive with the same event now and then, and never ends it. */
  #drip(id, filter, client) {
    const [event] = this.page({ ...filter, limit: 1 })
    if (!event || Date.now() >= this.stalledUntil || !this.clients.has(client)) return
    client.send('EVENT', id, event)
    setTimeout(() => this.#drip(id, filter, client), 15_000)
  }

  /** A full send queue loses a live event silently, and ends a replay without its EOSE. */
  loses([verb, id], client) {
    if (client.abandoned.has(id)) return true
    if (verb === 'EOSE') client.live.add(id)
    if (verb !== 'EVENT' || !this.#happens(0.5)) return false
    if (!client.live.has(id)) client.abandoned.add(id)
    return true
  }
}

export function simulatedNetwork(relays, random) {
  const reach = (url) => {
    const relay = relays.find((each) => new URL(each.url).host === new URL(url).host)
    if (Date.now() < relay.downUntil) throw new RelayError('unreachable', 'The relay is down.')
    return relay
  }
  const latency = () => 1 + Math.floor(random() * 300)
  const delay = () => new Promise((resolve) => setTimeout(resolve, latency()))

  /** One direction of a socket: late, but in order. */
  function lane() {
    let last = 0
    return (deliver) =>
      byTrueTime(() => {
        last = Math.max(last, Date.now() + latency())
        setTimeout(deliver, last - Date.now())
      })
  }

  return {
    async request(url, { body }) {
      await delay()
      return byTrueTime(() => reach(url).http(new URL(url).pathname, body))
    },

    async dial(url, unbound, signal) {
      const listener = Object.fromEntries(Object.entries(unbound).map(([name, call]) => [name, boundToClock(call)]))
      await delay()
      if (signal.aborted) throw new RelayError('disconnected', 'Stopped.')
      const relay = byTrueTime(() => reach(url))
      const [up, down] = [lane(), lane()]
      let isOpen = true
      const client = {
        live: new Set(),
        abandoned: new Set(),
        isSilent: false,
        send(...frame) {
          if (!relay.loses(frame, client))
            down(() => isOpen && !client.isSilent && listener.message(JSON.stringify(frame)))
        },
        cut() {
          if (!isOpen) return
          isOpen = false
          relay.clients.delete(client)
          signal.removeEventListener('abort', client.cut)
          listener.closed(new RelayError('disconnected', 'The socket was cut.'))
        },
      }
      signal.addEventListener('abort', client.cut)
      const receive = byTrueTime(() => relay.accept(client))
      return {
        // A frame that has left still arrives when its sender crashes.
        send: (text) => isOpen && up(() => client.isSilent || receive(JSON.parse(text))),
        ping: () => up(() => down(() => isOpen && !client.isSilent && listener.pong())),
        close: client.cut,
      }
    },
  }
}
