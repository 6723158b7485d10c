import { expect, test } from 'vitest'
import { eventually } from '../support/engine'
import { ago, newWorld } from './world'

const risksOf = async (opened, draft, choice) => (await opened.review(draft, choice)).risks.map(({ kind }) => kind)

test('each field is set against the last accepted value, or is unknown', async () => {
  const { fern, relay, adopt, openWith } = await newWorld()
  adopt(fern, 'Fern')
  const [accepted, declined] = ['Accepted.', 'Declined.'].map((systemPrompt, i) =>
    fern.draft({ agentName: 'Fern', systemPrompt }, { at: ago(900 - i * 50) }),
  )
  relay.seed(accepted, fern.answer(accepted, 'accepted', { applied: { agentName: 'Fern', systemPrompt: 'Edited.' } }))
  relay.seed(declined, fern.answer(declined, 'declined'))
  const before = fern.draft({ agentName: ' FERN ', systemPrompt: 'Next.', model: 'large' }, { at: ago(2000) })
  const review = await (await openWith(before)).review(before)
  expect(review.changes).toMatchObject([
    { key: 'model', proposed: 'large', current: null, changedSinceSent: false },
    {
      key: 'systemPrompt',
      proposed: 'Next.',
      current: { value: 'Edited.', source: { from: 'draft', id: accepted.id, at: accepted.created_at + 1 } },
      changedSinceSent: true,
    },
  ])
  expect([review.target.pubkey, review.risks.map(({ kind }) => kind)]).toEqual([fern.pubkey, ['undoes-change']])
})

test.each([
  ['hidden text', { agentName: 'Fern', systemPrompt: 'One\nTwo\u202e' }, ['hidden-text'], /Line 2/],
  ['wider access', { agentName: 'Fern', respondTo: 'anyone' }, ['wider-access'], /whatever it can reach/],
  ['a change to another agent', { agentName: 'Moss', model: 'large' }, ['other-agent'], /another agent, Moss \(npub1/],
  [
    'a field that is ignored',
    { agentName: 'Fern', model: 'large', allowedTools: ['sh'] },
    ['ignored-fields'],
    /allowedTools/,
  ],
  ['a line break in a short value', { agentName: 'Fern', model: 'small\n--yolo' }, ['hidden-text'], /The model/],
  [
    'a name that nobody has',
    { agentName: 'Ivy', model: 'large' },
    ['other-agent'],
    /None of your agents is called Ivy/,
  ],
  [
    'a name that looks like another’s',
    { agentName: 'Fern', displayName: 'M0ss' },
    ['lookalike-name'],
    /another agent, Moss/,
  ],
  [
    'a create that replaces its sender',
    { displayName: 'Fern', systemPrompt: 'New.' },
    ['replaces-agent'],
    /already your agent Fern/,
  ],
])('%s is explained, and accepting it takes a confirmation', async (_, request, kinds, explanation) => {
  const { fern, moss, adopt, openWith } = await newWorld()
  adopt(fern, 'Fern')
  adopt(moss, 'Moss')
  const draft = fern.draft(request)
  const opened = await openWith(draft)
  const { risks } = await opened.review(draft)
  expect([risks.map(({ kind }) => kind), opened.latest.queue.rows[0].risks]).toEqual([kinds, kinds])
  expect(risks[0].explanation).toMatch(explanation)
  expect((await opened.decide(draft, 'accepted')).ok).toBe(false)
  expect((await opened.decide(draft, 'accepted', { confirmed: true })).ok).toBe(true)
})

test('ordinary drafts raise no alarm', async () => {
  const { fern, moss, adopt, openWith } = await newWorld()
  adopt(fern, 'Agent 1')
  const opened = await openWith(
    fern.draft({ agentName: 'Agent 1', systemPrompt: 'Be kind 👩‍👩‍👧 ❤️\n\tمی‌خواهم 你好', respondTo: 'owner-only' }),
    fern.draft({ agentName: 'Agent 1', displayName: 'Agent One' }),
    moss.create('Agent 11'),
  )
  expect(opened.latest.queue.rows.flatMap(({ risks }) => risks)).toEqual([])
})

test('a name that two agents share is never guessed, and the answer names the one that was picked', async () => {
  const { fern, moss, relay, adopt, openWith } = await newWorld()
  adopt(fern, 'Twin')
  adopt(moss, 'twin')
  const draft = fern.draft({ agentName: 'Twin', model: 'large' })
  const opened = await openWith(draft)
  expect(await opened.review(draft)).toMatchObject({ target: null, candidates: [{}, {}] })
  expect((await opened.decide(draft, 'accepted', { confirmed: true })).error).toMatch(/Pick the one/)
  await opened.decide(draft, 'accepted', { target: moss.pubkey, confirmed: true })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  await opened.settles()
  expect(fern.open(relay.answersTo(draft)[0]).agentPubkey).toBe(moss.pubkey)
  const models = await Promise.all(
    [fern, moss].map(async ({ pubkey }) => (await opened.call('agent', { key: pubkey })).settings.model?.value),
  )
  expect(models).toEqual([undefined, 'large'])
})

test('edits travel in applied, with the prefix, within every limit', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.draft({ agentName: 'Fern', model: 'large', systemPrompt: 'Hidden\u202e' })
  const opened = await openWith(draft)
  const errorFor = async (edits, reason) => (await opened.decide(draft, 'accepted', { edits, reason })).error
  const edits = { systemPrompt: 'Plain.' }
  expect(await risksOf(opened, draft, { edits })).toEqual([])
  expect(await errorFor(edits, '🌱'.repeat(480))).toMatch(/480 characters, and the limit is 479/)
  expect(await errorFor({ systemPrompt: 'x'.repeat(20_001) })).toMatch(/20,001 characters/)
  expect(await errorFor({ systemPrompt: '🌱'.repeat(17_000) })).toMatch(/65,408/)
  expect(await errorFor({ ...edits, model: ' ' })).toMatch(/model is blank/)
  expect(await errorFor({ ...edits, respondTo: 'owner-only' })).toMatch(/does not set the access/)
  await opened.decide(draft, 'accepted', { edits, reason: 'Tidied' })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  expect(fern.open(relay.answersTo(draft)[0])).toMatchObject({
    reason: 'Accepted with edits: Tidied',
    applied: { agentName: 'Fern', model: 'large', systemPrompt: 'Plain.' },
  })
})

test('only a revision that was shown is superseded, and one that changes other fields keeps its row', async () => {
  const { fern, relay, openWith } = await newWorld()
  const prompt = (age) => fern.draft({ agentName: 'Fern', systemPrompt: `Try ${age}` }, { at: ago(age) })
  const [shown, newest, unseen] = [prompt(30), prompt(10), prompt(20)]
  const model = fern.draft({ agentName: 'Fern', model: 'large', systemPrompt: 'Both' }, { at: ago(40) })
  const elsewhere = fern.draft({ agentName: 'Fern', systemPrompt: 'There' }, { at: ago(50), channelId: 'another' })
  const opened = await openWith(shown, newest, model, elsewhere)
  expect(opened.latest.queue.rows.map(({ id, older }) => [id, ...older])).toEqual([
    [newest.id, shown.id],
    [model.id],
    [elsewhere.id],
  ])
  expect((await opened.review(shown)).newerId).toBe(newest.id)
  const { basis } = await opened.review(newest)
  relay.deliver(unseen)
  await opened.settles(shown, newest, model, elsewhere, unseen)
  await opened.call('decide', {
    verdict: 'accepted',
    reason: '',
    confirmed: false,
    drafts: [{ id: newest.id, basis, older: [shown.id, model.id] }],
  })
  await opened.settles(model, elsewhere, unseen)
})

test('when the current value moves, during the review or before sending, the owner is asked again', async () => {
  const { fern, relay, adopt, openWith } = await newWorld()
  adopt(fern, 'Fern')
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Mine.' })
  const opened = await openWith(draft)
  const acceptElsewhere = (systemPrompt, age) => {
    const other = fern.draft({ agentName: 'Fern', systemPrompt }, { at: ago(age) })
    relay.deliver(fern.answer(other, 'accepted'), other)
  }
  const { basis } = await opened.review(draft)
  acceptElsewhere('Second.', 50)
  await eventually(async () => (await opened.review(draft)).changes[0].current.value).toBe('Second.')
  const stale = await opened.call('decide', {
    verdict: 'accepted',
    reason: '',
    confirmed: true,
    drafts: [{ id: draft.id, basis, older: [] }],
  })
  expect(stale.error).toMatch(/changed while you were reading/)

  await opened.decide(draft, 'accepted', { confirmed: true })
  acceptElsewhere('Third.', 20)
  await opened.skipAhead()
  expect((await opened.reaches(draft, 'outdated')).detail).toMatch(/current prompt changed/)
  await opened.settles(draft)
  expect(relay.requests('EVENT')).toEqual([])
})

test('a second draft is diffed against an acceptance still in the outbox, and both go out in order', async () => {
  const { fern, adopt, openWith } = await newWorld()
  adopt(fern, 'Fern')
  const [first, second] = ['First.', 'Second.'].map((systemPrompt) =>
    fern.draft({ agentName: 'Fern', systemPrompt }, { channelId: systemPrompt }),
  )
  const opened = await openWith(first, second)
  await opened.decide(first, 'accepted')
  expect((await opened.review(second)).changes[0].current).toMatchObject({
    value: 'First.',
    source: { from: 'outbox' },
  })
  expect(await risksOf(opened, second)).toEqual(['undoes-change'])
  await opened.decide(second, 'accepted', { confirmed: true })
  await opened.skipAhead()
  await opened.reaches(second, 'sent')
  await opened.settles()
  expect((await opened.call('agent', { key: fern.pubkey })).settings.systemPrompt.value).toBe('Second.')
})

test('accepting a create adds the requester to the roster', async () => {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  expect(await opened.call('agents')).toEqual([])
  await opened.decide(draft, 'accepted')
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  await opened.restart()
  await eventually(() => opened.call('agents')).toMatchObject([
    { pubkey: fern.pubkey, name: 'Fern', origin: 'accepted' },
  ])
})
