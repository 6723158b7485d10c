import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startIngest } from '../relays/ingest'
import { eventually } from '../support/engine'
import { ago, newWorld } from './world'

/** Answered drafts, oldest first, each followed by its resolution. */
const historyOf = (agent, length) =>
  Array.from({ length }, (_, i) => agent.create(`Old ${i}`, { at: ago(900_000 - i * 100) })).flatMap((draft) => [
    draft,
    agent.answer(draft, 'declined'),
  ])

test('after old events leave the relay, at most 5% is read again, once, and they no longer count as delivered', async () => {
  const { owner, fern, relay } = await newWorld()
  const history = historyOf(fern, 700)
  relay.seed(history)
  const side = await startIngest(owner, relay)
  const gone = history[200]
  relay.events = relay.events.filter((event) => event !== gone)

  relay.served = 0
  await side.restart()
  await eventually(() => side.isDelivered(relay, gone)).toBe(false)
  expect(relay.served).toBeLessThanOrEqual(history.length / 20)
  expect(side.announced).toContain(gone.id)
  expect(side.store.drafts.get(gone.id).state).toBe('resolved')

  relay.heard = []
  await side.restart()
  expect(relay.requests('COUNT')).toHaveLength(1)
})

test('whatever a relay gains or loses while the console is closed, the two agree afterwards', async () => {
  const { owner, fern, relay } = await newWorld({ pageCap: 120 })
  const history = historyOf(fern, 150)
  const places = fc.uniqueArray(fc.nat(history.length - 1), { maxLength: 12 })
  const agree = fc.asyncProperty(places, fc.boolean(), async (differing, isGain) => {
    const fewer = history.filter((_, place) => !differing.includes(place))
    const [before, after] = isGain ? [fewer, history] : [history, fewer]
    relay.events = []
    relay.seed(before)
    const side = await startIngest(owner, relay)
    relay.events = []
    relay.seed(after)
    await side.restart()
    await eventually(() => history.filter((event) => side.isDelivered(relay, event))).toEqual(after)
    side.stop()
  })
  await fc.assert(agree, { seed: 1, numRuns: 12 })
})

test('a replay that comes back empty makes nothing count as gone', async () => {
  const { owner, fern, relay } = await newWorld()
  const [dropped, ...kept] = historyOf(fern, 3)
  relay.seed(dropped, kept)
  const side = await startIngest(owner, relay)
  relay.events = relay.events.filter((event) => event !== dropped)
  relay.reshape = () => []
  relay.heard = []
  await side.restart()
  await eventually(() => relay.requests('COUNT').length).toBe(3)
  relay.deliver(fern.create('Later'))
  await eventually(() => side.store.drafts.inState('pending').length).toBe(1)
  expect(kept.map((event) => side.isDelivered(relay, event))).not.toContain(false)
})

test('a relay that counts more than it sends is not called up to date, until it sends the rest', async () => {
  const { fern, relay, open } = await newWorld()
  const drafts = Array.from({ length: 10 }, (_, i) => fern.create(`N ${i}`, { at: ago(5000 + i) }))
  relay.seed(drafts)
  relay.reshape = (events) => events.filter((event) => !drafts.slice(3).includes(event))
  const opened = await open()
  await eventually(() => opened.latest.sync.relays[0]?.problem).toEqual({
    fault: 'incomplete',
    message: expect.stringMatching(/counts 7 more events than it sends/),
  })
  expect(opened.valuesOf('sync').map(({ phase }) => phase)).not.toContain('up-to-date')
  relay.reshape = (events) => events
  await opened.skipAhead()
  await opened.settles(drafts)
})

test('a relay that never finishes holds up neither the decisions nor the notifications of another', async () => {
  const { fern, moss, relay, open } = await newWorld()
  const { relay: endless } = await newWorld()
  let oldest = ago(100)
  endless.intercept = ([verb, id, filter], client) => {
    if (verb !== 'REQ' || !filter.kinds.includes(44301) || filter.limit === 1) return false
    client.send('EVENT', id, { ...moss.create('Forged'), created_at: oldest-- })
    setTimeout(() => client.send('EOSE', id), 20)
    return true
  }
  const [decided, waiting] = [fern.create('Decided'), fern.create('Waiting')]
  relay.seed(decided, waiting)
  const opened = await open(endless)
  await eventually(() => opened.latest.sync.relays.map(({ phase }) => phase)).toEqual(['live', 'syncing'])
  await opened.decide(decided, 'declined')
  await opened.skipAhead()
  await eventually(() => relay.answersTo(decided).length).toBe(1)
  await eventually(() => opened.valuesOf('arrivals').length).toBe(1)
  expect(opened.valuesOf('sync').map(({ phase }) => phase)).not.toContain('up-to-date')
})
