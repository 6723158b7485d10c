import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { archiveText } from '../../shared/protocol/archive/write'
import { npubOf } from '../../shared/protocol/events/keys'
import { signEvent } from '../../shared/protocol/events/signatures'
import { eventually } from '../support/engine'
import { computerWith, DAY, exchange, people, record, START } from './world'

const { owner, ada, bo } = people()
const update = (fields) => ({ agentName: 'Ada', ...fields })
const created = exchange(ada, 0, { displayName: 'Ada', systemPrompt: 'Guard the ledger.\nBe brief.' }, 'accepted')
const PROMPT = { key: 'systemPrompt' }
const befores = ({ changes }) => changes.map(({ before }) => before?.value)

test('a second computer shows every draft with its outcome, newest first', async () => {
  const declined = exchange(ada, 1, update({ model: 'large' }), 'declined', { reason: 'Too costly' })
  const edited = exchange(ada, 2, update({ model: 'huge' }), 'accepted', { applied: update({ model: 'medium' }) })
  const contested = exchange(ada, 3, update({ runtime: 'goose' }), 'declined')
  const contradiction = ada.answer(contested[0], 'accepted', { at: START + 4 * DAY })
  const repeated = exchange(ada, 4, update({ runtime: 'codex' }), 'superseded')
  const repetition = ada.answer(repeated[0], 'superseded', { at: START + 5 * DAY })
  const reused = ada.draft(update({ model: 'other' }), {
    at: START + 5 * DAY,
    requestId: ada.open(created[0]).requestId,
  })
  const withdrawn = ada.draft(update({ provider: 'a' }), { at: START + 6 * DAY })
  const expired = ada.draft(update({ provider: 'b' }), {
    at: START + 7 * DAY,
    extraTags: [['expiration', `${START + 8 * DAY}`]],
  })
  const [, orphan] = exchange(ada, 8, update({ provider: 'c' }), 'declined', { reason: 'Its draft is gone' })
  const pending = bo.create('Bo')
  const app = await computerWith(
    owner,
    created,
    declined,
    edited,
    contested,
    contradiction,
    repeated,
    repetition,
    reused,
    orphan,
    pending,
  )
  // A relay no longer serves these two, so they come as they would to a new computer.
  const path = join(app.folder, 'archive.jsonl')
  writeFileSync(path, [...archiveText([withdrawn, expired, ada.withdraw(withdrawn)], owner)].join(''))
  await app.call('restoreArchive', { path })

  expect((await app.search()).rows).toMatchObject([
    { name: 'Bo', outcome: 'pending', decidedAt: null },
    { action: null, outcome: 'declined', reason: 'Its draft is gone' },
    { outcome: 'expired' },
    { outcome: 'withdrawn' },
    { outcome: 'reused-id', reason: '' },
    { outcome: 'superseded', hasConflict: false },
    { outcome: 'declined', hasConflict: true },
    { outcome: 'accepted', isEdited: true },
    { outcome: 'declined', reason: 'Too costly', sentAt: START + DAY, decidedAt: START + DAY + 3600 },
    { outcome: 'accepted', action: 'create', keys: ['displayName', 'systemPrompt'] },
  ])
  expect((await app.entry(reused)).reusedFrom).toBe(created[0].id)
  expect((await app.entry(contested[0])).decisions.map(({ verdict }) => verdict)).toEqual(['declined', 'accepted'])
  expect((await app.entry(edited[0])).changes).toEqual([
    { key: 'model', proposed: 'huge', edited: { value: 'medium' }, before: null },
  ])
  expect(await app.entry({ id: orphan.tags.at(-1)[1] })).toMatchObject({ changes: [], channel: null })
  expect((await app.search({ outcome: 'conflict' })).total).toBe(1)
  expect(await app.call('agentVersions', { agent: ada.pubkey })).toMatchObject([
    { id: created[0].id },
    { isEdited: true },
  ])
})

test('a draft is shown against the value that stood when it was decided, whoever sent it', async () => {
  const first = exchange(ada, 1, update({ model: 'one' }), 'accepted')
  const slow = exchange(ada, 2, update({ model: 'slow' }), 'declined', { at: START + 4 * DAY })
  const second = exchange(bo, 3, update({ model: 'two' }), 'accepted', { agentPubkey: ada.pubkey })
  const third = exchange(ada, 5, update({ model: 'three' }), 'accepted')
  const app = await computerWith(owner, created, first, slow, second, third)
  const entries = await Promise.all([first, slow, second, third].map(([draft]) => app.entry(draft)))
  expect(entries.flatMap(befores)).toEqual([undefined, 'two', 'one', 'two'])
  expect(entries[2]).toMatchObject({ sender: { pubkey: bo.pubkey }, target: { pubkey: ada.pubkey, name: 'Ada' } })
  expect((await app.search({ agent: ada.pubkey })).total).toBe(5)
  expect(await app.call('agentVersions', { agent: bo.pubkey })).toEqual([])
})

test('a name that has since passed to another agent does not change an old diff', async () => {
  const declined = exchange(ada, 1, update({ systemPrompt: 'Spend freely.' }), 'declined')
  const renamed = exchange(ada, 2, update({ displayName: 'Cleo' }), 'accepted')
  const namesake = exchange(bo, 3, { displayName: 'Ada', systemPrompt: 'Sweep.' }, 'accepted')
  const app = await computerWith(owner, created, declined, renamed, namesake)
  expect(befores(await app.entry(declined[0]))).toEqual(['Guard the ledger.\nBe brief.'])
})

test('search covers names, reasons, prompts and keys, and leaves no plaintext on disk', async () => {
  const prompt = `${'Tend the vines. '.repeat(9)}Visit the Café at (noon). 请审查代码 pass\u200bword`
  const declined = exchange(bo, 9, { displayName: 'Bo', systemPrompt: prompt }, 'declined', {
    reason: 'Too broad a remit',
  })
  const app = await computerWith(owner, created, declined)
  const names = async (filter) => (await app.search(filter)).rows.map(({ name }) => name).join()
  const typed = {
    ' REMIT ': 'Bo',
    the: 'Bo,Ada',
    'the l': 'Ada',
    'the le': 'Ada',
    th: 'Bo,Ada',
    'ledger remit': '',
    cafe: 'Bo',
    '(noon).': 'Bo',
    '.*': '',
    审查: 'Bo',
    password: 'Bo',
    'U+200B': 'Bo',
    '"ledger. be': 'Ada',
    '"brief be"': '',
    [npubOf(ada.pubkey)]: 'Ada',
    [declined[0].id]: 'Bo',
  }
  for (const [text, expected] of Object.entries(typed)) expect([text, await names({ text })]).toEqual([text, expected])
  expect((await app.search({ text: 'cafe' })).rows[0].excerpt).toMatch(/^….*Visit the Caf/)
  expect(await names({ outcome: 'accepted' })).toBe('Ada')
  expect(await names({ agent: bo.pubkey })).toBe('Bo')
  expect(await names({ from: START + DAY })).toBe('Bo')
  expect(await names({ until: START + DAY })).toBe('Ada')
  expect(await app.call('historyAgents')).toEqual([
    { pubkey: ada.pubkey, name: 'Ada' },
    { pubkey: bo.pubkey, name: 'Bo' },
  ])
  for (const file of readdirSync(app.folder))
    expect(readFileSync(join(app.folder, file), 'latin1')).not.toMatch(/ledger|broad a remit/)
})

test('an open History follows new drafts, decisions and withdrawals', async () => {
  const app = await computerWith(owner, created)
  const outcomes = async () => (await app.search({ text: 'fresh' })).rows.map(({ outcome }) => outcome).sort()
  expect(await outcomes()).toEqual([])
  const [one, two] = [ada.draft(update({ model: 'fresh' })), ada.draft(update({ runtime: 'fresh' }))]
  await app.relay.publish(ada, one, two)
  await eventually(outcomes).toEqual(['pending', 'pending'])
  await app.relay.publish(owner, ada.answer(one, 'accepted'))
  await app.relay.publish(ada, ada.withdraw(two))
  await eventually(outcomes).toEqual(['accepted', 'withdrawn'])
  expect(await app.call('agentVersions', { agent: ada.pubkey })).toHaveLength(2)
})

test('the chart counts decisions by week, and the waits cover the drafts that match', async () => {
  const waited = (day, hours, status) =>
    exchange(ada, day, update({ model: `m${day}` }), status, { at: START + day * DAY + hours * 3600 })
  const app = await computerWith(
    owner,
    created,
    waited(14, 1, 'declined'),
    waited(21, 1, 'superseded'),
    waited(30, 48, 'accepted'),
  )
  const { weeks, waits, rows, total } = await app.search({}, 1, 2)
  expect([total, rows.map(({ outcome }) => outcome)]).toEqual([4, ['superseded', 'declined']])
  expect(weeks.map(({ start }) => new Date(start * 1000).getDay())).toEqual(Array(12).fill(1))
  expect(weeks.filter((week) => week.accepted + week.declined + week.superseded > 0)).toMatchObject([
    { accepted: 1 },
    { declined: 1 },
    { superseded: 1 },
    { accepted: 1 },
  ])
  expect(waits).toEqual({ median: 3600, ninetieth: 48 * 3600, longest: 48 * 3600 })
  expect((await app.search({ outcome: 'declined' })).waits.longest).toBe(3600)
})

test('blame names the accepted draft that brought each line, as of any version', async () => {
  const longer = exchange(ada, 1, update({ systemPrompt: 'Guard the ledger.\nAsk first.\nBe brief.' }), 'accepted')
  const refused = exchange(ada, 2, update({ systemPrompt: 'Spend.' }), 'declined')
  const model = exchange(ada, 3, update({ model: 'large' }), 'accepted')
  const app = await computerWith(owner, created, longer, refused, model)
  const at = (name, [draft]) =>
    app.call(name, { agent: ada.pubkey, version: draft.id, ...(name === 'agentBlame' && PROMPT) })
  expect(await at('agentBlame', model)).toEqual([
    { version: created[0].id, line: 1, lines: ['Guard the ledger.'] },
    { version: longer[0].id, line: 2, lines: ['Ask first.'] },
    { version: created[0].id, line: 3, lines: ['Be brief.'] },
  ])
  expect(await at('agentBlame', created)).toHaveLength(1)
  expect(await at('agentValues', created)).toEqual({ displayName: 'Ada', systemPrompt: 'Guard the ledger.\nBe brief.' })
  expect(await at('agentValues', model)).toMatchObject({
    model: 'large',
    systemPrompt: expect.stringContaining('Ask first'),
  })
})

const persona = (at, content) => record(owner, 30175, 'ada', at, { display_name: 'Ada', ...content })
const instance = record(owner, 30177, ada.pubkey, START, { name: 'Ada', persona_id: 'ada' })

test('a Buzz record written for an acceptance is put down to that draft, and an edit in Buzz Desktop is not', async () => {
  const draft = ada.draft(update({ systemPrompt: 'Old.\nNew.' }))
  const now = draft.created_at
  const app = await computerWith(owner, persona(START, { system_prompt: 'Old.' }), instance, draft)
  const byHand = persona(now + 20, { system_prompt: 'Old.\nNew.\nBy hand.' })
  await app.relay.publish(
    owner,
    persona(now + 4, { system_prompt: 'Old.\nNew.' }),
    ada.answer(draft, 'accepted', { at: now + 5 }),
    byHand,
  )
  const versions = () => app.call('agentVersions', { agent: ada.pubkey })
  await eventually(versions).toMatchObject([
    { source: { kind: 'buzz' }, number: null },
    { id: draft.id, changed: ['systemPrompt'], number: 1 },
    { id: byHand.id, number: null },
  ])
  expect(befores(await app.entry(draft))).toEqual(['Old.'])
  const blame = await app.call('agentBlame', { agent: ada.pubkey, version: byHand.id, ...PROMPT })
  expect(blame.map(({ version }) => version)).toEqual((await versions()).map(({ id }) => id))
})

test('where the replaced Buzz record is lost, the old value is unknown and not the new one', async () => {
  const accepted = exchange(ada, 1, update({ model: 'large' }), 'accepted')
  const app = await computerWith(owner, persona(accepted[1].created_at - 1, { model: 'large' }), instance, accepted)
  expect(befores(await app.entry(accepted[0]))).toEqual([undefined])
})

test('deleting a Buzz record erases none of its history', async () => {
  const app = await computerWith(owner, persona(START, { model: 'small' }), instance)
  await app.relay.publish(owner, signEvent({ kind: 5, tags: [['a', `30175:${owner.pubkey}:ada`]] }, owner))
  const versions = () => app.call('agentVersions', { agent: ada.pubkey })
  await eventually(versions).toMatchObject([{ at: START }, { changed: ['model'] }])
})
