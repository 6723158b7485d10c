import { expect, test } from 'vitest'
import { sealNote } from '../../shared/protocol/control/notes'
import { noSettings } from '../../shared/protocol/settings/fold'
import { eventually, openConsole } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { newAgent } from '../support/people'
import { change, FERN, fleet, joined, learningOwners, pageOf } from './managed'
import { ago, newWorld, runsOn, settingsOn } from './world'

test("the owner's own change can be undone, reaches the agent, and is read by it", async () => {
  const { fern, relay, opened } = await fleet()
  await opened.call('undo', (await change(opened, fern, { model: 'undone' })).value)
  relay.deliver(fern.report(settingsOn(relay, fern), { at: ago(10) }))
  await pageOf(opened, fern).toMatchObject({ state: 'in-sync', readVersion: 1 })

  await change(opened, fern, { systemPrompt: 'Graft.', 'file:AGENTS.md': 'Be brief.\r\n' })
  await opened.skipAhead()
  await runsOn(relay, fern).toEqual({ ...FERN, systemPrompt: 'Graft.', 'file:AGENTS.md': 'Be brief.\r\n' })
  await pageOf(opened, fern).toMatchObject({ state: 'behind', version: 3, readVersion: 1, files: ['AGENTS.md'] })
  relay.deliver(fern.report(settingsOn(relay, fern)))
  await pageOf(opened, fern).toMatchObject({ state: 'in-sync', readVersion: 3 })
  await eventually(() => opened.latest.decisions.map(({ state }) => state)).toEqual(['read', 'read'])
})

test('an own change that is blank, the same, risky or out of date is not signed unasked', async () => {
  const { fern, relay, opened } = await fleet()
  expect((await change(opened, fern, { model: ' ' })).error).toMatch(/model is blank/)
  expect((await change(opened, fern, FERN)).error).toMatch(/Nothing differs/)
  expect((await change(opened, fern, { respondTo: 'anyone' })).error).toMatch(/confirmation/)
  await change(opened, fern, { systemPrompt: 'Mine.' })
  relay.deliver(fern.ownChange({ agentName: 'Fern', systemPrompt: 'From another computer.' }))
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions).toMatchObject([{ state: 'outdated' }])
  expect(relay.requests('EVENT')).toEqual([])
})

test("one agent's change to another reaches its target once, as one version that names its source", async () => {
  const { fern, moss, relay, opened } = await fleet()
  const draft = moss.draft({ agentName: 'Fern', model: 'large' })
  relay.deliver(draft)
  await opened.settles(draft)
  await opened.decide(draft, 'accepted', { confirmed: true })
  await opened.skipAhead()
  await runsOn(relay, fern).toEqual({ ...FERN, model: 'large' })
  await runsOn(relay, moss).not.toHaveProperty('model')
  const [, [, passedOn], ...more] = relay.requests('EVENT')
  expect([fern.open(passedOn).origin, more]).toEqual([{ kind: 'request', draftId: draft.id, sender: moss.pubkey }, []])
  relay.deliver(fern.report(settingsOn(relay, fern)))
  await pageOf(opened, fern).toMatchObject({ state: 'in-sync', version: 2 })
})

test("a lead's create makes a new agent with an invite, unless it is undone or the owner replaces the lead", async () => {
  const { owner, fern, relay, opened } = await fleet()
  learningOwners(relay)
  const draft = fern.create('Writer')
  relay.deliver(draft)
  await opened.settles(draft)
  expect(await opened.review(draft)).toMatchObject({ creates: 'new-agent', risks: [], target: null })
  expect((await opened.review(draft, { replacesSender: true })).risks).toMatchObject([{ kind: 'replaces-agent' }])
  await opened.call('undo', (await opened.decide(draft, 'accepted')).value)
  expect(await opened.call('agents')).toHaveLength(2)

  await opened.decide(draft, 'accepted')
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  const { agentPubkey } = fern.open(relay.answersTo(draft)[0])
  const writer = joined(owner, (await opened.call('invite', { agent: agentPubkey })).value.invite)
  relay.deliver(writer.report(noSettings()))
  await runsOn(relay, writer).toEqual({ displayName: 'Writer', systemPrompt: 'Writer tends the orchard.' })
  await runsOn(relay, fern).toEqual(FERN)
})

test('an invited agent gets its settings when it first reports, and its key is then erased', async () => {
  const { owner, relay, opened } = await fleet()
  learningOwners(relay)
  expect((await opened.call('inviteAgent', { name: ' fern', prompt: '' })).error).toMatch(/already have/)
  const { pubkey, invite } = (await opened.call('inviteAgent', { name: 'Coder ', prompt: 'Code.' })).value
  const coder = joined(owner, invite)
  await pageOf(opened, coder).toMatchObject({ state: 'never-seen', hasInvite: true, version: 1 })
  await eventually(() => opened.latest.decisions).toMatchObject([
    { state: 'waiting', detail: expect.stringMatching(/connects/) },
  ])
  await opened.restart()
  relay.deliver(coder.report(noSettings()))
  await runsOn(relay, coder).toEqual({ displayName: 'Coder', systemPrompt: 'Code.' })
  expect((await opened.call('invite', { agent: pubkey })).error).toMatch(/has been used/)
})

test('a new relay is sent the settings of an agent that turns up there, and of no other', async () => {
  const { fern, relay, opened } = await fleet()
  const fresh = await startFaultyRelay()
  await opened.skipAhead(3600)
  await opened.call('setRelays', { urls: [relay.url, fresh.url] })
  fresh.deliver(fern.report(noSettings()))
  await runsOn(fresh, fern).toEqual(FERN)
  expect(fresh.requests('EVENT')).toHaveLength(1)
  await pageOf(opened, fern).toMatchObject({ version: 1 })
})

test('a revocation, a mute and an added agent reach another computer, where the revoked drafts are set aside', async () => {
  const { owner, fern, moss, relay, opened } = await fleet()
  const ivy = newAgent(owner)
  await opened.call('undo', (await opened.call('revoke', { agent: moss.pubkey, replace: false })).value)
  await opened.call('revoke', { agent: fern.pubkey, replace: false })
  await opened.call('mute', { pubkey: moss.pubkey, muted: true })
  await opened.call('attest', { publicKey: ivy.pubkey, name: 'Ivy' })
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions).toMatchObject([{ kind: 'revocation', state: 'sent' }])
  const leaked = fern.draft({ agentName: 'Fern', model: 'leaked' })
  relay.deliver(leaked)

  const other = await openConsole(owner, relay)
  await other.settles()
  await eventually(() => other.call('agents')).toMatchObject([
    { name: 'Ivy' },
    { name: 'Moss', muted: true, state: 'never-seen' },
    { name: 'Fern', state: 'revoked', version: 1 },
  ])
  expect(other.latest.queue.unverified).toMatchObject([{ id: leaked.id, sender: { trust: 'revoked' } }])
  expect((await other.decide(leaked, 'accepted', { confirmed: true })).error).toMatch(/revoked/)
})

test('replacing a key revokes the old one, and invites a new one with the same settings', async () => {
  const { owner, fern, relay, opened } = await fleet()
  await change(opened, fern, { 'file:SOUL.md': 'Patient.' })
  await opened.skipAhead()
  await runsOn(relay, fern).toHaveProperty(['file:SOUL.md'])
  const { replacedBy } = (await opened.call('revoke', { agent: fern.pubkey, replace: true })).value
  const successor = joined(owner, (await opened.call('invite', { agent: replacedBy })).value.invite)
  await opened.skipAhead()
  await runsOn(relay, successor).toEqual({ ...FERN, 'file:SOUL.md': 'Patient.' })
  await pageOf(opened, fern).toMatchObject({ state: 'revoked', replacedBy })
})

test('entering the prompt that an agent already runs gives its draft a diff, and no risk', async () => {
  const { fern, openWith } = await newWorld()
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Prune. Graft.' }, { at: ago(60) })
  const opened = await openWith(draft)
  expect((await change(opened, fern, { systemPrompt: 'Prune.' }, { kind: 'baseline' })).ok).toBe(true)
  expect(await opened.review(draft)).toMatchObject({ changes: [{ current: { value: 'Prune.' } }], risks: [] })
})

test('a decision that cannot be signed comes back with the cause, and stops no other', async () => {
  const { fern, relay, instance, opened } = await fleet()
  const offCurve = { pubkey: 'f'.repeat(64) }
  relay.deliver(instance(offCurve, { name: 'Nobody' }))
  await pageOf(opened, offCurve).toMatchObject({ name: 'Nobody' })
  await change(opened, offCurve, { runtime: 'any' })
  await change(opened, fern, { model: 'large' })
  await opened.skipAhead()
  await eventually(() => opened.latest.decisions.map(({ state }) => state)).toEqual(['sent', 'refused'])
})

test('an acceptance is not sent if another computer revokes its sender first', async () => {
  const { owner, fern, moss, relay, opened } = await fleet()
  const draft = moss.draft({ agentName: 'Fern', model: 'large' })
  relay.deliver(draft)
  await opened.settles(draft)
  await opened.decide(draft, 'accepted', { confirmed: true })
  relay.deliver(sealNote({ agent: moss.pubkey, fact: 'revoked', order: 1 }, owner))
  await pageOf(opened, moss).toMatchObject({ state: 'revoked' })
  await opened.skipAhead()
  expect((await opened.reaches(draft, 'outdated')).detail).toMatch(/revoked/)
  await runsOn(relay, fern).toEqual(FERN)
})
