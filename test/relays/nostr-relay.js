// @nostr-relay, a relay that knows nothing of drafts, over a store in memory.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { EventRepository, EventUtils, LogLevel } from '@nostr-relay/common'
import { NostrRelay } from '@nostr-relay/core'
import { Validator } from '@nostr-relay/validator'
import { matchFilter } from 'nostr-tools/filter'
import { onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'
import { newestFirst, tagValues } from '../../shared/protocol/events/event'

/** The page sizes of the library's own SQLite store. */
const DEFAULT_LIMIT = 100
const MOST_LIMIT = 1000

function slotOf(event) {
  const d = EventUtils.extractDTagValue(event)
  return d === null ? event.id : `${event.kind} ${event.pubkey} ${d}`
}

class MemoryRepository extends EventRepository {
  bySlot = new Map()

  isSearchSupported = () => false
  destroy = async () => {}

  upsert(event) {
    const held = this.bySlot.get(slotOf(event))
    const isDuplicate = held !== undefined && newestFirst(held, event) <= 0
    if (!isDuplicate) this.bySlot.set(slotOf(event), event)
    return { isDuplicate }
  }

  find(filter) {
    const matches = [...this.bySlot.values()].filter((event) => matchFilter(filter, event))
    return matches.sort(newestFirst).slice(0, Math.min(filter.limit ?? DEFAULT_LIMIT, MOST_LIMIT))
  }

  async deleteByDeletionRequest(request) {
    for (const [slot, { id, pubkey }] of this.bySlot)
      if (pubkey === request.pubkey && tagValues(request, 'e').includes(id)) this.bySlot.delete(slot)
  }
}

/** Listens on loopback until the test ends. `hasSignIn` turns NIP-42 on. */
export async function startNostrRelay({ hasSignIn = false } = {}) {
  const repository = new MemoryRepository()
  const relay = new NostrRelay(repository, { hostname: hasSignIn ? '127.0.0.1' : undefined, logLevel: LogLevel.ERROR })
  const validator = new Validator()
  const server = createServer((_, response) => response.writeHead(404).end())
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    relay.handleConnection(socket)
    socket.on('close', () => relay.handleDisconnect(socket)).on('error', () => {})
    socket.on('message', (data) =>
      validator
        .validateIncomingMessage(data)
        .then((message) => relay.handleMessage(socket, message))
        .catch((error) => socket.send(JSON.stringify(['NOTICE', error.message]))),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(async () => {
    for (const socket of sockets.clients) socket.terminate()
    server.closeAllConnections()
    await Promise.all([relay.destroy(), once(server.close(), 'close')])
  })
  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    get events() {
      return [...repository.bySlot.values()]
    },
  }
}
