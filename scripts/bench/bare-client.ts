import { once } from 'node:events'
import WebSocket from 'ws'
import { AUTH_KIND, type NostrEvent } from '../../shared/protocol/events/event'
import { signEvent, type Identity } from '../../shared/protocol/events/signatures'

const EVENT_FRAME = Buffer.from('["EVENT"')

/** A client that counts events without parsing them, so that the time measured is the relay's. */
export class BareClient {
  readonly #waiting = new Map<string, (frame: unknown[]) => void>()
  #events = 0
  #serial = 0
  #onEvent?: () => void

  private constructor(readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => {
      if (EVENT_FRAME.compare(data, 0, EVENT_FRAME.length) === 0) {
        this.#events++
        return this.#onEvent?.()
      }
      const frame = JSON.parse(data.toString()) as unknown[]
      this.#waiting.get(String(frame[0] === 'AUTH' ? 'AUTH' : frame[1]))?.(frame)
    })
  }

  /** Signs in, if given someone to sign in as. */
  static async open(url: string, who?: Identity & { authTag?: string[] }): Promise<BareClient> {
    const client = new BareClient(new WebSocket(url, { skipUTF8Validation: true }))
    const challenged = client.#answerTo('AUTH')
    await once(client.socket, 'open')
    if (!who) return client
    const tags = [['relay', url], ['challenge', String((await challenged)[1])], ...(who.authTag ? [who.authTag] : [])]
    await client.publish(signEvent({ kind: AUTH_KIND, tags }, who), 'AUTH')
    return client
  }

  async publish(event: NostrEvent, verb = 'EVENT'): Promise<void> {
    this.socket.send(JSON.stringify([verb, event]))
    const [, , isAccepted, message] = await this.#answerTo(event.id)
    if (!isAccepted) throw new Error(`The relay refused an event: ${message}`)
  }

  /** Gives the number of stored events that were sent. One at a time. */
  async read(filter: object): Promise<number> {
    const id = `read${this.#serial++}`
    this.#events = 0
    this.socket.send(JSON.stringify(['REQ', id, filter]))
    const [verb, , message] = await this.#answerTo(id)
    if (verb !== 'EOSE') throw new Error(`The relay refused a request: ${message}`)
    this.socket.send(JSON.stringify(['CLOSE', id]))
    return this.#events
  }

  /** Subscribes. The function that it gives waits for `count` new events, and gives the system's time of the last. */
  async expect(filter: object, count: number): Promise<() => Promise<number>> {
    this.socket.send(JSON.stringify(['REQ', 'live', { ...filter, limit: 0 }]))
    await this.#answerTo('live')
    this.#events = 0
    const last = new Promise<number>((resolve) => (this.#onEvent = () => this.#events === count && resolve(Date.now())))
    return () => last
  }

  #answerTo(subject: string): Promise<unknown[]> {
    return new Promise<unknown[]>((resolve) => this.#waiting.set(subject, resolve)).finally(() =>
      this.#waiting.delete(subject),
    )
  }
}
