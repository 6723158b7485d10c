import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { noSettings } from '../../shared/protocol/settings/fold'
import { eventually } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { accepted, change, FERN, fleet, joined, learningOwners } from './managed'
import { newWorld, runsOn } from './world'

test('an own change of several files comes back whole if one of them has moved', async () => {
  const { fern, relay, opened } = await fleet()
  await change(opened, fern, { model: 'mine', 'file:A.md': 'Mine.', 'file:B.md': 'Mine.' })
  relay.deliver(fern.ownChange({ path: 'B.md', content: 'From another computer.' }))
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions).toMatchObject(
    Array(3).fill({ state: 'outdated', detail: expect.stringContaining('B.md') }),
  )
  expect(relay.requests('EVENT')).toEqual([])
})

/** The draft came from a relay that is gone, and the only one left has never heard of its sender. */
async function awaitingTheAgent() {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  const fresh = await startFaultyRelay()
  learningOwners(fresh)
  await opened.call('setRelays', { urls: [fresh.url] })
  const { batch } = (await opened.decide(draft, 'accepted')).value
  await opened.skipAhead()
  await eventually(() => opened.decisionOn(draft).detail).toMatch(/has not connected/)
  return { fern, draft, fresh, opened, batch }
}

test('a verdict that waits for its agent to connect can be undone, and decided afresh', async () => {
  const { fern, draft, fresh, opened, batch } = await awaitingTheAgent()
  expect(opened.decisionOn(draft).canUndo).toBe(true)
  expect(await opened.call('undo', { batch })).toEqual({ ok: true, value: [draft.id] })
  await opened.decide(draft, 'declined')
  await opened.skipAhead()
  await eventually(() => fresh.requests('EVENT')).toHaveLength(2)
  fresh.deliver(fern.report(noSettings()))
  expect((await opened.reaches(draft, 'sent')).canUndo).toBe(false)
  expect(fresh.answersTo(draft).map((each) => fern.open(each).status)).toEqual(['declined'])
})

test('a verdict that waits for its agent to connect is held against the facts again when it does', async () => {
  const { fern, draft, fresh, opened } = await awaitingTheAgent()
  fresh.deliver(fern.ownChange({ agentName: 'Fern', systemPrompt: 'From another computer.' }, { order: 1 }))
  fresh.deliver(fern.report(noSettings()))
  await opened.reaches(draft, 'outdated')
})

test('a change that waits behind an earlier decision says so', async () => {
  const { fern, opened } = await awaitingTheAgent()
  await change(opened, fern, { model: 'large' })
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions[0].detail).toMatch(/earlier decision about Fern/)
})

test('a key is replaced once, however often the owner asks', async () => {
  const { fern, opened } = await fleet()
  const replace = () => opened.call('revoke', { agent: fern.pubkey, replace: true })
  expect((await replace()).ok).toBe(true)
  expect((await replace()).error).toMatch(/already been replaced/)
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions.at(-1).state).toBe('sent')
  expect((await replace()).error).toMatch(/already been replaced/)
})

test('the largest acceptance that can be made can also be signed again for a relay that comes back late', async () => {
  const { fern, relay, opened } = await fleet()
  const late = await startFaultyRelay()
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Short.' })
  late.seed(draft)
  await opened.call('setRelays', { urls: [relay.url, late.url] })
  await opened.settles(draft)
  await late.stop()
  const filling = (bytes) => ({ edits: { systemPrompt: '𝒳'.repeat(16_000) + 'x'.repeat(bytes) } })
  const [, size] = /payload ([\d,]+)/.exec((await accepted(opened, relay, draft, filling(2000))).error)
  const choice = filling(2000 - (Number(size.replace(',', '')) - 65_408))
  expect((await opened.decide(draft, 'accepted', { confirmed: true, ...choice })).ok).toBe(true)
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  await opened.skipAhead(3600)
  await late.start()
  await opened.call('retryRelays')
  await runsOn(late, fern).toEqual({ ...FERN, ...choice.edits })
})

test('looking at the queue, a review, an agent or a preview writes nothing', async () => {
  const { fern, relay, opened } = await fleet()
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Graft.' })
  relay.deliver(draft)
  await eventually(() => opened.latest.arrivals).toBeDefined()
  await opened.settles(draft)
  await relay.stop()
  await eventually(() => opened.latest.sync.phase).toBe('problem')
  const log = () => readFileSync(`${opened.databasePath}-wal`)
  const before = log()
  const drafts = [{ id: draft.id, basis: (await opened.review(draft)).basis, older: [] }]
  await opened.call('previewDecision', { verdict: 'accepted', reason: '', confirmed: true, drafts })
  await opened.call('previewChange', { agent: fern.pubkey, values: { model: 'large' }, origin: { kind: 'edit' } })
  for (const name of ['agents', 'rejected']) await opened.call(name)
  await opened.call('agent', { key: fern.pubkey })
  await opened.call('revision', { id: draft.id })
  expect(log().equals(before)).toBe(true)
})

test('a revocation that was signed while the clock was a day ahead goes out once the clock is right', async () => {
  const { fern, relay, opened } = await fleet()
  await relay.stop()
  await opened.call('revoke', { agent: fern.pubkey, replace: false })
  await opened.skipAhead(86_400)
  await eventually(() => opened.latest.decisions).toMatchObject([{ state: 'waiting', canUndo: false }])
  await opened.skipAhead(-86_000)
  await relay.start()
  await opened.call('retryRelays')
  await eventually(() => opened.latest.decisions).toMatchObject([{ state: 'sent' }])
  expect(relay.requests('EVENT')[0][1].created_at).toBeLessThanOrEqual(Date.now() / 1000)
})

test('the settings of an agent that is revoked before it ever connects stop waiting for it', async () => {
  const { relay, opened } = await fleet()
  learningOwners(relay)
  const { pubkey } = (await opened.call('inviteAgent', { name: 'Typo', prompt: '' })).value
  await eventually(() => opened.latest.decisions[0]?.detail).toMatch(/connects/)
  await opened.call('revoke', { agent: pubkey, replace: false })
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions).toMatchObject([
    { kind: 'revocation', state: 'sent' },
    { state: 'dropped', detail: expect.stringMatching(/revoked/) },
  ])
})

test('a new key is not given only a part of the settings, when more of them turn up after the key was replaced', async () => {
  const { owner, fern, relay, opened } = await fleet()
  const replace = async () => (await opened.call('revoke', { agent: fern.pubkey, replace: true })).value.replacedBy
  const first = await replace()
  relay.deliver(fern.ownChange({ path: 'SOUL.md', content: 'Patient.' }))
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions[0]).toMatchObject({ state: 'outdated' })
  expect((await opened.call('invite', { agent: first })).ok).toBe(false)
  expect(await opened.call('agent', { key: fern.pubkey })).toMatchObject({ state: 'revoked', replacedBy: null })

  const successor = joined(owner, (await opened.call('invite', { agent: await replace() })).value.invite)
  await opened.skipAhead()
  await runsOn(relay, successor).toEqual({ ...FERN, 'file:SOUL.md': 'Patient.' })
})
