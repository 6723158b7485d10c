import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { inFrontOf } from '../cli/front'
import { startOrdinaryRelay } from '../relays/habits'
import { CHANNEL_ID, newAgent } from '../support/people'
import { ADA, agentOn, eventually, model, scene } from './scene'

/** Starts waiting, and resolves once the waiter's connection is up and has caught up. */
async function waiter({ restart }, draft, options) {
  const sdk = restart()
  const verdict = sdk.waitForVerdict(draft, options)
  verdict.catch(() => undefined)
  const watcher = sdk.watchSigned()
  await watcher.next()
  await sdk.status(draft)
  await watcher.return()
  return { verdict }
}

test('a waiter hears the verdict, the reason and the edits', async () => {
  const world = await scene()
  const draft = await world.sdk.proposeCreate(ADA)
  const { verdict } = await waiter(world, draft)
  const applied = { ...ADA, systemPrompt: 'Tend the pears only.' }
  await world.decide(draft, 'accepted', { applied, reason: 'Accepted with edits' })
  expect((await verdict).resolution).toMatchObject({
    status: 'accepted',
    reason: 'Accepted with edits',
    edited: true,
    applied,
  })
})

test('a waiter hears a verdict given while the relay was away, whether it began before or during that', async () => {
  const world = await scene()
  const { sdk, relay, agent, eventOf, warnings } = world
  const draft = await sdk.proposeCreate(ADA)
  const { verdict: early } = await waiter(world, draft)
  await relay.stop()
  const late = sdk.waitForVerdict(draft.requestId)
  await eventually(() => expect(warnings.join()).toMatch(/Nothing is listening/))
  relay.seed(agent.answer(eventOf(draft), 'superseded'))
  await relay.start()
  for (const verdict of [early, late]) expect((await verdict).resolution.status).toBe('superseded')
})

test('an old verdict is found behind hundreds of newer drafts', async () => {
  const { sdk, relay, agent } = await scene()
  const [old, waiting] = [1000, 1001].map((at) => agent.create('Ada', { at }))
  const newer = Array.from({ length: 560 }, () => agent.draft(model('large'), { at: 2000 }))
  relay.seed(old, waiting, agent.answer(old, 'declined', { reason: 'No' }), newer)
  expect((await sdk.waitForVerdict(agent.open(old).requestId)).resolution.reason).toBe('No')
  expect(await sdk.listDrafts({ pendingOnly: true })).toHaveLength(561)
})

test("only the owner's signature on a readable answer counts, and the earliest stands", async () => {
  const { sdk, relay, owner, agent, eventOf } = await scene()
  const draft = await sdk.proposeCreate(ADA)
  const event = eventOf(draft)
  const accepted = (more) => agent.answer(event, 'accepted', more)
  const unreadable = signEvent({ ...accepted(), content: newAgent(owner).create('Bo').content }, owner)
  const forged = { ...accepted({ reason: 'forged' }), sig: event.sig }
  relay.seed(
    accepted({ author: agent }),
    forged,
    { ...accepted(), created_at: 5 },
    accepted({ version: 2 }),
    unreadable,
  )
  expect([(await sdk.status(draft)).status, await sdk.configuration()]).toEqual(['pending', {}])

  relay.seed(accepted({ at: event.created_at + 9 }), agent.answer(event, 'declined', { at: event.created_at + 8 }))
  expect([(await sdk.status(draft)).resolution.status, await sdk.configuration()]).toEqual(['declined', {}])
})

test('a draft that the relay sends twice is listed once, and a forged copy does not mask it', async () => {
  const { relay, agent, restart } = await scene()
  const [draft, other] = [agent.create('Ada'), agent.create('Bo')]
  const copies = [{ ...draft, content: other.content }, { ...draft, sig: other.sig }, draft, draft, null]
  const sdk = restart({ relay: await inFrontOf(relay, () => ({ status: 200, body: JSON.stringify(copies) })) })
  expect((await sdk.listDrafts()).map(({ request }) => request.displayName)).toEqual(['Ada'])
})

test('a draft that reuses an answered request id inherits nothing', async () => {
  const { sdk, relay, agent } = await scene()
  const first = agent.draft(model('small'), { at: 1000 })
  const { requestId } = agent.open(first)
  relay.seed(first, agent.answer(first, 'accepted'), agent.draft(model('large'), { requestId }))
  expect(await sdk.waitForVerdict(requestId)).toMatchObject({ status: 'reused-id', resolution: undefined })
  expect(await sdk.configuration()).toEqual({ model: 'small' })
})

test('a wait ends when the draft is withdrawn by either party, or the signal aborts', async () => {
  const world = await scene()
  const { sdk, relay, owner, restart } = world
  const draft = await sdk.proposeCreate(ADA)
  const giveUp = new AbortController()
  const [impatient, patient] = [await waiter(world, draft, giveUp), await waiter(world, draft)]
  giveUp.abort(new Error('enough'))
  await expect(impatient.verdict).rejects.toThrow('enough')
  expect((await sdk.withdraw(draft)).status).toBe('withdrawn')
  expect((await patient.verdict).status).toBe('withdrawn')
  expect((await restart().withdraw(draft.requestId)).status).toBe('withdrawn')

  const other = await sdk.proposeUpdate(model('large'))
  const { verdict } = await waiter(world, other)
  await relay.publish(owner, signEvent({ kind: 5, tags: [['e', other.eventId]] }, owner))
  expect((await verdict).status).toBe('withdrawn')
})

test('a wait ends when the draft expires, or is not on the relay', async () => {
  const { sdk, restart } = await scene()
  const draft = await sdk.proposeCreate(ADA, { expiresAt: new Date(Date.now() + 3000) })
  expect((await sdk.waitForVerdict(draft)).status).toBe('expired')
  const lost = await sdk.proposeUpdate(model('large'))
  const elsewhere = restart({ relay: (await scene()).relay.url })
  expect((await elsewhere.waitForVerdict(lost.requestId)).status).toBe('missing')
  await expect(elsewhere.waitForVerdict('no such id')).rejects.toThrow('unknown request_id')
})

test('withdrawing an answered draft changes nothing', async () => {
  const { sdk, relay, decide } = await scene()
  const draft = await sdk.proposeCreate(ADA)
  await decide(draft, 'accepted')
  expect((await sdk.withdraw(draft)).status).toBe('resolved')
  expect(relay.stored(5)).toEqual([])
})

test("an agent lists its own drafts, and the owner's key those of every agent", async () => {
  const { sdk, relay, owner, agent, restart } = await scene()
  const now = nowSeconds()
  const [answered, pending] = [
    agent.create('Ada', { at: now - 30 }),
    agent.draft(model('large'), { at: now - 20, channelId: 'other' }),
  ]
  const sibling = newAgent(owner).create('Bo', { at: now - 10 })
  relay.seed(answered, pending, sibling, agent.answer(answered, 'accepted'), agent.create('Cy', { version: 2 }))
  const listed = async (reader, options) => (await reader.listDrafts(options)).map(({ eventId }) => eventId)
  expect(await listed(sdk)).toEqual([pending.id, answered.id])
  expect(await listed(sdk, { pendingOnly: true })).toEqual([pending.id])
  expect(await listed(sdk, { channelId: CHANNEL_ID })).toEqual([answered.id])
  expect(await listed(restart({ secretKey: owner.secretKey, authTag: '' }), { limit: 2 })).toEqual([
    sibling.id,
    pending.id,
  ])
})

test('a decline carries its comments, each with its line and what it quotes', async () => {
  const { sdk, decide } = await scene()
  const draft = await sdk.proposeCreate(ADA)
  const comments = [{ setting: 'systemPrompt', side: 'after', line: 1, quote: 'Tend the', text: 'Which orchard?' }]
  await decide(draft, 'declined', { comments })
  expect((await sdk.waitForVerdict(draft)).resolution).toMatchObject({ status: 'declined', comments })
})

test('a hundred waits and a watch share one connection, and a verdict costs no request', async () => {
  const relay = await startOrdinaryRelay()
  const { sdk, agent } = agentOn(relay)
  const stop = new AbortController()
  onTestFinished(() => stop.abort())
  await sdk.watchSigned(stop).next()
  const paths = Array.from({ length: 100 }, (_, i) => `notes/${i}.md`)
  const propose = (path) => sdk.proposeFile({ path, content: path, base: null, requestId: randomUUID() })
  const drafts = await Promise.all(paths.map(propose))
  const verdicts = Promise.all(drafts.map((draft) => sdk.waitForVerdict(draft, stop)))
  relay.deliver(relay.events.filter(({ kind }) => kind === 44300).map((draft) => agent.answer(draft, 'declined')))
  expect((await verdicts).map(({ request, status }) => [request.path, status])).toEqual(
    paths.map((p) => [p, 'resolved']),
  )
  await eventually(() => expect(relay.clients.size).toBe(1))
  expect(relay.requests('REQ').length).toBeLessThan(10)
})

test('after a restart, the waits for a hundred drafts ask the relay together', async () => {
  const relay = await startOrdinaryRelay()
  const { sdk, agent, restart } = agentOn(relay)
  const events = Array.from({ length: 100 }, (_, i) => agent.draft({ path: `${i}.md`, content: '' }, { at: 1000 + i }))
  relay.seed(events)
  const drafts = await sdk.listDrafts({ pendingOnly: true })
  relay.seed(events.map((draft) => agent.answer(draft, 'superseded')))
  const [next, before] = [restart(), relay.requests('REQ').length]
  const verdicts = await Promise.all(drafts.map((draft) => next.waitForVerdict(draft)))
  expect(verdicts.filter(({ resolution }) => resolution.status === 'superseded')).toHaveLength(100)
  expect(relay.requests('REQ').length - before).toBeLessThan(10)
})
