import fc from 'fast-check'
import { encrypt } from 'nostr-tools/nip44'
import { expect, test, vi } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { passedOnId } from '../../shared/protocol/settings/acceptance'
import { Blame } from '../../shared/review/text/blame'
import { eventually } from '../support/engine'
import { computerWith, DAY, exchange, people, START } from './world'

const { owner, ada, bo } = people()
const update = (fields) => ({ agentName: 'Ada', ...fields })
const on = (day) => ({ at: START + day * DAY })
const idOf = (resolution) => resolution.tags.find(([name]) => name === 'e')[1]
const created = exchange(ada, 0, { displayName: 'Ada', systemPrompt: 'Guard the ledger.' }, 'accepted')

const versionsIn = (app) => app.call('agentVersions', { agent: ada.pubkey })
const ask = (app, call, version, key) => app.call(call, { agent: ada.pubkey, version, key })

function file(day, content, path = 'AGENTS.md') {
  return exchange(ada, day, { path, content }, 'accepted', { applied: { path, content } })
}

/** What the target is sent when the owner accepts another agent's draft. */
function passedOn([draft, answer], applied) {
  const origin = { kind: 'request', draftId: draft.id, sender: draft.pubkey }
  const change = ada.ownChange(applied, { at: answer.created_at, origin })
  return signEvent(
    { ...change, tags: change.tags.map((tag) => (tag[0] === 'e' ? ['e', passedOnId(draft.id)] : tag)) },
    owner,
  )
}

function signedAgain(resolution, at, extra) {
  const payload = { ...ada.open(resolution), ...extra, first: { id: resolution.id, at: resolution.created_at } }
  return signEvent({ ...resolution, created_at: at, content: encrypt(JSON.stringify(payload), ada.key) }, owner)
}

test('the owner’s own changes are versions and rows of their own, and a restore names its version', async () => {
  const edit = ada.ownChange(update({ systemPrompt: 'Guard the vault.' }), { ...on(1), reason: 'It moved' })
  const origin = { kind: 'restore', version: created[0].id }
  const restore = ada.ownChange(update({ systemPrompt: 'Guard the ledger.' }), { ...on(2), origin })
  const app = await computerWith(owner, created, edit, restore)
  expect(await versionsIn(app)).toMatchObject([
    { number: 1, source: { kind: 'draft' } },
    { number: 2, source: { kind: 'edit' }, changed: ['systemPrompt'], reason: 'It moved', isEdited: false },
    { number: 3, source: { kind: 'restore', number: 1 } },
  ])
  const page = await app.search({ outcome: 'own-change' })
  expect(page.rows).toMatchObject([{ ownChange: 'restore' }, { ownChange: 'edit', name: 'Ada', sentAt: null }])
  expect(page.weeks).toEqual([])
  expect(await app.entry({ id: idOf(edit) })).toMatchObject({
    version: 2,
    changes: [{ before: { value: 'Guard the ledger.' }, proposed: 'Guard the vault.', edited: null }],
  })
  expect(await ask(app, 'versionWords', idOf(edit))).toEqual({ added: 1, removed: 1 })
  expect((await app.search({ text: 'vault' })).total).toBe(1)
})

test('a request that is passed on to its target is one row and one version, whichever of the two is known', async () => {
  const request = update({ model: 'small' })
  const asked = exchange(bo, 1, request, 'accepted', { agentPubkey: ada.pubkey })
  const copy = passedOn(asked, request)
  for (const events of [[...asked, copy], [copy], [asked[1], copy]]) {
    const app = await computerWith(owner, created, events)
    expect(await versionsIn(app)).toMatchObject([
      { number: 1 },
      { number: 2, id: asked[0].id, changed: ['model'], source: { kind: 'request', sender: { pubkey: bo.pubkey } } },
    ])
    expect(await app.search()).toMatchObject({ all: 2, rows: [{ sender: { pubkey: bo.pubkey }, ownChange: null }, {}] })
  }
})

test('a decision that was signed again is no conflict and no new row, and keeps its first time and place', async () => {
  const [draft, answer] = exchange(ada, 1, update({ model: 'old' }), 'accepted')
  const later = exchange(ada, 2, update({ model: 'new' }), 'accepted')
  const copy = signedAgain(answer, START + 9 * DAY, { applied: update({ model: 'old' }) })
  for (const events of [[draft, answer, copy], [copy]]) {
    const app = await computerWith(owner, created, later, events)
    expect((await app.search()).rows).toMatchObject([
      { id: later[0].id },
      { id: draft.id, keys: ['model'], decidedAt: answer.created_at, hasConflict: false, isEdited: false },
      {},
    ])
    expect((await app.entry(draft)).decisions).toMatchObject([{ id: answer.id }])
    expect(await ask(app, 'agentValues', (await versionsIn(app)).at(-1).id)).toMatchObject({ model: 'new' })
  }
})

test('after an acceptance whose draft is lost, fields are unknown until the draft turns up', async () => {
  const lost = ada.draft(update({ model: 'large' }))
  const answer = ada.answer(lost, 'accepted')
  const app = await computerWith(owner, created, answer)
  expect(await versionsIn(app)).toMatchObject([{ number: 1 }, { number: 2, changed: null }])
  expect(await ask(app, 'agentValues', lost.id)).toEqual({})
  expect(await ask(app, 'agentBlame', lost.id, 'systemPrompt')).toEqual([])
  await app.relay.publish(ada, lost)
  await eventually(() => ask(app, 'agentValues', lost.id)).toMatchObject({ model: 'large', displayName: 'Ada' })
  expect(await ask(app, 'agentBlame', lost.id, 'systemPrompt')).toMatchObject([{ version: created[0].id }])
})

test('each file has its own values, word counts and blame, and is found by path, text, rationale and comment', async () => {
  const [first, second, other, deleted] = [
    file(1, 'Test first.\n'),
    file(2, 'Test first.\nNever push.\n'),
    file(3, 'Be kind.', 'SOUL.md'),
    file(4, null),
  ]
  const draft = ada.draft({ path: 'AGENTS.md', content: 'Push.' }, { ...on(5), why: 'To ship sooner' })
  const comments = [{ setting: 'file:AGENTS.md', side: 'after', line: 1, quote: 'Push.', text: 'Too reckless' }]
  const app = await computerWith(
    owner,
    created,
    first,
    second,
    other,
    deleted,
    draft,
    ada.answer(draft, 'declined', { comments }),
  )
  const key = 'file:AGENTS.md'
  expect((await versionsIn(app)).slice(1).map(({ changed }) => changed)).toEqual([
    [key],
    [key],
    ['file:SOUL.md'],
    [key],
  ])
  expect(await ask(app, 'agentValues', other[0].id, key)).toEqual({ [key]: 'Test first.\nNever push.\n' })
  expect(await ask(app, 'agentValues', deleted[0].id)).toMatchObject({ [key]: null, 'file:SOUL.md': 'Be kind.' })
  expect(await ask(app, 'versionWords', deleted[0].id, key)).toEqual({ added: 0, removed: 4 })
  expect((await ask(app, 'agentBlame', other[0].id, key)).map(({ version }) => version)).toEqual([
    first[0].id,
    second[0].id,
  ])
  expect(await app.entry(draft)).toMatchObject({ name: 'Ada', action: 'file', why: 'To ship sooner', comments })
  expect((await app.entry(second[0])).isEdited).toBe(false)
  for (const text of ['soul.md', 'kind', 'sooner', 'reckless'])
    expect([text, (await app.search({ text })).total]).toEqual([text, 1])
})

test('a setting that the owner left out of an acceptance is marked so', async () => {
  const partly = exchange(ada, 1, update({ model: 'large', runtime: 'goose' }), 'accepted', {
    applied: update({ model: 'large' }),
  })
  const app = await computerWith(owner, created, partly)
  expect((await app.entry(partly[0])).changes).toMatchObject([
    { key: 'runtime', edited: 'left-out' },
    { key: 'model', edited: null },
  ])
})

test('blame reads only the versions that are new since it was last asked', async () => {
  const prompts = Array.from({ length: 30 }, (_, i) =>
    ada.ownChange(update({ systemPrompt: `Guard the ledger.\nRule ${i}.` }), on(i + 1)),
  )
  const app = await computerWith(owner, created, prompts)
  await ask(app, 'agentBlame', idOf(prompts.at(-1)), 'systemPrompt')
  const next = ada.ownChange(update({ systemPrompt: 'Guard the ledger.\nRule 29.\nAsk first.' }))
  await app.relay.publish(owner, next)
  await eventually(() => versionsIn(app)).toHaveLength(32)
  const add = vi.spyOn(Blame.prototype, 'add')
  const blocks = await ask(app, 'agentBlame', idOf(next), 'systemPrompt')
  expect(add).toHaveBeenCalledTimes(1)
  add.mockRestore()
  expect(blocks.map(({ version }) => version)).toEqual([created[0].id, idOf(prompts.at(-1)), idOf(next)])
})

test('History’s last version is what the agent’s page shows, whatever the clocks and orders', async () => {
  const step = fc.record({
    kind: fc.constantFrom('draft', 'lost', 'own', 'file', 'declined'),
    field: fc.constantFrom('model', 'runtime', 'systemPrompt'),
    day: fc.integer({ min: 1, max: 3 }),
    order: fc.option(fc.integer({ min: 0, max: 4 }), { nil: undefined }),
  })
  function eventsOf({ kind, field, day, order }, i) {
    const ranked = { order: order === undefined ? undefined : (START + order * DAY) * 1000 }
    const request = kind === 'file' ? { path: field, content: `v${i}` } : update({ [field]: `v${i}` })
    if (kind === 'own' || kind === 'file') return [ada.ownChange(request, { ...on(day), ...ranked })]
    return exchange(ada, day, request, kind === 'declined' ? 'declined' : 'accepted', ranked).slice(
      kind === 'lost' ? 1 : 0,
    )
  }
  const agrees = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
    const app = await computerWith(owner, created, steps.flatMap(eventsOf))
    const last = (await versionsIn(app)).at(-1)
    async function page() {
      const { version, settings } = await app.call('agent', { key: ada.pubkey })
      return [version, Object.fromEntries(Object.entries(settings).map(([key, { value }]) => [key, value]))]
    }
    await eventually(page).toEqual([last.number, await ask(app, 'agentValues', last.id)])
  })
  await fc.assert(agrees, { seed: 17, numRuns: 12, endOnFailure: true })
})
