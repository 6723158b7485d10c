import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { archiveText } from '../../shared/protocol/archive/write'
import { sealNote } from '../../shared/protocol/control/notes'
import { identityOf, signEvent } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { newFolder } from '../cli/command'
import { eventually, openConsole } from '../support/engine'
import { newAgent } from '../support/people'
import { startTestRelay } from '../support/relay'
import { ALL, computerWith, DAY, exchange, people, record, START } from './world'

const { owner, ada, bo } = people()
const created = exchange(ada, 0, { displayName: 'Ada', systemPrompt: 'Guard the ledger.' }, 'accepted')
const declined = exchange(ada, 9, { agentName: 'Ada', model: 'large' }, 'declined', { reason: 'Too broad a remit' })

function exportFolder(app) {
  const folder = join(app.folder, 'exports')
  mkdirSync(folder)
  return folder
}

async function archiveOf(app) {
  const path = join(exportFolder(app), 'archive.jsonl')
  expect(await app.call('writeArchive', { path })).toMatchObject({ ok: true })
  return { path, text: readFileSync(path, 'utf8') }
}

test('an archive brings all history to a computer whose relay has lost it, and holds nothing in the clear', async () => {
  const [withdrawn, pending] = [bo.create('Bo'), ada.draft({ agentName: 'Ada', runtime: 'goose' })]
  const persona = (at, model) =>
    record(owner, 30175, 'vault-keeper', at, { display_name: 'Ada', system_prompt: 'Guard the ledger.', model })
  const instance = record(owner, 30177, ada.pubkey, START + 1, { name: 'Ada', persona_id: 'vault-keeper' })
  const unrelated = signEvent({ kind: 5, tags: [['e', 'f'.repeat(64)]], content: 'a chat message' }, owner)
  const first = await computerWith(
    owner,
    created,
    declined,
    withdrawn,
    pending,
    persona(START + 9000, 'small'),
    instance,
    unrelated,
  )
  await first.relay.publish(bo, bo.withdraw(withdrawn))
  await first.settles(pending)
  const removal = signEvent({ kind: 5, tags: [['a', `30175:${owner.pubkey}:vault-keeper`]] }, owner)
  await first.relay.publish(owner, persona(removal.created_at - 9, 'medium'), removal)
  const versions = (app) => app.call('agentVersions', { agent: ada.pubkey })
  await eventually(() => versions(first)).toHaveLength(5)
  const { path, text } = await archiveOf(first)
  expect(text).not.toMatch(/ledger|broad a remit|vault-keeper|a chat message/)

  writeFileSync(path, `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`)
  const second = await computerWith(owner)
  expect(await second.call('restoreArchive', { path })).toEqual({
    ok: true,
    value: { fileName: 'archive.jsonl', count: 11, added: 11 },
  })
  await second.settles(pending)
  const facts = async (app) => (await app.search()).rows.map((row) => ({ ...row, sender: row.sender.pubkey }))
  expect(await facts(second)).toEqual(await facts(first))
  expect(await versions(second)).toEqual(await versions(first))
  expect((await second.entry(declined[0])).changes[0].before.value).toBe('small')
  expect(await second.call('restoreArchive', { path })).toMatchObject({ value: { added: 0 } })
  expect(await second.relay.query(owner, { kinds: [24399, 30175], authors: [owner.pubkey] })).toEqual([])
})

test('a truncated, altered, foreign or missing archive is refused with the cause, and nothing changes', async () => {
  const { path, text } = await archiveOf(await computerWith(owner, created, declined))
  const other = people()
  const foreign = await archiveOf(await computerWith(other.owner, other.ada.create('Cy')))
  const app = await computerWith(owner)
  const refusal = async (content) => {
    writeFileSync(path, content)
    return (await app.call('restoreArchive', { path })).error
  }
  expect(await refusal(text.split('\n').slice(0, 4).join('\n'))).toMatch(/Line 4: the archive is cut short/)
  expect(await refusal(text.replace(`${declined[0].created_at}`, '7'))).toMatch(/Line 5: the event was altered/)
  const otherSignature = text.replace(declined[0].sig, created[0].sig)
  expect(await refusal(otherSignature)).toMatch(/Line 5: .*signature/)
  expect(await refusal(foreign.text)).toMatch(/belongs to another owner, npub1/)
  expect(await refusal('Agent,Verdict\r\n')).toMatch(/not a Countersign archive/)
  expect((await app.call('restoreArchive', { path: `${path}x` })).error).toMatch(/no such file/)
  expect((await app.search()).all).toBe(0)
  expect(await app.call('rejected')).toEqual([])
})

test('an export that fails or is cancelled leaves no file, and spares the one it would replace', async () => {
  const app = await computerWith(owner, created)
  const folder = exportFolder(app)
  const path = join(folder, 'archive.jsonl')
  writeFileSync(path, 'earlier')
  const exporting = app.call('writeArchive', { path })
  await app.call('cancelTransfer')
  expect(await exporting).toEqual({ ok: true, value: null })
  mkdirSync(join(folder, 'taken'))
  expect((await app.call('writeReport', { path: join(folder, 'taken'), filter: ALL })).error).toMatch(
    /cannot be written/,
  )
  expect((await app.call('writeArchive', { path: join(folder, 'gone', 'a') })).error).toMatch(/no such file or folder/)
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['archive.jsonl', 'taken'], 'earlier'])
  expect(app.latest.historyTransfer).toBeNull()
})

test('the report lists what the search finds, and cells that look like formulas stay text', async () => {
  const request = { agentName: '=HYPERLINK("x")', systemPrompt: ' +1;=2\nb\u202e', model: '@m', provider: '-p' }
  const app = await computerWith(
    owner,
    created,
    declined,
    exchange(bo, 12, request, 'declined', { reason: 'Café, "no"' }),
  )
  const path = join(exportFolder(app), 'report.csv')
  expect(await app.call('writeReport', { path, filter: { ...ALL, outcome: 'declined' } })).toMatchObject({
    value: { count: 2 },
  })
  const [heading, hostile, plain, end] = readFileSync(path, 'utf8').split('\r\n')
  expect(heading).toMatch(/^\ufeff"Agent","Action","Verdict","Reason",/)
  expect(hostile).toMatch(/^"'=HYPERLINK\(""x""\)","update","Declined","Café, ""no""",/)
  for (const cell of [`"' +1;=2\nb[U+202E]"`, `"'@m"`, `"'-p"`]) expect(hostile).toContain(cell)
  expect(plain).toMatch(/^"Ada","update","Declined","Too broad a remit","[\d :-]+","[\d :-]+",3600,/)
  expect(end).toBe('')
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o077).toBe(0)
})

test('an export asked for during the first sync waits for all of it', async () => {
  const relay = await startTestRelay()
  relay.seed(
    Array.from({ length: 40 }, (_, day) => exchange(ada, day, { agentName: 'Ada', model: 'm' }, 'declined')).flat(),
  )
  const app = await openConsole(owner, relay)
  expect(app.latest.sync.phase).not.toBe('up-to-date')
  expect((await archiveOf(app)).text.match(/"kind":4430[01]/g)).toHaveLength(80)
})

test('an archive brings revocations, mutes and added agents to a new computer, without showing whom they name', async () => {
  const [cy, dee] = [newAgent(owner), newAgent(owner)]
  const notes = [
    { fact: 'revoked', agent: dee.pubkey },
    { fact: 'added', agent: dee.pubkey, name: 'Dee' },
    { fact: 'revoked', agent: bo.pubkey },
    { fact: 'muted', agent: ada.pubkey, isMuted: true },
    { fact: 'added', agent: cy.pubkey, name: 'Cy' },
  ].map((note) => sealNote({ ...note, order: 1 }, owner))
  const change = ada.ownChange({ agentName: 'Ada', model: 'mine' })
  const { path, text } = await archiveOf(await computerWith(owner, created, change, notes, bo.create('Bo')))
  expect(text).not.toMatch(new RegExp(`revoked|${cy.pubkey}|${dee.pubkey}`))

  const second = await computerWith(owner)
  expect(await second.call('restoreArchive', { path })).toMatchObject({ ok: true, value: { count: 9, added: 9 } })
  const agent = ({ pubkey }) => second.call('agent', { key: pubkey })
  await eventually(() => agent(ada)).toMatchObject({ muted: true, model: 'mine', version: 2 })
  expect([await agent(cy), await agent(dee)]).toMatchObject([{ name: 'Cy' }, { name: 'Dee', state: 'revoked' }])
  await second.settles()
  expect(second.valuesOf('queue').filter(({ pending }) => pending > 0)).toEqual([])
})

test('an archive that 0.1.0 exported imports whole', async () => {
  const fixture = (extension) => join(import.meta.dirname, `fixtures/archive-0.1.0.${extension}`)
  const facts = JSON.parse(readFileSync(fixture('json'), 'utf8'))
  const identity = identityOf(Buffer.from(facts.ownerSecretKey, 'hex'))
  const app = await computerWith({ ...identity, ...signerOf(identity) })
  expect(await app.call('restoreArchive', { path: fixture('jsonl') })).toMatchObject({
    value: { count: 10, added: 10 },
  })
  const { rows } = await app.search()
  expect(rows.map(({ outcome }) => outcome).sort()).toEqual([
    'accepted',
    'accepted',
    'declined',
    'pending',
    'withdrawn',
  ])
  await eventually(() => app.call('agents')).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ pubkey: facts.ada, name: 'Ada', model: 'medium', version: 2 }),
      expect.objectContaining({ name: 'Desk', origin: 'buzz' }),
    ]),
  )
})

test.each([
  ['checking', 0],
  ['restoring', 300],
])('after a quit while %s an archive, the next launch has %i of its 300 drafts, with no file', async (step, count) => {
  const events = Array.from({ length: 300 }, (_, i) =>
    exchange(ada, i / 10, { agentName: 'Ada', systemPrompt: `${i} ${'word '.repeat(400)}` }, 'declined').reverse(),
  )
  const app = await computerWith(owner)
  const path = join(exportFolder(app), 'archive.jsonl')
  writeFileSync(path, [...archiveText(events.flat(), owner)].join(''))
  const importing = app.call('restoreArchive', { path })
  while (app.latest.historyTransfer?.step !== step) await setImmediate()
  await app.close()
  expect(await importing).toEqual({ ok: true, value: null })
  rmSync(path)

  await app.open()
  await eventually(() => app.latest.historyTransfer).toBeNull()
  expect((await app.search({ outcome: 'declined' })).total).toBe(count)
  expect((await app.search()).all).toBe(count)
})

test('verifying names the owner and the fingerprint of anyone’s archive, or its faults, and imports nothing', async () => {
  const other = people()
  const { path, text } = await archiveOf(await computerWith(other.owner, other.ada.create('Cy')))
  const app = await computerWith(owner)
  const fingerprint = JSON.parse(text.trim().split('\n').at(-1)).id
  expect((await app.call('checkArchive', { path })).value).toMatchObject({
    owner: other.owner.pubkey,
    isOwn: false,
    count: 1,
    fingerprint,
  })
  writeFileSync(path, text.slice(0, -20))
  expect((await app.call('checkArchive', { path })).error).toMatch(/cut short/)
  expect((await app.search()).all).toBe(0)
})

test('a file that is picked by mistake leaves none of its text on disk', async () => {
  const app = await computerWith(owner)
  const path = join(newFolder(), 'notes.txt')
  writeFileSync(path, 'The safe opens with quartz.\n')
  expect((await app.call('restoreArchive', { path })).ok).toBe(false)
  for (const file of readdirSync(app.folder))
    expect(readFileSync(join(app.folder, file), 'latin1')).not.toContain('quartz')
})

test('the report has the owner’s own changes, files, the rationale and comments', async () => {
  const comments = [{ setting: 'file:AGENTS.md', side: 'after', line: 1, quote: 'Push.', text: 'Never push' }]
  const file = ada.draft({ path: 'AGENTS.md', content: 'Push.' }, { at: START + DAY, why: 'To ship sooner' })
  const change = ada.ownChange({ agentName: 'Ada', systemPrompt: 'Guard the vault.' }, { reason: 'It moved' })
  const app = await computerWith(owner, created, file, ada.answer(file, 'declined', { comments }), change)
  const path = join(exportFolder(app), 'report.csv')
  await app.call('writeReport', { path, filter: ALL })
  const [headings, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split('\r\n')
    .map((line) => line.replaceAll('"', '').split(/,(?! )/))
  expect(rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [headings[i], cell])))).toMatchObject([
    {
      'Own change': 'edit',
      Version: '2',
      Reason: 'It moved',
      'Earlier prompt': 'Guard the ledger.',
      'Proposed prompt': 'Guard the vault.',
      'Sender key': '',
    },
    {
      File: 'AGENTS.md',
      'Proposed file': 'Push.',
      Rationale: 'To ship sooner',
      Comments: 'AGENTS.md, line 1: Never push',
    },
    { 'Own change': '', Version: '1', File: '' },
  ])
})
