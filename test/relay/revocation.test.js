import { expect, test } from 'vitest'
import { sealNote } from '../../shared/protocol/control/notes'
import { signEvent } from '../../shared/protocol/events/signatures'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { dial, mailOf, note, post, signedIn } from './client'

const REVOKED = expect.stringMatching(/^blocked: this key was revoked by its owner/)

const revocation = (by, agent) => sealNote({ fact: 'revoked', agent: agent.pubkey, order: 1 }, by)
const signIn = async ({ url }, who) => (await dial(url)).signIn(who)

async function scene() {
  const owner = newOwner()
  return { relay: await startTestRelay(), owner, agent: newAgent(owner) }
}

test('a revoked key is told why and cut off, on every path and after a restart', async () => {
  const { relay, owner, agent } = await scene()
  const sibling = await signedIn(relay.url, newAgent(owner))
  const client = await signedIn(relay.url, agent)
  const { id } = await client.request({ kinds: [30078], '#p': [agent.pubkey] })
  const revoking = revocation(owner, agent)
  await relay.publish(owner, revoking)
  expect(await client.closed).toBe(1008)
  expect(client.delivered()).toEqual([revoking])
  expect(await client.next(['CLOSED'])).toEqual(['CLOSED', id, REVOKED])
  expect(await client.next(['NOTICE'])).toEqual(['NOTICE', REVOKED])
  expect(await sibling.count({ kinds: [1] })).toBe(0)

  await relay.stop()
  await relay.start()
  for (const who of [agent, { ...agent, authTag: undefined }, newAgent(newOwner(), { identity: agent })]) {
    expect(await signIn(relay, who)).toEqual([false, REVOKED])
    for (const [path, payload] of [
      ['/events', note(agent)],
      ['/query', [mailOf(agent)]],
      ['/count', [mailOf(agent)]],
    ])
      expect(await post(relay.url, who, path, payload)).toMatchObject({ status: 403, body: { error: REVOKED } })
  }
})

test('a revocation holds for an agent that the relay meets only afterwards', async () => {
  const { relay, owner, agent } = await scene()
  await relay.publish(owner, revocation(owner, agent))
  const unattested = await signedIn(relay.url, { ...agent, authTag: undefined })
  expect(await signIn(relay, agent)).toEqual([false, REVOKED])
  expect(await unattested.closed).toBe(1008)
  expect(await signIn(relay, { ...agent, authTag: undefined })).toEqual([false, REVOKED])
})

test('a revocation by anyone but the owner does nothing', async () => {
  const { relay, owner, agent } = await scene()
  const [stranger, sibling] = [newOwner(), newAgent(owner)]
  await relay.publish(stranger, revocation(stranger, agent))
  const client = await signedIn(relay.url, agent)
  await relay.publish(sibling, revocation(sibling, agent))
  await relay.publish(agent, revocation(agent, owner))
  expect(await client.publish(note(agent))).toEqual([true, ''])
  for (const who of [agent, owner]) expect(await signIn(relay, who)).toEqual([true, ''])
})

test('a revocation cannot be deleted, before or after it is sent', async () => {
  const { relay, owner, agent } = await scene()
  const revoking = revocation(owner, agent)
  const targets = [
    ['e', revoking.id],
    ['a', `30078:${owner.pubkey}:countersign:revoked:${agent.pubkey}`],
  ]
  await relay.publish(owner, signEvent({ kind: 5, tags: targets }, owner), revoking)
  for (const target of targets)
    await expect(relay.publish(owner, signEvent({ kind: 5, tags: [target] }, owner))).rejects.toThrow('permanent')
  expect(await relay.query(owner, { kinds: [30078] })).toEqual([revoking])
  expect(await signIn(relay, agent)).toEqual([false, REVOKED])
})

test('the owner may send a change that answers no draft, also to a revoked agent', async () => {
  const { relay, owner, agent } = await scene()
  relay.own(agent)
  const change = agent.ownChange({ agentName: 'Ada', model: 'small' })
  await relay.publish(owner, revocation(owner, agent), change)
  expect(await relay.query(owner, mailOf(owner))).toEqual([change])
})
