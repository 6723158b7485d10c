import { expect, test } from 'vitest'
import { shortNpub } from '../../shared/protocol/events/keys'
import { eventually } from '../support/engine'
import { newAgent } from '../support/people'
import { accepted, change, fleet, pageOf } from './managed'

async function withIvy() {
  const world = await fleet()
  const ivy = newAgent(world.owner)
  await world.opened.call('attest', { publicKey: ivy.pubkey, name: 'Ivy' })
  const arrives = async (draft) => {
    world.relay.deliver(draft)
    await eventually(() => world.opened.pendingIds()).toContain(draft.id)
    return draft
  }
  return { ...world, ivy, arrives }
}

test('an agent that knows no name for itself keeps the one that the owner gave it, and raises no risk', async () => {
  const { ivy, relay, opened, arrives } = await withIvy()
  await accepted(opened, relay, ivy.draft({ path: 'AGENTS.md', content: 'Be brief.' }))
  const draft = await arrives(ivy.draft({ agentName: shortNpub(ivy.pubkey), model: 'large' }))
  expect(await opened.review(draft)).toMatchObject({ name: 'Ivy', risks: [] })
  await opened.decide(draft, 'accepted')
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  await pageOf(opened, ivy).toMatchObject({ name: 'Ivy', model: 'large' })
})

test('a pending change to another agent does not fall on its sender when that agent is renamed', async () => {
  const { fern, ivy, opened, arrives } = await withIvy()
  const [byIvy, byFern] = [ivy, fern].map((sender) => sender.draft({ agentName: 'Fern', model: 'large' }))
  for (const draft of [byIvy, byFern]) await arrives(draft)
  await change(opened, fern, { displayName: 'Bracken' })
  expect(await opened.review(byFern)).toMatchObject({ target: { name: 'Bracken' }, risks: [] })
  expect(await opened.review(byIvy)).toMatchObject({ target: null, candidates: [{ name: 'Bracken' }, { name: 'Ivy' }] })
  await opened.decide(byIvy, 'accepted', { target: fern.pubkey, confirmed: true })
  await opened.skipAhead()
  await opened.reaches(byIvy, 'sent')
  await pageOf(opened, fern).toMatchObject({ model: 'large' })
})

test("an agent's create under the name that it had until a rename makes no second agent", async () => {
  const { fern, opened, arrives } = await withIvy()
  const draft = await arrives(fern.create('Fern'))
  await change(opened, fern, { displayName: 'Bracken' })
  expect(await opened.review(draft)).toMatchObject({ creates: 'replacement' })
})

test('an own change to an agent with no name does not give it the name of another, or a made-up one', async () => {
  const { owner, opened, arrives } = await withIvy()
  const nameless = newAgent(owner)
  await opened.call('attest', { publicKey: nameless.pubkey, name: '' })
  await arrives(nameless.draft({ agentName: 'Fern', model: 'large' }))
  await change(opened, nameless, { model: 'small' })
  await pageOf(opened, nameless).toMatchObject({ name: null, model: 'small' })
})

test('a draft from a key that was replaced is still about that key', async () => {
  const { fern, opened, arrives } = await withIvy()
  const draft = await arrives(fern.draft({ agentName: 'Fern', model: 'large' }))
  await opened.call('revoke', { agent: fern.pubkey, replace: true })
  await opened.skipAhead()
  await eventually(() => opened.review(draft)).toMatchObject({
    sender: { trust: 'revoked' },
    target: { pubkey: fern.pubkey },
  })
})
