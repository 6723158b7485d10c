import { expect, test } from 'vitest'
import { noSettings } from '../../shared/protocol/settings/fold'
import { eventually, openConsole } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { accepted, FERN, fleet, pageOf } from './managed'
import { ago, newWorld, runsOn, settingsOn } from './world'

async function passedOn() {
  const world = await fleet()
  const { fern, moss, relay, opened } = world
  const draft = moss.draft({ agentName: 'Fern', model: 'large' }, { at: ago(60) })
  await accepted(opened, relay, draft)
  await opened.skipAhead()
  await runsOn(relay, fern).toHaveProperty('model', 'large')
  return { ...world, draft }
}

test('a change that was passed on is taken back when an earlier decline of it turns up', async () => {
  const { fern, moss, relay, opened, draft } = await passedOn()
  relay.deliver(moss.answer(draft, 'declined'))
  await runsOn(relay, fern).toEqual(FERN)
  await pageOf(opened, fern).toMatchObject({ model: null, version: 1 })
  const history = () => opened.call('searchHistory', { filter: { text: '' }, offset: 0, limit: 10 })
  await eventually(history).toMatchObject({ total: 3, decrypted: null })
  expect(await opened.call('agentVersions', { agent: fern.pubkey })).toHaveLength(1)
})

test('a change that was passed on gives way to an earlier acceptance with other edits', async () => {
  const { fern, moss, relay, opened, draft } = await passedOn()
  const applied = { agentName: 'Fern', model: 'medium' }
  relay.deliver(moss.answer(draft, 'accepted', { agentPubkey: fern.pubkey, applied }))
  await runsOn(relay, fern).toHaveProperty('model', 'medium')
  await pageOf(opened, fern).toMatchObject({ model: 'medium', version: 2 })
  expect(relay.requests('EVENT')).toHaveLength(3)
})

test('two computers that accept one create end up with one new agent', async () => {
  const { moss, relay, opened } = await fleet()
  const draft = moss.create('Writer', { at: ago(60) })
  await accepted(opened, relay, draft)
  await opened.skipAhead()
  await eventually(() => relay.requests('EVENT')).toHaveLength(2)
  const theirs = (await newWorld()).fern.pubkey
  relay.deliver(moss.answer(draft, 'accepted', { agentPubkey: theirs }))
  const writers = async () => (await opened.call('agents')).filter(({ name }) => name === 'Writer')
  await eventually(writers).toMatchObject([{ pubkey: theirs }])
})

const nearlyFull = (characters) => '𝒳'.repeat(characters)

test('an acceptance that could never reach its target is not signed', async () => {
  const { moss, relay, opened } = await fleet()
  const draft = moss.draft({ agentName: 'Fern', systemPrompt: nearlyFull(16_290) })
  expect((await accepted(opened, relay, draft)).error).toMatch(/limit is 65,408/)
  expect((await opened.decide(draft, 'declined')).ok).toBe(true)
})

test('a large acceptance is passed on without its reason, where both do not fit', async () => {
  const { fern, moss, relay, opened } = await fleet()
  const systemPrompt = nearlyFull(16_100)
  await accepted(opened, relay, moss.draft({ agentName: 'Fern', systemPrompt }), { reason: 'é'.repeat(500) })
  await opened.skipAhead()
  await runsOn(relay, fern).toHaveProperty('systemPrompt', systemPrompt)
})

test('a new relay is told of an acceptance that cannot be read, and not only of the older values', async () => {
  const { owner, fern, relay, adopt } = await newWorld()
  adopt(fern, 'Fern')
  const lost = fern.draft({ agentName: 'Fern', systemPrompt: 'Newer.' }, { at: ago(3600) })
  relay.seed(fern.answer(lost, 'accepted'))
  const fresh = await startFaultyRelay()
  const opened = await openConsole(owner, relay, fresh)
  await opened.settles()
  fresh.deliver(fern.report(noSettings()))
  await eventually(() => settingsOn(fresh, fern).gaps).toMatchObject([{ id: lost.id }])
  await opened.restart()
  await opened.settles()
  expect(fresh.requests('EVENT')).toHaveLength(2)
})

test('a new relay is sent the older of two acceptances first', async () => {
  const { owner, fern, relay, adopt } = await newWorld()
  adopt(fern, 'Fern')
  relay.seed(fern.ownChange({ agentName: 'Fern', displayName: 'Bracken' }, { at: ago(3600) }))
  const fresh = await startFaultyRelay()
  await (await openConsole(owner, relay, fresh)).settles()
  fresh.deliver(fern.report(noSettings()))
  const names = () => fresh.requests('EVENT').map(([, event]) => fern.open(event).applied.displayName)
  await eventually(names).toEqual(['Fern', 'Bracken'])
})

test('a relay that holds an acceptance without its draft is sent the copy that another relay has', async () => {
  const { owner, fern, relay } = await newWorld()
  const lost = fern.draft({ agentName: 'Fern', model: 'large' }, { at: ago(3600) })
  const original = fern.answer(lost, 'accepted')
  const first = { id: original.id, at: original.created_at }
  const other = await startFaultyRelay()
  relay.seed(original)
  // A slow clock has dated the copy before the original.
  other.seed(fern.answer(lost, 'accepted', { at: first.at - 5, first, applied: { agentName: 'Fern', model: 'large' } }))
  await openConsole(owner, relay, other)
  await runsOn(relay, fern).toEqual({ model: 'large' })
})
