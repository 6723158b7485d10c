// @nostr-relay on SQLite, set up as its README says. Usage: relay-peer-process PACKAGES_FOLDER DATABASE_FILE
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import type { EventRepository } from '@nostr-relay/common'
import { WebSocketServer } from 'ws'

type Repository = new (file: string, options: { defaultLimit: number }) => EventRepository & { init(): Promise<void> }

const [packages = '', file = ''] = process.argv.slice(2)
const load = createRequire(join(packages, 'package.json'))
const { NostrRelay }: typeof import('@nostr-relay/core') = load('@nostr-relay/core')
const { Validator }: typeof import('@nostr-relay/validator') = load('@nostr-relay/validator')
const { EventRepositorySqlite }: { EventRepositorySqlite: Repository } = load('@nostr-relay/event-repository-sqlite')

const repository = new EventRepositorySqlite(file, { defaultLimit: 1000 })
await repository.init()
const relay = new NostrRelay(repository)
const validator = new Validator()

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
server.on('listening', () => console.log(`Listening on ws://127.0.0.1:${(server.address() as AddressInfo).port}`))
server.on('connection', (socket) => {
  relay.handleConnection(socket)
  socket.on('message', async (data) => relay.handleMessage(socket, await validator.validateIncomingMessage(data)))
  socket.on('close', () => relay.handleDisconnect(socket))
})
