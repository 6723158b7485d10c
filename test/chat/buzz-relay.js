// A stand-in for the ways in which Buzz's relay differs from ours for chat: it stores no inbox lists or manifests,
// takes nothing backdated, signs channel records, checks threads, and sends channel messages only to `#h` requests.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { matchFilter } from 'nostr-tools/filter'
import { onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'
import { newestFirst, tagValue } from '../../shared/protocol/events/event'
import { generateIdentity, signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'

const marked = (event, marker) => event.tags.find(([name, , , mark]) => name === 'e' && mark === marker)?.[1]

export async function startBuzzRelay() {
  const self = generateIdentity()
  const events = []
  const clients = new Set()
  const server = createServer((_, response) => response.end(JSON.stringify({ self: self.pubkey })))
  const rootOf = (event) => (marked(event, 'reply') ? (marked(event, 'root') ?? marked(event, 'reply')) : event.id)

  function refusal(event) {
    if (Math.abs(event.created_at - nowSeconds()) > 900) return 'invalid: event timestamp too far from server time'
    if (![0, 1, 9, 1059].includes(event.kind)) return 'restricted: unknown event kind'
    if (event.kind !== 9 || !marked(event, 'reply')) return ''
    const parent = events.find(({ id }) => id === marked(event, 'reply'))
    if (!parent) return 'invalid: reply parent not found'
    return rootOf(parent) === rootOf(event) ? '' : 'invalid: root tag does not match thread ancestry'
  }

  /** Stores and delivers an event unchecked. */
  function inject(event) {
    events.push(event)
    for (const { send, requests } of clients)
      for (const [id, filters] of requests)
        if (filters.some((filter) => matchFilter(filter, event) && (event.kind === 9) === '#h' in filter))
          send('EVENT', id, event)
  }

  new WebSocketServer({ server }).on('connection', (socket) => {
    const send = (...frame) => socket.send(JSON.stringify(frame))
    const client = { socket, send, requests: new Map() }
    clients.add(client)
    socket.on('close', () => clients.delete(client))
    socket.on('message', (data) => {
      const [verb, subject, ...filters] = JSON.parse(data)
      if (verb === 'AUTH') send('OK', subject.id, true, '')
      if (verb === 'CLOSE') client.requests.delete(subject)
      if (verb === 'COUNT') send('CLOSED', subject, 'restricted: no counting')
      if (verb === 'EVENT') {
        const problem = refusal(subject)
        if (!problem && !events.some(({ id }) => id === subject.id)) inject(subject)
        if (!problem && relay.lostAnswers > 0 && relay.lostAnswers--) socket.terminate()
        send('OK', subject.id, !problem, problem)
      }
      if (verb !== 'REQ') return
      client.requests.set(subject, filters)
      for (const filter of filters) {
        const found = events.filter((event) => matchFilter(filter, event)).sort(newestFirst)
        for (const event of found.slice(0, filter.limit)) send('EVENT', subject, event)
      }
      send('EOSE', subject)
    })
    send('AUTH', 'challenge')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const { socket } of clients) socket.terminate()
    server.closeAllConnections()
    server.close()
  })

  const relay = {
    url: `ws://127.0.0.1:${server.address().port}`,
    /** This many events are stored, and then their socket is cut before the OK. */
    lostAnswers: 0,
    inject,
    stored: (kind) => events.filter((event) => event.kind === kind),
    /** `members` are `[pubkey, role]`. */
    addChannel(id, name, members) {
      const record = (kind, tags) => inject(signEvent({ kind, tags }, self))
      record(39000, [['d', id], ['name', name], ['private']])
      record(39002, [['d', id], ...members.map(([pubkey, role]) => ['p', pubkey, '', role])])
      for (const [pubkey] of members) record(44100, Object.entries({ p: pubkey, h: id }))
    },
    isFollowed: (id) =>
      [...clients].some(({ requests }) => [...requests.values()].flat().some((filter) => filter['#h']?.includes(id))),
    inChannel: (id) => relay.stored(9).filter((event) => tagValue(event, 'h') === id),
  }
  return relay
}
