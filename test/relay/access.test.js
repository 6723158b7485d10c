import { expect, test } from 'vitest'
import { startRelay } from '../../relay/index'
import { postToBridge } from '../../shared/node/relay/bridge'
import { httpRequest } from '../../shared/node/relay/http'
import { httpUrl } from '../../shared/protocol/events/relay-url'
import { Database } from '../../shared/node/sqlite/database'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { dial, mailOf, post } from './client'

const FAILED = [false, 'auth-required: verification failed']

test('a sign-in must answer this challenge, on this relay, now, at the first try', async () => {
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
    expect(await client.signIn(who)).toEqual([false, 'auth-required: authentication already failed'])
  }
  const client = await dial(url)
  expect(await client.signIn(who, { relay: `${url.replace('127.0.0.1', 'localhost')}/` })).toEqual([true, ''])
  expect(await client.signIn(newOwner())).toEqual([false, 'auth-required: already authenticated'])
})

test('a web page cannot use a loopback relay, directly or under a rebound name', async () => {
  const { url, port } = await startTestRelay()
  const statusWith = async (headers) => (await httpRequest(httpUrl(url), { headers })).status
  for (const origin of ['https://page.example', 'null', 'http://localhost:1']) {
    await expect(dial(url, { origin })).rejects.toThrow('403')
    expect(await statusWith({ origin })).toBe(403)
  }
  const rebound = { host: `page.example:${port}` }
  await expect(dial(url, { headers: rebound })).rejects.toThrow('404')
  expect(await statusWith(rebound)).toBe(404)
  expect(await (await dial(url, { origin: httpUrl(url) })).signIn(newOwner())).toEqual([true, ''])
})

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
  expect((await postToBridge({ url: publicUrl, identity: owner, transport }, '/query', [mailOf(owner)])).body).toEqual(
    [],
  )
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
