import fc from 'fast-check'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hashOf } from '../../shared/protocol/settings/fold'
import { eventually } from '../support/engine'
import { ago, newWorld, runsOn } from './world'

const RULES = Array.from({ length: 40 }, (_, i) => `Rule ${i}: check tree number ${i} before noon.`).join('\n')
const kindsOf = async (opened, draft, choice) => (await opened.review(draft, choice)).risks.map(({ kind }) => kind)

async function send(opened, draft, verdict, choice) {
  expect(await opened.decide(draft, verdict, choice)).toMatchObject({ ok: true })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
}

function accepted(agent, request, age) {
  const draft = agent.draft(request, { at: ago(age) })
  return [draft, agent.answer(draft, 'accepted')]
}

test('any draft that reaches the queue can be given each of the three verdicts', async () => {
  const { fern, relay, open } = await newWorld()
  const odd = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('', 'x'.repeat(15_000), '"'.repeat(7000), '\ud800', '\0'),
  )
  const shape = fc.record({
    requestId: odd,
    channelId: odd,
    timestamp: odd,
    model: odd,
    why: odd,
    extra: fc.option(fc.jsonValue()),
  })
  const drafts = fc
    .sample(shape, { seed: 12, numRuns: 45 })
    .map(({ model, extra, requestId, ...rest }, i) =>
      fern.draft(
        { agentName: 'Fern', model: `${i}${model}`, extra },
        { ...rest, requestId: i + requestId, channelId: i + rest.channelId },
      ),
    )
  drafts.push(
    ...[0, 1, 2].map((i) =>
      fern.draft({ agentName: 'Fern', model: 'a' }, { requestId: `${i}`.repeat(65_330), channelId: `c${i}` }),
    ),
  )
  relay.seed(drafts)
  const opened = await open()
  await opened.settles(drafts)
  const verdicts = drafts.map((_, i) => ['accepted', 'declined', 'superseded'][i % 3])
  for (const [i, draft] of drafts.entries())
    expect((await opened.decide(draft, verdicts[i], { confirmed: true })).ok).toBe(true)
  await opened.skipAhead()
  await eventually(() =>
    drafts.map((draft) =>
      relay
        .answersTo(draft)
        .map((answer) => fern.open(answer).status)
        .join(),
    ),
  ).toEqual(verdicts)
})

test('fields that a create cannot set are shown, and are left out of what is signed', async () => {
  const { fern, relay, openWith } = await newWorld()
  const draft = fern.draft({ displayName: 'Fern', systemPrompt: 'Prune.', respondTo: 'anyone' })
  const opened = await openWith(draft)
  expect((await opened.review(draft)).ignored).toEqual([{ name: 'respondTo', value: '"anyone"' }])
  await send(opened, draft, 'accepted', { confirmed: true })
  expect(fern.open(relay.answersTo(draft)[0]).applied).toEqual({ displayName: 'Fern', systemPrompt: 'Prune.' })
})

test('accepting several skips muted senders and unsent work, exactly as its preview says', async () => {
  const { fern, moss, openWith } = await newWorld()
  const [plain, edited] = [{ model: 'large' }, { runtime: 'new' }].map((fields) =>
    fern.draft({ agentName: 'Fern', ...fields }),
  )
  const muted = moss.draft({ agentName: 'Moss', model: 'large' })
  const opened = await openWith(plain, edited, muted)
  await opened.call('mute', { pubkey: moss.pubkey, muted: true })
  await opened.call('saveWork', { key: edited.id, work: 'marmalade' })
  const drafts = opened.latest.queue.rows.map(({ id, basis, older }) => ({ id, basis, older }))
  const request = { verdict: 'accepted', reason: '', confirmed: false, drafts }
  const preview = await opened.call('previewDecision', request)
  expect((await opened.call('decide', request)).value.skipped).toEqual(preview)
  await opened.settles(edited, muted)
})

test('unsent work outlasts a restart and an undo, is encrypted, and goes once the draft is answered', async () => {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.call('saveWork', { key: draft.id, work: 'marmalade' })
  await opened.call('undo', (await opened.decide(draft, 'declined')).value)
  await opened.restart()
  expect(readFileSync(opened.databasePath).includes('marmalade')).toBe(false)
  expect(await opened.call('savedWork', { key: draft.id })).toBe('marmalade')
  await send(opened, draft, 'declined')
  await eventually(() => opened.call('savedWork', { key: draft.id })).toBe(null)
})

test('gutting a prompt is a risk, and leaving the prompt out takes the risk with it', async () => {
  const { fern, relay, openWith } = await newWorld()
  relay.seed(accepted(fern, { displayName: 'Fern', systemPrompt: RULES }, 900))
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'Keep the rest.', model: 'large' })
  const opened = await openWith(draft)
  await eventually(() => kindsOf(opened, draft)).toEqual(['large-deletion'])
  await send(opened, draft, 'accepted', { leftOut: ['systemPrompt'] })
  await runsOn(relay, fern).toEqual({ displayName: 'Fern', systemPrompt: RULES, model: 'large' })
})

test('a stale base is found by its hash, and a merge that keeps the later change is no risk', async () => {
  const { fern, relay, openWith } = await newWorld()
  const [theirs, mine] = [(text) => text.replace('Rule 3:', 'Law 3:'), (text) => text.replace('Rule 30:', 'Law 30:')]
  relay.seed(accepted(fern, { displayName: 'Fern', systemPrompt: RULES }, 900))
  relay.seed(accepted(fern, { agentName: 'Fern', systemPrompt: theirs(RULES) }, 800))
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: mine(RULES) }, { base: { systemPrompt: hashOf(RULES) } })
  const opened = await openWith(draft)
  await opened.restart()
  await eventually(() => opened.review(draft)).toMatchObject({
    changes: [{ changedSinceSent: true, base: RULES }],
    versions: { current: 2, base: 1 },
    risks: [{ kind: 'undoes-change' }],
  })
  await send(opened, draft, 'accepted', { edits: { systemPrompt: mine(theirs(RULES)) } })
  await runsOn(relay, fern).toMatchObject({ systemPrompt: mine(theirs(RULES)) })
})

test('comments reach the agent, and meet its next draft, as does the reason for a draft that it repeats', async () => {
  const { fern, relay, openWith } = await newWorld()
  const propose = (systemPrompt) => fern.draft({ agentName: 'Fern', systemPrompt })
  const first = propose('Skip the tests.')
  const opened = await openWith(first)
  const comments = [
    { setting: 'systemPrompt', side: 'after', line: 1, quote: 'Skip the tests.', text: 'Only slow ones' },
  ]
  await send(opened, first, 'declined', { reason: 'Too broad', comments })
  expect(fern.open(relay.answersTo(first)[0]).comments).toEqual(comments)
  const [revised, repeated] = [propose('Skip the slow tests.'), propose('Skip the tests.')]
  relay.deliver(revised, repeated)
  await opened.settles(revised, repeated)
  expect(opened.latest.queue.rows[0].isAfterComments).toBe(true)
  expect((await opened.review(revised)).declined).toMatchObject({ comments, isRepeat: false })
  expect((await opened.review(repeated)).declined).toMatchObject({ reason: 'Too broad', isRepeat: true })
})

test('an edit to a file stacks only under a newer edit that contains it, and is signed byte for byte', async () => {
  const { fern, relay, openWith } = await newWorld()
  const signed = `\ufeff${RULES.replaceAll('\n', '\r\n')}\r\n`
  relay.seed(accepted(fern, { path: 'AGENTS.md', content: signed }, 900))
  const edit = (content, age) =>
    fern.draft({ path: 'AGENTS.md', content }, { at: ago(age), base: { 'file:AGENTS.md': hashOf(signed) } })
  const apart = edit(signed.replace('Rule 3:', 'Law 3:'), 30)
  const [older, newer] = [edit(`${signed}Water.\r\n`, 20), edit(`${signed.replace('Rule 9:', 'Law 9:')}Water.\r\n`, 10)]
  const opened = await openWith(apart, older, newer)
  await eventually(() => opened.latest.queue.rows.map(({ id, older }) => [id, ...older])).toEqual([
    [newer.id, older.id],
    [apart.id],
  ])
  await send(opened, newer, 'accepted')
  await runsOn(relay, fern).toEqual({ 'file:AGENTS.md': fern.open(newer).request.content })
  expect((await opened.review(apart)).changes).toMatchObject([{ base: signed }])
})

test('a live draft sends the window its own row, and no other', async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const pending = Array.from({ length: 20 }, (_, i) => fern.create(`Fern ${i}`))
  const opened = await openWith(...pending)
  const [before, draft] = [opened.latest.queue.rows, moss.create('Moss')]
  relay.deliver(draft)
  await opened.settles(pending, draft)
  expect(opened.latest.queue.rows.filter((row) => !before.includes(row)).map(({ id }) => id)).toEqual([draft.id])
})
