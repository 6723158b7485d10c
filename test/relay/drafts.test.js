import { expect, test } from 'vitest'
import { attest } from '../../shared/protocol/drafts/attestation'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { dial, idsOf, mailOf, post, signedIn } from './client'

const NOT_THE_OWNER = 'restricted: agent draft is not authorized for this agent owner'

async function scene() {
  const relay = await startTestRelay()
  const owner = newOwner()
  const agent = newAgent(owner)
  return { relay, owner, agent, asAgent: await signedIn(relay.url, agent), asOwner: await signedIn(relay.url, owner) }
}

test('a draft and its answer reach both parties, live and stored', async () => {
  const { owner, agent, asAgent, asOwner } = await scene()
  await Promise.all([asOwner.request(mailOf(owner)), asAgent.request(mailOf(agent))])
  const draft = agent.create('Ada')
  const answer = agent.answer(draft, 'accepted')
  expect(await asAgent.publish(draft)).toEqual([true, ''])
  expect(await asOwner.publish(answer)).toEqual([true, ''])
  expect(await asAgent.publish(draft)).toEqual([true, 'duplicate:'])
  await Promise.all([asOwner.flush(), asAgent.flush()])
  expect([asOwner.delivered(), asAgent.delivered()]).toEqual([
    [draft, answer],
    [draft, answer],
  ])
  expect((await asAgent.request(mailOf(agent))).events).toEqual([answer, draft])
})

test('a broken envelope is refused with the rule that it breaks', async () => {
  const { relay, owner, agent, asAgent, asOwner } = await scene()
  const draft = agent.create('Ada')
  const resigned = (changes, author = agent) => signEvent({ ...draft, ...changes }, author)
  expect(await asAgent.publish(resigned({ tags: [...draft.tags, ['h', 'x']] }))).toEqual([
    false,
    'invalid: agent-draft event must not have an `h` tag',
  ])
  expect(await asAgent.publish(resigned({ content: 'text' }))).toEqual([
    false,
    'invalid: agent-draft content too short for NIP-44 v2',
  ])
  expect((await asOwner.publish(resigned({}, owner)))[1]).toMatch(/^invalid: .*authored by the agent/)
  expect((await asAgent.publish(agent.answer(draft, 'accepted', { author: agent })))[1]).toMatch(
    /^invalid: .*authored by the owner/,
  )
  expect(relay.stored()).toEqual([])
})

test('an altered or wrongly signed event is refused', async () => {
  const { relay, agent, asAgent } = await scene()
  const [draft, other] = [agent.create('Ada'), agent.create('Bo')]
  expect(await asAgent.publish({ ...draft, sig: other.sig })).toEqual([false, 'invalid: invalid schnorr signature'])
  expect((await asAgent.publish({ ...draft, content: other.content }))[1]).toMatch(/^invalid: invalid event id/)
  expect((await asAgent.publish({ ...draft, tags: 7 }))[1]).toMatch(/^invalid: the event tags/)
  expect(relay.stored()).toEqual([])
})

test('both kinds must be dated within 900 seconds', async () => {
  const { agent, asAgent, asOwner } = await scene()
  const tooFar = [false, 'invalid: event timestamp too far from server time']
  const draft = agent.create('Ada', { at: nowSeconds() - 800 })
  expect(await asAgent.publish(draft)).toEqual([true, ''])
  for (const at of [nowSeconds() - 1000, nowSeconds() + 1000]) {
    expect(await asAgent.publish(agent.create('Ada', { at }))).toEqual(tooFar)
    expect(await asOwner.publish(agent.answer(draft, 'declined', { at }))).toEqual(tooFar)
  }
})

test('naming an owner in the tags is not enough, in either direction', async () => {
  const { relay, owner, asOwner } = await scene()
  const agent = newAgent(owner)
  const draft = agent.create('Ada', { extraTags: [agent.authTag] })
  const lapsed = attest(owner, agent.pubkey, `created_at<${nowSeconds() - 10}`)
  for (const authTag of [undefined, newAgent(owner).authTag, lapsed])
    expect(await (await signedIn(relay.url, { ...agent, authTag })).publish(draft)).toEqual([false, NOT_THE_OWNER])
  expect(await asOwner.publish(agent.answer(draft, 'accepted'))).toEqual([false, NOT_THE_OWNER])
})

test('the first owner of an agent stays', async () => {
  const { relay, agent } = await scene()
  const usurper = newOwner()
  const client = await signedIn(relay.url, { ...agent, authTag: attest(usurper, agent.pubkey) })
  const draft = agent.create('Ada')
  const tags = [['p', usurper.pubkey], ...draft.tags.slice(1)]
  expect(await client.publish(signEvent({ ...draft, tags }, agent))).toEqual([false, NOT_THE_OWNER])
  expect(await client.publish(draft)).toEqual([true, ''])
})

test('nothing is read or written before signing in', async () => {
  const { relay, owner, agent } = await scene()
  const client = await dial(relay.url)
  const refusal = 'auth-required: not authenticated'
  expect(await client.publish(agent.create('Ada'))).toEqual([false, refusal])
  expect((await client.request(mailOf(owner))).refusal).toBe(refusal)
  expect(await client.count(mailOf(owner))).toBe(refusal)
})

test('an outsider is refused with restricted, and an id grants nothing', async () => {
  const { relay, owner, agent, asAgent } = await scene()
  const [draft, stranger] = [agent.create('Ada'), newOwner()]
  await asAgent.publish(draft)
  const client = await signedIn(relay.url, stranger)
  const probe = { kinds: [44300], limit: 0 }
  const both = { '#p': [stranger.pubkey, owner.pubkey] }
  for (const filter of [probe, mailOf(owner), both, { kinds: [1, 44301] }, { authors: [agent.pubkey] }, {}])
    expect((await client.request(filter)).refusal).toBe('restricted: p-gated events require #p matching your pubkey')
  expect(await client.count(mailOf(owner))).toBe('restricted: p-gated kinds require #p tag matching your pubkey')
  expect(await client.request({ ids: [draft.id] })).toMatchObject({ refusal: undefined, events: [] })
  expect(await client.publish(draft)).toEqual([false, NOT_THE_OWNER])
  const deletion = signEvent({ kind: 5, tags: [['e', draft.id]] }, stranger)
  expect(await client.publish(deletion)).toEqual([true, ''])
  expect(await relay.query(owner, { ids: [draft.id] })).toEqual([draft])
})

test('there is no full-text search to find a draft in', async () => {
  const { relay, owner, agent, asOwner } = await scene()
  const draft = agent.create('Ada')
  await relay.publish(agent, draft)
  const filter = { ...mailOf(owner), search: draft.content }
  expect((await asOwner.request(filter)).refusal).toBe('invalid: this relay has no full-text search')
  expect((await post(relay.url, owner, '/query', [filter])).status).toBe(400)
})

test('a withdrawn draft is not served or stored again, until an answer that was on its way arrives', async () => {
  const { owner, agent, asAgent, asOwner } = await scene()
  const draft = agent.create('Ada')
  await asAgent.publish(draft)
  expect(await asAgent.publish(agent.withdraw(draft))).toEqual([true, ''])
  expect(await asAgent.publish(draft)).toEqual([true, 'duplicate:'])
  expect(await asOwner.count(mailOf(owner))).toBe(0)
  expect((await asOwner.request({ ids: [draft.id] })).events).toEqual([])
  await asOwner.publish(agent.answer(draft, 'accepted'))
  expect((await asAgent.request(mailOf(agent))).events).toContainEqual(draft)
})

test('only the owner can delete an answered draft or its answer', async () => {
  const { relay, owner, agent, asAgent, asOwner } = await scene()
  const draft = agent.create('Ada')
  const answer = agent.answer(draft, 'accepted')
  await asAgent.publish(draft)
  await asOwner.publish(answer)
  expect((await asAgent.publish(agent.withdraw(draft)))[1]).toMatch(/already answered/)
  expect(await asAgent.publish(agent.withdraw(answer))).toEqual([false, 'invalid: must be event author'])
  const both = signEvent(
    {
      kind: 5,
      tags: [
        ['e', draft.id],
        ['e', answer.id],
      ],
    },
    owner,
  )
  expect(await asOwner.publish(both)).toEqual([true, ''])
  expect(relay.stored(44300, 44301)).toEqual([])
})

test('an expired draft is not served, unless its own owner answered it', async () => {
  const { relay, owner, agent, asAgent, asOwner } = await scene()
  const lapsing = { at: nowSeconds() - 60, extraTags: [['expiration', String(nowSeconds() - 30)]] }
  const [unanswered, answered] = [agent.create('Ada', lapsing), agent.create('Bo', lapsing)]
  expect(await asAgent.publish(unanswered)).toEqual([false, 'invalid: event has expired'])
  const outsider = newAgent(newOwner())
  const foreign = outsider.answer(outsider.create('Cy'), 'accepted')
  const misdirected = signEvent(
    { ...foreign, tags: [...foreign.tags.slice(0, 3), ['e', unanswered.id]] },
    outsider.owner,
  )
  relay.seed(unanswered, answered, agent.answer(answered, 'accepted'), misdirected)
  expect(idsOf((await asOwner.request({ kinds: [44300], '#p': [owner.pubkey] })).events)).toEqual([answered.id])
})

test('what expired over a month ago is erased at the next start', async () => {
  const { relay, agent } = await scene()
  const lapsedDaysAgo = (days) =>
    agent.create('Ada', { extraTags: [['expiration', String(nowSeconds() - days * 86_400)]] })
  const recent = lapsedDaysAgo(29)
  relay.seed(recent, lapsedDaysAgo(31))
  await relay.stop()
  await relay.start()
  expect(relay.stored()).toEqual([recent])
})
