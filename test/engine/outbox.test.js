import { expect, test } from 'vitest'
import { tagValue } from '../../shared/protocol/events/event'
import { eventually } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { ago, newWorld } from './world'

const refusing = (relay, message) => {
  relay.intercept = ([verb, event], client) => verb === 'EVENT' && (client.send('OK', event.id, false, message), true)
}

test('a decision leaves the queue at once, and an undo brings it back with nothing sent', async () => {
  const { fern, relay, openWith } = await newWorld()
  const [undone, kept] = [fern.create('Undone'), fern.create('Kept')]
  const opened = await openWith(undone, kept)
  const { value } = await opened.decide(undone, 'accepted')
  expect([opened.pendingIds(), opened.decisionOn(undone).state]).toEqual([[kept.id], 'undoable'])
  expect(await opened.call('undo', { batch: value.batch })).toEqual({ ok: true, value: [undone.id] })
  const second = await opened.decide(kept, 'declined', { reason: ' Not now\n' })
  await opened.reaches(kept, 'sent')
  expect(relay.requests('EVENT').map(([, event]) => fern.open(event))).toMatchObject([
    { status: 'declined', reason: 'Not now' },
  ])
  expect((await opened.call('undo', { batch: second.value.batch })).error).toMatch(/too late/)
  await opened.settles(undone)
})

test('deciding a draft twice decides it once', async () => {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.decide(draft, 'declined')
  expect((await opened.decide(draft, 'accepted')).error).toMatch(/already decided/)
})

test('a decision made offline survives a restart, and is signed when it is sent, hours later', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await relay.stop()
  await opened.decide(draft, 'accepted')
  await opened.restart()
  await opened.skipAhead(3 * 3600)
  await eventually(() => opened.decisionOn(draft)).toMatchObject({
    state: 'waiting',
    detail: expect.stringContaining(relay.url),
  })
  await relay.start()
  await opened.call('retryRelays')
  await opened.reaches(draft, 'sent')
  const [answer] = relay.answersTo(draft)
  expect(answer.created_at - Date.parse(fern.open(answer).timestamp) / 1000).toBeGreaterThan(3 * 3600 - 2)
})

test('a lost OK leads to no second answer', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  relay.intercept = ([verb, event], client) => verb === 'EVENT' && (client.cut(), relay.store(event), true)
  await opened.decide(draft, 'declined')
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  expect(relay.requests('EVENT')).toHaveLength(1)
})

test('an echo counts as the OK, and an answer that gets neither does not hold up those beside it', async () => {
  const { fern, relay, openWith } = await newWorld()
  const [echoed, ignored] = [fern.create('Echoed'), fern.create('Ignored')]
  const opened = await openWith(echoed, ignored)
  relay.intercept = ([verb, event]) =>
    verb === 'EVENT' && (tagValue(event, 'e') === echoed.id && relay.store(event), true)
  for (const draft of [echoed, ignored]) await opened.decide(draft, 'declined')
  await opened.skipAhead()
  await opened.reaches(echoed, 'sent')
  expect([opened.decisionOn(ignored).state, opened.decisionOn(ignored).detail]).toEqual(['waiting', null])
})

test('after hundreds of decisions at once, the relay has one answer to each, and none has to be read back', async () => {
  const { fern, relay, openWith } = await newWorld()
  const drafts = Array.from({ length: 450 }, (_, i) => fern.create(`Agent ${i}`, { at: ago(10 + i) }))
  const opened = await openWith(...drafts)
  const chosen = opened.latest.queue.rows.map(({ id, basis }) => ({ id, basis, older: [] }))
  await opened.call('decide', { verdict: 'declined', reason: '', confirmed: false, drafts: chosen })
  relay.served = 0
  await opened.skipAhead()
  await eventually(() => [...new Set(opened.latest.decisions.map(({ state }) => state))]).toEqual(['sent'])
  expect([new Set(drafts.map((draft) => relay.answersTo(draft).length)), relay.served]).toEqual([new Set([1]), 0])
  await opened.restart()
  await opened.settles()
})

test.each([
  ['a NOTICE', (event) => ['NOTICE', 'rate-limited: quota exceeded; retry in 1s', event.id].slice(0, 2)],
  ['an OK', (event) => ['OK', event.id, false, 'rate-limited: quota exceeded; retry in 1s']],
  ['a passing fault', (event) => ['OK', event.id, false, 'error: internal server error']],
])('a decision held back by %s waits, and then goes out as the same event', async (_, reply) => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  let refusals = 1
  relay.intercept = ([verb, event], client) =>
    verb === 'EVENT' && refusals-- > 0 && (client.send(...reply(event)), true)
  await opened.decide(draft, 'declined')
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  const [first, second] = relay.requests('EVENT')
  expect(second).toEqual(first)
  expect(
    opened
      .valuesOf('decisions')
      .flat()
      .map(({ detail }) => detail)
      .join(),
  ).toMatch(/Waiting for/)
})

test('when every relay refuses, the draft and its revisions return to the queue with the reason', async () => {
  const { fern, relay, openWith } = await newWorld()
  const [older, newer] = [20, 10].map((age) => fern.create('Fern', { at: ago(age) }))
  const opened = await openWith(older, newer)
  refusing(relay, 'restricted: unknown event kind')
  await opened.decide(newer, 'accepted')
  await opened.skipAhead()
  await opened.reaches(newer, 'refused')
  await opened.settles(older, newer)
  expect(opened.latest.queue.rows[0].returned).toMatch(/unknown event kind/)
  expect(relay.requests('EVENT')).toHaveLength(1)

  relay.intercept = () => false
  await opened.decide(newer, 'declined')
  await opened.skipAhead()
  await opened.reaches(older, 'sent')
  expect([newer, older].map((draft) => fern.open(relay.answersTo(draft)[0]).status)).toEqual(['declined', 'superseded'])
})

test('a decision goes to each relay that delivered the draft, however late, and to no other', async () => {
  const { fern, relay, open } = await newWorld()
  const [late, uninvolved] = [await startFaultyRelay(), await startFaultyRelay()]
  const draft = fern.create('Fern')
  for (const each of [relay, late]) each.seed(draft)
  const opened = await open(late, uninvolved)
  await opened.settles(draft)
  await late.stop()
  await opened.decide(draft, 'declined')
  await opened.skipAhead()
  expect((await opened.reaches(draft, 'sent')).detail).toContain(late.url)
  await opened.restart()
  await late.start()
  await opened.call('retryRelays')
  await eventually(() => late.answersTo(draft)).toEqual(relay.answersTo(draft))
  expect(uninvolved.requests('EVENT')).toEqual([])
})

test('an answer that another computer sent first, unannounced, is found before signing', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.decide(draft, 'declined')
  relay.seed(fern.answer(draft, 'accepted'))
  await opened.skipAhead()
  expect((await opened.reaches(draft, 'dropped')).detail).toMatch(/Another computer accepted/)
  expect(relay.requests('EVENT')).toEqual([])
})

test('a forged answer does not stop the real one', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.decide(draft, 'declined')
  relay.seed({ ...fern.answer(draft, 'accepted'), sig: draft.sig })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  expect(relay.requests('EVENT')).toHaveLength(1)
})

test('an acceptance is not sent for a draft that was withdrawn meanwhile', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.decide(draft, 'accepted')
  relay.deliver(fern.withdraw(draft))
  expect((await opened.reaches(draft, 'dropped')).detail).toMatch(/withdrawn/)
  expect(relay.requests('EVENT')).toEqual([])
})

test('pending drafts that share a requestId keep their rows, and each gets its own answer', async () => {
  const { fern, relay, openWith } = await newWorld()
  const older = fern.draft({ agentName: 'Fern', model: 'small' }, { at: ago(20), requestId: 'same' })
  const newer = fern.draft({ agentName: 'Bracken', model: 'large' }, { at: ago(10), requestId: 'same' })
  const opened = await openWith(older, newer)
  expect(opened.latest.queue.rows.map(({ id }) => id)).toEqual([newer.id, older.id])
  await opened.decide(newer, 'declined')
  await opened.skipAhead()
  await opened.reaches(newer, 'sent')
  await opened.restart()
  await opened.settles(older)
  await opened.decide(older, 'accepted')
  await opened.skipAhead()
  await opened.reaches(older, 'sent')
  expect([newer, older].map((draft) => fern.open(relay.answersTo(draft)[0]).status)).toEqual(['declined', 'accepted'])
  expect(opened.latest.queue.rejected).toBe(0)
})

test('accepting several skips the risky ones, even when confirmed, and one undo takes back the rest', async () => {
  const { fern, moss, openWith } = await newWorld()
  const safe = [fern.draft({ agentName: 'Fern', model: 'large' }), moss.draft({ agentName: 'Moss', model: 'large' })]
  const risky = fern.draft({ agentName: 'Fern', respondTo: 'anyone' })
  const opened = await openWith(...safe, risky)
  const drafts = opened.latest.queue.rows.map(({ id, basis, older }) => ({ id, basis, older }))
  const { value } = await opened.call('decide', { verdict: 'accepted', reason: '', confirmed: true, drafts })
  expect([value.skipped.map(({ id }) => id), opened.pendingIds()]).toEqual([[risky.id], [risky.id]])
  await opened.call('undo', { batch: value.batch })
  await opened.settles(safe, risky)
})
