import { closeSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test, vi } from 'vitest'
import { Database } from '../../shared/node/sqlite/database'
import { eventually } from '../support/engine'
import { newWorld } from './world'

function withSqlite(path, work) {
  const sqlite = new DatabaseSync(path)
  try {
    return work(sqlite)
  } finally {
    sqlite.close()
  }
}

test('no prompt, reason or key is on disk in the clear, Buzz’s plaintext records included', async () => {
  const { owner, fern, relay, persona, instance, openWith } = await newWorld()
  relay.seed(
    persona('fern', { display_name: 'Fern', system_prompt: 'walnut secret' }),
    instance(fern, { name: 'Fern', persona_id: 'fern' }),
  )
  const draft = fern.draft({ agentName: 'Fern', systemPrompt: 'hazel secret' }, { requestId: 'almond secret' })
  const opened = await openWith(draft)
  await opened.decide(draft, 'accepted', { reason: 'pecan secret', edits: { systemPrompt: 'cashew secret' } })
  await opened.skipAhead()
  await opened.reaches(draft, 'sent')
  await opened.settles()
  const disk = Buffer.concat(readdirSync(opened.folder).map((name) => readFileSync(join(opened.folder, name))))
  const keys = [owner.secretKey, fern.key].flatMap((key) => [Buffer.from(key), Buffer.from(key).toString('hex')])
  expect([' secret', ...keys].filter((secret) => disk.includes(secret))).toEqual([])
  expect(disk.includes(draft.sig)).toBe(true)
})

test('a file that is no database is set aside, rebuilt from the relay, and the owner is told', async () => {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.close()
  writeFileSync(opened.databasePath, 'not a database '.repeat(500))
  expect((await opened.open()).ok).toBe(true)
  await opened.settles(draft)
  const [, aside] = /rebuilt from your relays.*old file is at (.*)\.$/.exec(opened.latest.notice)
  expect(readFileSync(aside, 'utf8')).toMatch(/^not a database/)
})

test.each([
  ['was cut to nothing', (path) => writeFileSync(path, '')],
  ['has vanished', rmSync],
])('when the database %s, the owner is told that a decision may be lost, once', async (_, lose) => {
  const { fern, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const opened = await openWith(draft)
  await opened.decide(draft, 'declined')
  await opened.close()
  lose(opened.databasePath)
  await opened.open()
  await opened.settles(draft)
  await opened.restart()
  expect(opened.valuesOf('notice')).toEqual([expect.stringMatching(/decision.*may be lost/)])
})

test.each(['events', 'sightings', 'resolutions_by_draft'])(
  'damage inside %s is noticed, and unsent decisions are carried over',
  async (name) => {
    const { fern, relay, openWith } = await newWorld()
    const [decided, pending] = [fern.create('Decided'), fern.create('Pending')]
    const opened = await openWith(decided, pending)
    await opened.decide(decided, 'declined')
    await opened.close()
    const { rootpage } = withSqlite(opened.databasePath, (db) =>
      db.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').get(name),
    )
    const pageSize = withSqlite(opened.databasePath, (db) => db.prepare('PRAGMA page_size').get().page_size)
    const file = openSync(opened.databasePath, 'r+')
    writeSync(file, Buffer.alloc(pageSize, 0xee), 0, pageSize, (rootpage - 1) * pageSize)
    closeSync(file)

    await opened.open()
    await eventually(() => opened.latest.notice).toMatch(/Unsent decisions were kept/)
    await opened.skipAhead()
    await opened.reaches(decided, 'sent')
    await opened.settles(pending)
    expect(relay.answersTo(decided)).toHaveLength(1)
  },
)

test('a newer format is refused, and the file is left untouched', async () => {
  const opened = await (await newWorld()).openWith()
  await opened.close()
  withSqlite(opened.databasePath, (db) => db.exec('PRAGMA user_version = 99'))
  const before = readFileSync(opened.databasePath)
  expect((await opened.open()).error).toEqual({ kind: 'newer-format', message: expect.stringMatching(/format 99/) })
  expect(readFileSync(opened.databasePath).equals(before)).toBe(true)
})

const LONGER_THAN_A_PAGE = 'long '.repeat(3900)

test('on a full disk no decision shows as saved, and new drafts wait until there is room', async () => {
  const { fern, relay, openWith } = await newWorld()
  const reads = vi.spyOn(Database.prototype, 'statement')
  const draft = fern.draft({ displayName: 'Fern', systemPrompt: LONGER_THAN_A_PAGE })
  const opened = await openWith(draft)
  const { sqlite } = reads.mock.contexts.at(-1)
  reads.mockRestore()
  // SQLite answers a write past this size exactly as it does a full disk.
  sqlite.exec('PRAGMA max_page_count = 1')

  expect((await opened.decide(draft, 'accepted')).error).toMatch(/not saved: the disk is full/)
  expect([opened.pendingIds(), opened.latest.decisions]).toEqual([[draft.id], []])
  const arrived = fern.draft({ displayName: 'Later', systemPrompt: LONGER_THAN_A_PAGE })
  relay.deliver(arrived)
  await eventually(() => [opened.latest.sync.phase, opened.latest.sync.relays[0].problem?.fault]).toEqual([
    'problem',
    'storage',
  ])
  sqlite.exec('PRAGMA max_page_count = 1000000')
  await opened.settles(draft, arrived)
})
