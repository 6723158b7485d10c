import { once } from 'node:events'
import { createServer, STATUS_CODES, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { WebSocketServer } from 'ws'
import { isLoopbackHost } from '../shared/protocol/events/relay-url'
import { Addresses, socketUrl, type Turnaway } from './addresses'
import { HttpBridgeServer } from './bridge'
import { Hub } from './hub'
import { DEFAULT_LIMITS, type Limits } from './limits'
import { Membership } from './membership'
import { ClientSession } from './session'
import { SignatureChecks } from './signature-checks'
import { EventStore } from './store'
import { Wire } from './wire'

export type RelayOptions = {
  host: string
  /** 0 picks a free port. */
  port: number
  dataFolder: string
  /** The address that clients use, where a proxy stands in front. */
  publicUrl?: string
  /** Public keys in hex. Only they and the agents that they attest may connect. */
  allowedOwners?: readonly string[]
  /** Turns away requests that a browser makes for a page. It is on where no owners are listed. */
  refusesWebPages?: boolean
  limits?: Partial<Limits>
  /** The bundle of signature-worker.ts. Without it, one thread does everything, which is enough for one owner. */
  workerScript?: string
  /** Hears of faults, never of an event's content. */
  log?: (line: string) => void
}

export type RunningRelay = { url: string; close(): Promise<void> }

const PURGE_EVERY_MS = 6 * 3_600_000
const STOP_GRACE_MS = 2000

/** Rejects with the system's error, `code` included, when the port is taken. */
export async function startRelay(options: RelayOptions): Promise<RunningRelay> {
  const { host, publicUrl, allowedOwners = [], log = console.error } = options
  const isOpen = allowedOwners.length === 0
  const refusesWebPages = isOpen || options.refusesWebPages === true
  if (isOpen && (publicUrl || !isLoopbackHost(host)))
    throw new Error('A relay that other computers can reach needs a list of allowed owners.')

  const store = new EventStore(options.dataFolder)
  const server = createServer({ headersTimeout: 10_000, requestTimeout: 30_000 })
  try {
    await once(server.listen(options.port, host), 'listening')
  } catch (error) {
    store.close()
    throw error
  }
  const { port } = server.address() as AddressInfo
  const signatures = new SignatureChecks(options.workerScript)
  const limits = { ...DEFAULT_LIMITS, ...options.limits }
  const hub = new Hub(
    store,
    signatures,
    limits,
    new Membership(store, isOpen ? undefined : new Set(allowedOwners)),
    log,
  )
  const stopServing = serve(server, hub, new Addresses({ host, port, publicUrl, refusesWebPages }))

  const purge = (): void => {
    try {
      store.purge()
    } catch (error) {
      hub.fault(error)
    }
  }
  purge()
  const purging = setInterval(purge, PURGE_EVERY_MS)

  let closing: Promise<void> | undefined
  async function close(): Promise<void> {
    clearInterval(purging)
    await stopServing()
    signatures.close()
    hub.commit()
    store.close()
  }
  return { url: socketUrl(host, port), close: () => (closing ??= close()) }
}

/** Gives the function that stops serving. It lets answers under way finish, and then cuts whoever is left. */
function serve(server: Server, hub: Hub, addresses: Addresses): () => Promise<void> {
  const { limits } = hub
  const sessions = new Set<ClientSession>()
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: limits.frameBytes })
  const bridge = new HttpBridgeServer(hub, addresses)

  /** A client may take its time to sign in, but gives up its place when the relay is full. */
  function makeRoom(): boolean {
    const idle = [...sessions].find(({ signIns }) => signIns.keys.length === 0)
    idle?.wire.socket.terminate()
    return idle !== undefined && sessions.delete(idle)
  }
  const busy = (): Turnaway | undefined =>
    !server.listening || (sessions.size >= limits.connections && !makeRoom())
      ? { status: 503, message: 'relay: not taking connections just now' }
      : undefined

  // Room for HTTP requests, and for telling a socket over the limit why it is refused.
  server.maxConnections = limits.connections + 1000
  server.timeout = 60_000
  server.on('error', (error) => hub.fault(error))
  server.on('request', (request, response) => void bridge.serve(request, response))
  server.on('upgrade', (request, stream, head) => {
    const turnaway = addresses.turnaway(request) ?? busy()
    if (turnaway) {
      const { status, message } = turnaway
      const answer = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`
      return void stream.on('error', () => undefined).end(answer, () => stream.destroy())
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const session = new ClientSession(new Wire(socket, stream, limits), hub, (url) => addresses.isOurs(request, url))
      sessions.add(session)
      socket.on('close', () => sessions.delete(session))
    })
  })

  return async () => {
    const closed = new Promise((resolve) => server.close(resolve))
    const cutting = setTimeout(() => {
      for (const { wire } of sessions) wire.socket.terminate()
      server.closeAllConnections()
    }, STOP_GRACE_MS)
    await Promise.all([...sessions].map((session) => session.stop()))
    server.closeIdleConnections()
    await closed
    clearTimeout(cutting)
  }
}
