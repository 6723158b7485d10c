import { expect, test } from 'vitest'
import { eventually } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { ago, newWorld, runsOn } from './world'

async function accept(opened, draft, choice) {
  expect(await opened.decide(draft, 'accepted', { confirmed: true, ...choice })).toMatchObject({ ok: true })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
}

test('a narrowing of access takes effect after an acceptance that was dated ahead', async () => {
  const { fern, relay, openWith } = await newWorld()
  const wide = fern.draft({ agentName: 'Fern', respondTo: 'anyone' }, { at: ago(5) })
  relay.seed(wide, fern.answer(wide, 'accepted', { at: ago(-600) }))
  const narrow = fern.draft({ agentName: 'Fern', respondTo: 'owner-only' })
  await accept(await openWith(narrow), narrow)
  await runsOn(relay, fern).toEqual({ respondTo: 'owner-only' })
})

test('an acceptance that is signed again for a relay that was down stays before the later one', async () => {
  const { fern, relay, open } = await newWorld()
  const late = await startFaultyRelay()
  const [first, second] = ['first', 'second'].map((model) =>
    fern.draft({ agentName: 'Fern', model }, { channelId: model }),
  )
  for (const each of [relay, late]) each.seed(first, second)
  const opened = await open(late)
  await opened.settles(first, second)
  await late.stop()
  await accept(opened, first)
  await opened.skipAhead(1200)
  await accept(opened, second)
  await opened.skipAhead(10)
  await late.start()
  await opened.call('retryRelays')
  await eventually(() => late.answersTo(first).length + late.answersTo(second).length).toBe(2)
  expect(late.answersTo(first)[0].created_at).toBeGreaterThan(late.answersTo(second)[0].created_at)
  for (const each of [relay, late]) await runsOn(each, fern).toEqual({ model: 'second' })
})

test('where the last accepted draft is lost, the current value is unknown, not the one before', async () => {
  const { fern, relay, adopt, openWith } = await newWorld()
  adopt(fern, 'Fern')
  relay.seed(fern.answer(fern.draft({ agentName: 'Fern', systemPrompt: 'Lost.' }, { at: ago(100) }), 'accepted'))
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Next.' })
  const opened = await openWith(draft)
  await eventually(async () => (await opened.review(draft)).changes).toMatchObject([{ current: null, isNew: false }])
  expect(await opened.call('agent', { key: fern.pubkey })).toMatchObject({
    name: 'Fern',
    unknown: expect.arrayContaining(['systemPrompt']),
  })
})

test('an earlier decline that arrives late takes an acceptance back out of the settings', async () => {
  const { fern, relay, adopt, open } = await newWorld()
  adopt(fern, 'Fern')
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Contested.' }, { at: ago(100) })
  relay.seed(draft, fern.answer(draft, 'accepted', { at: ago(50) }))
  const opened = await open()
  const prompt = () =>
    eventually(async () => (await opened.call('agent', { key: fern.pubkey }))?.settings.systemPrompt?.value)
  await prompt().toBe('Contested.')
  relay.deliver(fern.answer(draft, 'declined', { at: ago(60) }))
  await prompt().toBe('Fern tends the orchard.')
})

test('an agent whose accepted draft was deleted from its relay is sent the text again', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  await accept(await openWith(draft), draft)
  relay.events = relay.events.filter(({ id }) => id !== draft.id)
  relay.deliver(fern.withdraw(draft))
  await runsOn(relay, fern).toEqual({ displayName: 'Fern', systemPrompt: 'Fern tends the orchard.' })
})

test('a draft dated ahead does not bury its correction, and drafts from a fast clock keep their order', async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const ahead = fern.draft({ agentName: 'Fern', model: 'stale' }, { at: ago(-600) })
  const [first, second] = [500, 510].map((by) => moss.draft({ agentName: 'Moss', model: `${by}` }, { at: ago(-by) }))
  const opened = await openWith(ahead, first, second)
  const correction = fern.draft(
    { agentName: 'Fern', model: 'right' },
    { timestamp: new Date(Date.now() + 1).toISOString() },
  )
  relay.deliver(correction)
  await opened.settles(ahead, first, second, correction)
  expect(opened.latest.queue.rows.map(({ id, older }) => [id, ...older])).toEqual([
    [correction.id, ahead.id],
    [second.id, first.id],
  ])
})

test("agents take turns, and the owner's own verdicts go before the automatic ones", async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const revisions = Array.from({ length: 40 }, (_, i) =>
    fern.draft({ agentName: 'Fern', model: `m${i}` }, { at: ago(100 - i) }),
  )
  const other = moss.create('Moss')
  const opened = await openWith(...revisions, other)
  await opened.decide(revisions.at(-1), 'declined')
  await opened.decide(other, 'accepted')
  await opened.skipAhead()
  await eventually(() => relay.requests('EVENT').length).toBe(41)
  expect(relay.requests('EVENT').slice(0, 2)).toContainEqual(['EVENT', relay.answersTo(other)[0]])
})
