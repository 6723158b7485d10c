import { expect, test } from 'vitest'
import { startRelay } from '../../relay/index'
import { postToBridge } from '../../shared/node/relay/bridge'
import { httpRequest } from '../../shared/node/relay/http'
import { httpUrl } from '../../shared/protocol/events/relay-url'
import { signEvent } from '../../shared/protocol/events/signatures'
import { Database } from '../../shared/node/sqlite/database'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { dial, idsOf, mailOf, note, post } from './client'

const FAILED = [false, 'auth-required: verification failed']

test('a sign-in must answer this challenge, on this relay, now', async () => {
  const { url } = await startTestRelay()
  const who = newOwner()
  for (const fault of [
    { answer: 'other' },
    { relay: 'wss://relay.example' },
    { kind: 1 },
    { created_at: nowSeconds() - 120 },
  ]) {
    const client = await dial(url)
    expect(await client.signIn(who, fault)).toEqual(FAILED)
    expect(await client.signIn(who)).toEqual([true, ''])
  }
  const client = await dial(url)
  expect(await client.signIn(who, { relay: `${url.replace('127.0.0.1', 'localhost')}/` })).toEqual([true, ''])
})

test('a connection may sign in on demand and with several keys, each of which then counts', async () => {
  const relay = await startTestRelay({ limits: { signInsPerConnection: 3 } })
  const [first, second, other] = [newOwner(), newOwner(), newOwner()]
  const wrapFor = (who) => signEvent({ kind: 1059, tags: [['p', who.pubkey]] }, newOwner())
  const wraps = [first, second, other].map(wrapFor)
  relay.seed(wraps)
  const client = await dial(relay.url)
  expect(await client.count({ kinds: [1] })).toBe('auth-required: not authenticated')
  for (const who of [first, second, first]) expect(await client.signIn(who)).toEqual([true, ''])
  expect((await client.signIn(other))[1]).toMatch(/may try to sign in 3 times/)

  for (const who of [first, second]) expect(await client.publish(note(who))).toEqual([true, ''])
  expect((await client.publish(note(other)))[0]).toBe(false)
  expect(await client.count({ ids: idsOf(wraps) })).toBe(2)
  expect(await client.count({ kinds: [1059], '#p': [first.pubkey, other.pubkey] })).toMatch(/^restricted/)
  const { id } = await client.request({ kinds: [1059], '#p': [first.pubkey, second.pubkey] })
  await relay.publish(other, wrapFor(second))
  await client.flush()
  expect(client.delivered(id)).toHaveLength(3)
})

const member = newOwner()

test.for([{}, { allowedOwners: [member.pubkey], refusesWebPages: true }])(
  'a web page cannot use a loopback relay, directly or under a rebound name (%#)',
  async (options) => {
    const { url, port } = await startTestRelay(options)
    const statusWith = async (headers) => (await httpRequest(httpUrl(url), { headers })).status
    for (const origin of ['https://page.example', 'null', 'http://localhost:1']) {
      await expect(dial(url, { origin })).rejects.toThrow('403')
      expect(await statusWith({ origin })).toBe(403)
    }
    const rebound = { host: `page.example:${port}` }
    await expect(dial(url, { headers: rebound })).rejects.toThrow('404')
    expect(await statusWith(rebound)).toBe(404)
    expect(await (await dial(url, { origin: httpUrl(url) })).signIn(member)).toEqual([true, ''])
  },
)

test('with a list of owners, only they and their agents get in', async () => {
  const owner = newOwner()
  const { url } = await startTestRelay({ allowedOwners: [owner.pubkey] })
  const agent = newAgent(owner)
  for (const member of [owner, agent]) expect(await (await dial(url)).signIn(member)).toEqual([true, ''])
  for (const other of [newOwner(), newAgent(newOwner()), newAgent(agent), { ...agent, authTag: undefined }]) {
    expect(await (await dial(url)).signIn(other)).toEqual([false, 'restricted: not a relay member'])
    const reply = await post(url, other, '/query', [mailOf(other)])
    expect(reply).toMatchObject({ status: 403, body: { error: 'relay_membership_required' } })
  }
})

test('behind a proxy, a proof names the public URL, whatever the Host header says', async () => {
  const owner = newOwner()
  const publicUrl = 'wss://relay.example/team'
  const { url } = await startTestRelay({ publicUrl, allowedOwners: [owner.pubkey] })
  const signIn = async (host, relay) => (await dial(url, { headers: { host } })).signIn(owner, { relay })
  expect(await signIn('relay.example', publicUrl)).toEqual([true, ''])
  expect(await signIn('other.example', 'ws://other.example')).toEqual(FAILED)
  const transport = { request: (address, request) => httpRequest(httpUrl(url, new URL(address).pathname), request) }
  expect((await postToBridge({ url: publicUrl, signer: owner, transport }, '/query', [mailOf(owner)])).body).toEqual([])
})

test('the relay does not start open to the network, on a taken port, or on newer data', async () => {
  const relay = await startTestRelay()
  const options = { host: '127.0.0.1', port: relay.port, dataFolder: relay.dataFolder }
  await expect(startRelay({ ...options, host: '0.0.0.0' })).rejects.toThrow('allowed owners')
  await expect(startRelay({ ...options, publicUrl: 'wss://relay.example' })).rejects.toThrow('allowed owners')
  await expect(startRelay(options)).rejects.toMatchObject({ code: 'EADDRINUSE' })
  await relay.stop()
  new Database(`${relay.dataFolder}/relay.sqlite`, Array(99).fill('SELECT 1')).close()
  await expect(startRelay(options)).rejects.toThrow('newer Countersign')
})
