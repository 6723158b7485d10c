import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { HttpBridge, NoBridgeError } from '../../shared/node/relay/bridge'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { networkError } from '../../shared/node/relay/relay-error'
import { parseRelayUrl } from '../../shared/protocol/events/relay-url'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { startFaultyRelay } from '../support/faulty-relay'
import { HABITS, startOrdinaryRelay } from './habits'

const signer = signerOf(generateIdentity())
const note = (content = '') => signer.sign({ kind: 1, content })

async function connect({ url }) {
  const connection = await RelayConnection.open({ url, signer, transport: network })
  onTestFinished(() => connection.close())
  return connection
}

async function read(connection, filter) {
  const events = []
  await connection.query([filter], (event) => events.push(event))
  return events
}

async function webServer(respond) {
  const server = createServer(respond)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `127.0.0.1:${server.address().port}`
}

test('a demand to sign in is met and the request repeated, though "ERROR: " comes before it', async () => {
  const relay = await startOrdinaryRelay(HABITS.asksForSignInOnDemand)
  const wrapped = signer.sign({ kind: 1059 })
  relay.seed(wrapped)
  expect(await read(await connect(relay), { kinds: [1059] })).toEqual([wrapped])
})

test('a refused sign-in is reported only by a request that needs it', async () => {
  const relay = await startOrdinaryRelay({
    challenges: true,
    intercept: (...args) =>
      HABITS.refusesEverySignIn.intercept(...args) || HABITS.asksForSignInOnDemand.intercept(...args),
  })
  const connection = await connect(relay)
  expect(await connection.publish(note())).toEqual({ duplicate: false })
  await expect(read(connection, { kinds: [1059] })).rejects.toMatchObject({
    fault: 'sign-in',
    message: expect.stringMatching(/refused the sign-in \(error: no serviceUrl\)/),
  })
  expect(await read(connection, { kinds: [1] })).toHaveLength(1)
})

test('a relay that refuses the sign-in and hangs up is reported by its refusal', async () => {
  const relay = await startFaultyRelay({ signInRefusal: 'restricted: not a relay member' })
  relay.intercept = ([verb], client) => verb === 'REQ' && (client.cut(), true)
  await expect(connect(relay).then((connection) => read(connection, {}))).rejects.toMatchObject({
    fault: 'not-a-member',
  })
})

test('a live subscription works where `limit: 0` gets no EOSE', async () => {
  const relay = await startOrdinaryRelay(HABITS.neverEndsEmptyReplay)
  const heard = []
  await (await connect(relay)).subscribe([{ kinds: [1], limit: 0 }], (event) => heard.push(event))
  const live = note()
  relay.deliver(live)
  await expect.poll(() => heard).toEqual([live])
})

test('a replay that drips for ever ends at its deadline', async () => {
  const relay = await startOrdinaryRelay({ intercept: ([verb]) => verb === 'REQ' })
  const connection = await connect(relay)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => vi.useRealTimers())
  let onDrip
  const outcome = connection.query([{}], () => onDrip()).catch((error) => error)
  for (let seconds = 0; seconds < 90; seconds += 10) {
    const [client] = relay.clients
    await new Promise((resolve) => {
      onDrip = resolve
      client.send('EVENT', 's0', note())
    })
    await vi.advanceTimersByTimeAsync(10_000)
  }
  expect(await outcome).toMatchObject({ fault: 'no-answer' })
})

test('thousands of events can be in flight at once', async () => {
  const relay = await startOrdinaryRelay()
  const events = Array.from({ length: 2000 }, (_, i) => ({ ...note(), id: String(i).padStart(64, '0') }))
  relay.intercept = (_, client) => {
    // No answer comes until the last has been sent.
    if (relay.heard.length === events.length) for (const { id } of events) client.send('OK', id, true, '')
    return true
  }
  const connection = await connect(relay)
  expect(await Promise.all(events.map((event) => connection.publish(event)))).toHaveLength(events.length)
})

test.each([
  [{ max_message_length: 2000 }, /too large for 127.0.0.1:\d+: it is 3\d\d\d bytes as sent, and the relay takes 2000/],
  [{ max_content_length: 2999 }, /it is 3000 characters as sent, and the relay takes 2999/],
])('an event over the announced limit %j is named, and not sent', async (limitation, message) => {
  const relay = await startOrdinaryRelay({ description: { limitation } })
  await expect((await connect(relay)).publish(note('x'.repeat(3000)))).rejects.toThrow(message)
  expect(relay.heard).toEqual([])
})

test('a size that the relay refuses unannounced is named too', async () => {
  const connection = await connect(await startOrdinaryRelay(HABITS.hasUnannouncedSizeLimit))
  await expect(connection.publish(note('x'.repeat(70_000)))).rejects.toThrow(/too large for 127.*70\d\d\d bytes.*65536/)
})

test('a relay that takes only the signed-in key’s events is said not to carry private messages', async () => {
  const connection = await connect(await startOrdinaryRelay(HABITS.takesOnlyOwnEvents))
  const wrapped = signerOf(generateIdentity()).sign({ kind: 1059 })
  await expect(connection.publish(wrapped)).rejects.toMatchObject({
    fault: 'refused',
    message: expect.stringMatching(/cannot carry private messages/),
  })
})

test('Buzz’s development key is trusted only on Buzz, and extensions are read', async () => {
  const infoOf = async (description) => (await connect(await startOrdinaryRelay({ description }))).info
  const software = 'https://github.com/block/buzz'
  expect(await infoOf({ software })).toMatchObject({ self: expect.stringMatching(/^79be667e/), outranksRecords: false })
  expect(await infoOf({ software, self: signer.pubkey })).toMatchObject({ self: signer.pubkey })
  expect(
    await infoOf({ software: 'git+https://github.com/hoytech/strfry.git', supported_extensions: ['nip-ar'] }),
  ).toMatchObject({
    self: undefined,
    outranksRecords: true,
  })
})

test('a path is kept as typed, and a web server’s redirect or lost Upgrade header is named', async () => {
  const host = await webServer(({ url }, response) =>
    url === '/nostr' ? response.writeHead(301, { location: '/nostr/' }).end() : response.end('Use a Nostr client.'),
  )
  const open = (path) => connect({ url: parseRelayUrl(host + path).value })
  await expect(open('/nostr')).rejects.toThrow(`redirects to ws://${host}/nostr/.`)
  await expect(open('/nostr/')).rejects.toThrow(/must pass the Upgrade and Connection headers/)
})

test.each([200, 301, 400, 403, 404, 501])('a web page with status %i is no bridge', async (status) => {
  const host = await webServer((_, response) => response.writeHead(status).end('<html>'))
  const bridge = new HttpBridge({ url: `ws://${host}`, signer, transport: network })
  await expect(bridge.publish(note())).rejects.toBeInstanceOf(NoBridgeError)
})

test('the advice for an untrusted certificate is what works outside Electron', () => {
  vi.stubGlobal('process', { ...process, versions: { node: '20.19.0' } })
  onTestFinished(() => vi.unstubAllGlobals())
  expect(networkError({ code: 'SELF_SIGNED_CERT_IN_CHAIN' }, 'wss://relay.example').message).toMatch(
    /NODE_EXTRA_CA_CERTS/,
  )
})
