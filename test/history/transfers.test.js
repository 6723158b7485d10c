import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { eventually, openConsole } from '../support/engine'
import { startTestRelay } from '../support/relay'
import { ALL, computerWith, exchange, people, record, START } from './world'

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
