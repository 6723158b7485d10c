import { once } from 'node:events'
import { expect, test } from 'vitest'
import { npubOf } from '../../shared/protocol/events/keys'
import { dial, idsOf, mailOf, signedIn } from '../relay/client'
import { newAgent, newOwner } from '../support/people'
import { countersign, launchRelay, newFolder } from './command'

/** Stops the relay in the middle of a burst of drafts, and gives what it acknowledged and what it has on restart. */
async function interruptedBy(stop) {
  const folder = newFolder()
  const relay = await launchRelay(folder)
  const owner = newOwner()
  const agents = Array.from({ length: 4 }, () => newAgent(owner))
  const bursts = agents.map((agent) => Array.from({ length: 150 }, () => agent.create('Ada')))
  const clients = await Promise.all(agents.map((agent) => signedIn(relay.url, agent)))
  const acknowledged = []
  for (const [i, client] of clients.entries()) {
    client.socket.on('message', (data) => JSON.parse(data)[2] === true && acknowledged.push(JSON.parse(data)[1]))
    for (const draft of bursts[i]) client.send('EVENT', draft)
  }
  await once(clients[0].socket, 'message')
  stop(relay)
  const closeCodes = await Promise.all(clients.map(({ closed }) => closed))
  const exitCode = await relay.exited
  const { events } = await (await signedIn((await launchRelay(folder)).url, owner)).request(mailOf(owner))
  expect(acknowledged.length).toBeGreaterThan(0)
  return { acknowledged, kept: idsOf(events), closeCodes, exitCode }
}

test('every draft that was acknowledged survives a crash', async () => {
  const { acknowledged, kept } = await interruptedBy((relay) => relay.signalGroup('SIGKILL'))
  expect(kept).toEqual(expect.arrayContaining(acknowledged))
})

test('on SIGTERM the relay answers what it took, tells clients to return, and exits with 0', async () => {
  const { acknowledged, kept, closeCodes, exitCode } = await interruptedBy(({ child }) => child.kill('SIGTERM'))
  expect(kept.sort()).toEqual(acknowledged.sort())
  expect([exitCode, ...new Set(closeCodes)]).toEqual([0, 1012])
})

test('a forged signature in a burst is the only one refused', async () => {
  const agent = newAgent(newOwner())
  const client = await signedIn((await launchRelay(newFolder())).url, agent)
  const drafts = Array.from({ length: 60 }, () => agent.create('Ada'))
  drafts[37].sig = drafts[36].sig
  for (const draft of drafts) client.send('EVENT', draft)
  for (const [i, { id }] of drafts.entries()) expect((await client.next(['OK'], id))[2]).toBe(i !== 37)
})

test('owners are named as people paste them', async () => {
  const owners = [newOwner(), newOwner(), newOwner()]
  const list = `nostr:${npubOf(owners[0].pubkey)}, ${owners[1].pubkey.toUpperCase()},`
  const { url } = await launchRelay(newFolder(), '--allow-owner', list, '--allow-owner', npubOf(owners[2].pubkey))
  const admitted = [...owners, newOwner()].map(async (who) => (await (await dial(url)).signIn(who))[0])
  expect(await Promise.all(admitted)).toEqual([true, true, true, false])
})

test('a relay that cannot start says what to change', async () => {
  const { url } = await launchRelay(newFolder())
  const cases = [
    [['--host', '0.0.0.0'], '--allow-owner'],
    [['--public-url', 'wss://relay.example'], '--allow-owner'],
    [['--allow-owner', ''], 'No key was given'],
    [['--port', 'http'], '--port takes a number'],
    [['--port', new URL(url).port], 'The port is taken'],
  ]
  for (const [flags, fix] of cases)
    expect(await countersign(['relay', '--port', '0', '--data', newFolder(), ...flags])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(fix),
    })
})
