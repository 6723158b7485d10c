import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { routeTo } from '../../shared/node/relay/route'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { startOrdinaryRelay } from './habits'

const signer = signerOf(generateIdentity())

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
})
afterEach(() => vi.unstubAllEnvs())

/** It leads every tunnel to this one relay, whichever host is asked for, and answers plain requests itself. */
async function startProxy(relay) {
  const asked = []
  const server = createServer(({ url }, response) => {
    asked.push(url)
    response.end('{"limitation":{"max_limit":77}}')
  })
  server.on('connect', ({ url }, socket) => {
    asked.push(url)
    if (!relay) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    const onward = connect(relay.port, '127.0.0.1')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    for (const end of [socket, onward]) end.on('error', () => {})
    socket.pipe(onward).pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { asked, server, host: `127.0.0.1:${server.address().port}` }
}

async function open(url) {
  const connection = await RelayConnection.open({ url, signer, transport: network })
  onTestFinished(() => connection.close())
  return connection
}

test('the socket and the relay’s description both go through the proxy', async () => {
  const relay = await startOrdinaryRelay()
  const proxy = await startProxy(relay)
  vi.stubEnv('http_proxy', `http://${proxy.host}`)
  const connection = await open('ws://relay.test')
  await connection.publish(signer.sign({ kind: 1 }))
  expect([relay.events.length, (await connection.info).maxLimit]).toEqual([1, 77])
  expect(proxy.asked.sort()).toEqual(['http://relay.test/', 'relay.test:80'])
})

test('HTTPS_PROXY is for wss, and a proxy that wants a password says so', async () => {
  const proxy = await startProxy()
  vi.stubEnv('HTTPS_PROXY', `http://${proxy.host}`)
  await expect(open('wss://relay.test')).rejects.toThrow(/proxy asks for a user name and password/)
  expect(proxy.asked).toContain('relay.test:443')
})

test('loopback and the hosts in NO_PROXY are reached directly', async () => {
  const proxy = await startProxy()
  vi.stubEnv('ALL_PROXY', `http://${proxy.host}`)
  vi.stubEnv('NO_PROXY', 'near.test, .inside.test')
  await open((await startOrdinaryRelay()).url)
  expect(proxy.asked).toEqual([])
  const isProxied = async (host) => 'agent' in (await routeTo(`wss://${host}`)).options
  const hosts = ['localhost', '[::1]', 'near.test', 'relay.inside.test', 'far.test']
  expect(await Promise.all(hosts.map(isProxied))).toEqual([false, false, false, false, true])
})

test('a proxy that fails is named, without its password', async () => {
  const proxy = await startProxy()
  proxy.server.on('connection', (socket) => socket.destroy())
  vi.stubEnv('HTTPS_PROXY', `http://me:walnut@${proxy.host}`)
  const { message } = await open('wss://relay.test').catch((error) => error)
  expect(message).toContain(`through the proxy ${proxy.host}`)
  expect(message).not.toContain('walnut')
})
