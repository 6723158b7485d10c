// A client that sends exactly what a test tells it to, and keeps every frame that it gets.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import WebSocket from 'ws'
import { postToBridge } from '../../shared/node/relay/bridge'
import { network } from '../../shared/node/relay/network'
import { signEvent } from '../../shared/protocol/events/signatures'

export async function dial(url, options) {
  const socket = new WebSocket(url, options)
  onTestFinished(() => socket.terminate())
  const frames = []
  const closed = new Promise((resolve) => socket.on('close', resolve))
  socket.on('message', (data) => (frames.push(JSON.parse(data)), socket.emit('frame')))
  socket.on('close', () => socket.emit('frame'))
  await once(socket, 'open')
  socket.on('error', () => undefined)

  const send = (...frame) => socket.send(JSON.stringify(frame))
  async function next(verbs, id) {
    for (;;) {
      const index = frames.findIndex(([verb, subject]) => verbs.includes(verb) && (!id || subject === id))
      if (index >= 0) return frames.splice(index, 1)[0]
      if (socket.readyState === WebSocket.CLOSED) throw new Error(`The socket closed before ${verbs}.`)
      await once(socket, 'frame')
    }
  }
  const submit = async (verb, event) => (send(verb, event), (await next(['OK'], event.id)).slice(2))
  const delivered = (id) => frames.filter(([verb, sub]) => verb === 'EVENT' && (!id || sub === id)).map((f) => f[2])
  const [, challenge] = await next(['AUTH'])

  const client = {
    socket,
    closed,
    send,
    next,
    delivered,
    /** These two give `[accepted, message]`. */
    publish: (event) => submit('EVENT', event),
    signIn(who, { relay = url, answer = challenge, kind = 22242, created_at } = {}) {
      const tags = [['relay', relay], ['challenge', answer], ...(who.authTag ? [who.authTag] : [])]
      return submit('AUTH', signEvent({ kind, tags, created_at }, who))
    },
    /** The subscription stays open. */
    async request(...filters) {
      const id = randomUUID()
      send('REQ', id, ...filters)
      const [, , refusal] = await next(['EOSE', 'CLOSED'], id)
      return { id, refusal, events: delivered(id) }
    },
    /** Gives the count, or the refusal. */
    async count(...filters) {
      const id = randomUUID()
      send('COUNT', id, ...filters)
      const [, , answer] = await next(['COUNT', 'CLOSED'], id)
      return answer.count ?? answer
    },
    /** Resolves once all that the relay sent before now has arrived. */
    flush: () => client.count({ kinds: [] }),
  }
  return client
}

export async function signedIn(url, who) {
  const client = await dial(url)
  const [accepted, message] = await client.signIn(who)
  if (!accepted) throw new Error(message)
  return client
}

export const post = (url, who, path, payload) =>
  postToBridge({ url, signer: who, authTag: who.authTag, transport: network }, path, payload)

export const idsOf = (events) => events.map(({ id }) => id)
export const mailOf = (who) => ({ kinds: [44300, 44301], '#p': [who.pubkey] })
export const note = (who, content = randomUUID(), more = {}) => signEvent({ kind: 1, content, ...more }, who)
