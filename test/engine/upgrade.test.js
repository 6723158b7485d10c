import { readFileSync, writeFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { gunzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { identityOf } from '../../shared/protocol/events/signatures'
import { eventually, TestConsole } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { newAgent } from '../support/people'
import { runsOn } from './world'

// Release 0.1.0 made this profile while its relay was down. It holds an accepted agent, a pending draft, an unsent
// edited acceptance with its older revision, a muted sender, an added agent, and an unsent decline above a draft
// whose requestId is too long to answer, which stopped that release at every launch.
const PROFILE = new URL('fixtures/console-0.1.0.sqlite.gz', import.meta.url)
const keyOf = (byte) => identityOf(new Uint8Array(32).fill(byte))

test('a profile from 0.1.0 opens whole, and its unsent decisions go out', async () => {
  const owner = keyOf(1)
  const [fern, moss, ivy] = [2, 3, 4].map((byte) => newAgent(owner, { identity: keyOf(byte) }))
  const relay = await startFaultyRelay()
  const opened = new TestConsole(owner, [relay.url])
  onTestFinished(() => opened.dispose())
  writeFileSync(opened.databasePath, gunzipSync(readFileSync(PROFILE)))
  expect((await opened.open()).ok).toBe(true)
  expect(opened.latest.queue.rows).toMatchObject([{ name: 'Fern', changes: [{ key: 'model', value: 'large' }] }])

  await opened.skipAhead()
  await eventually(() => opened.latest.decisions.map(({ verdict, state }) => `${verdict} ${state}`).sort()).toEqual([
    'accepted sent',
    'declined sent',
    'superseded sent',
    'superseded sent',
  ])
  await runsOn(relay, fern).toEqual({ displayName: 'Fern', systemPrompt: 'Edited.' })
  expect(await opened.call('agents')).toMatchObject([
    { name: 'Fern', version: 2 },
    { name: 'Ivy', pubkey: ivy.pubkey },
  ])
  expect((await opened.call('agent', { key: moss.pubkey })).muted).toBe(true)
  await eventually(() => relay.events.filter(({ kind }) => kind === 30078).length).toBe(2)
  expect(opened.latest.notice).toBeUndefined()
})

test('the names that 0.1.0 kept, of senders and of bots, are there with no relay', async () => {
  const owner = keyOf(1)
  const [moss, bot] = [3, 5].map((byte) => newAgent(owner, { identity: keyOf(byte) }))
  const opened = new TestConsole(owner, [])
  onTestFinished(() => opened.dispose())
  writeFileSync(opened.databasePath, gunzipSync(readFileSync(PROFILE)))
  const sqlite = new DatabaseSync(opened.databasePath)
  sqlite
    .prepare('INSERT INTO chat_directory VALUES (?, 0, ?, 0, NULL)')
    .run(bot.pubkey, JSON.stringify(bot.profile('Abacus')))
  sqlite.close()

  await opened.open()
  await opened.restart()
  for (const { pubkey } of [moss, bot]) await opened.call('addBot', { publicKey: pubkey, relay: '' })
  await opened.call('showConversation', { id: null, limit: 1 })
  await eventually(() => opened.latest.chat.rows.map(({ name }) => name)).toEqual(['Abacus', 'Fern', 'Ivy', 'm'])
})
