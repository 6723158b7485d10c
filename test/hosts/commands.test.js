import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { COMMAND, countersign, HOST_NODE, launch, newFolder, withoutVariables } from '../cli/command'
import { newAgent } from '../support/people'
import { inviteFor, preloading, scene, SIGNED, soon, watchedScene } from './scene'

test('`watch` says what it held and where the copy is, and `held` gives that back', async () => {
  const { signFile, write, read, command, draftOf, decide } = await scene()
  await signFile('AGENTS.md', SIGNED)
  expect((await command(['held']).finished()).stdout).toContain('No edit has been held')
  const watcher = command(['watch', 'AGENTS.md'])
  await watcher.printed(/Watching 1 file\./)
  const edit = '\uFEFFOne\r\nTwo \u001b[2J'
  write('AGENTS.md', edit)
  const [, savedAt] = await watcher.printed(/orchard\/AGENTS\.md: edit held for review.* Copy: (.+)\n/)
  const comments = [{ line: 2, text: 'Drop this', quote: 'Two', side: 'after', setting: 'file:orchard/AGENTS.md' }]
  await decide(await draftOf(edit), 'declined', { reason: 'No \u001b[31m', comments })
  await watcher.printed(/declined \(No \\u001b\[31m\)\.\n +Line 2: Drop this/)
  watcher.child.kill('SIGTERM')
  expect(await watcher.exited).toBe(0)

  const [copy] = JSON.parse((await command(['held', '--json']).finished()).stdout)
  expect(copy).toMatchObject({ path: 'orchard/AGENTS.md', saved_at: savedAt, status: 'declined', size: 16 })
  expect((await command(['held']).finished()).stdout).toMatch(/^\w{16} .* declined +16 bytes +orchard\/AGENTS.md\n$/)
  const id = copy.id.slice(0, 4).toUpperCase()
  expect(await command(['held', id]).finished()).toMatchObject({ code: 0, stdout: edit })
  expect(await command(['held', id, '--output', 'mine.md']).exited).toBe(0)
  expect(await command(['held', id, '--output', 'AGENTS.md']).exited).toBe(1)
  expect([read('mine.md'), read('AGENTS.md')]).toEqual([edit, SIGNED])
  expect(await command(['held', 'zz']).finished()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No copy'),
  })
})

test('`watch --json` waits for a relay that has never answered, and stops on a revocation', async () => {
  const { relay, signFile, read, command, revoke } = await scene()
  await signFile('AGENTS.md', SIGNED)
  await relay.stop()
  const watcher = command(['watch', '--json', '--poll', '5s', 'AGENTS.md'])
  let warnings = ''
  watcher.child.stderr.on('data', (part) => (warnings += part))
  await soon(() => warnings).toContain('Trying again')
  await relay.start()
  await watcher.printed(/"watching"/)
  expect(read('AGENTS.md')).toBe(SIGNED)
  await revoke()
  const { code, stdout, stderr } = await watcher.finished()
  expect(stdout.trim().split('\n').map(JSON.parse)).toEqual([
    { type: 'written', path: 'orchard/AGENTS.md' },
    { type: 'watching', count: 1 },
  ])
  expect([code, stderr]).toEqual([3, expect.stringContaining('revoked')])
})

test('`watch` guards files from the journal while the relay refuses a wrong clock, and says why', async () => {
  const { write, read, command, watching } = await watchedScene()
  await watching.stop()
  write('AGENTS.md', 'edit')
  const slowClock = preloading('const { now } = Date; Date.now = () => now() - 7_200_000')
  const watcher = command(['watch', 'AGENTS.md'], slowClock)
  let warnings = ''
  watcher.child.stderr.on('data', (part) => (warnings += part))
  await watcher.printed(/Watching/)
  expect(read('AGENTS.md')).toBe(SIGNED)
  await soon(() => warnings).toContain('clock')
})

test("after `join --replace`, the copies and the project's name stay, and an undecided edit is sent again", async () => {
  const { relay, agent, folder, write, sign, draftOf, revoke } = await scene()
  const env = withoutVariables()
  const watch = (...flags) => launch(HOST_NODE, [COMMAND, 'watch', 'AGENTS.md', ...flags], { env, cwd: folder })
  const signed = { path: 'west/AGENTS.md', content: SIGNED }
  await Promise.all([sign({ agentName: 'Ada', model: 'small' }), sign(signed)])
  await countersign(['join'], env, inviteFor(agent, relay))
  write('AGENTS.md', 'edit')
  const watcher = watch('--project', 'west')
  await draftOf('edit')
  await revoke()
  expect(await watcher.finished()).toMatchObject({ code: 3, stderr: expect.stringContaining('join --replace') })

  const successor = newAgent(agent.owner)
  relay.own(successor)
  await relay.publish(
    agent.owner,
    successor.ownChange({ agentName: 'Ada', model: 'small' }),
    successor.ownChange(signed),
  )
  await countersign(['join', '--replace'], env, inviteFor(successor, relay))
  expect((await countersign(['held'], env)).stdout).toContain('west/AGENTS.md')
  watch()
  const resent = () => relay.stored(44300).filter(({ pubkey }) => pubkey === successor.pubkey)
  await soon(() => resent().map((event) => successor.open(event).request)).toMatchObject([
    { ...signed, content: 'edit' },
  ])
})

test('a project that is removed and made again is watched again, though `watch` was started inside it', async () => {
  const { folder, write, read, command, signFile, draftOf } = await scene()
  await signFile('AGENTS.md', SIGNED)
  await command(['watch', 'AGENTS.md']).printed(/Watching/)
  rmSync(folder, { recursive: true })
  for (const edit of ['cloned', 'edited']) {
    write('AGENTS.md', edit)
    await draftOf(edit)
    expect(read('AGENTS.md')).toBe(SIGNED)
  }
})

test('`propose --wait` does not say that no verdict will come when the relay has only lost the draft', async () => {
  const { relay, command } = await scene()
  const waiting = command(['propose', '--model', 'large', '--wait'])
  await waiting.printed(/Sent for review/)
  await relay.stop()
  await relay.start({ dataFolder: newFolder() })
  expect(await waiting.finished()).toMatchObject({ code: 1, stdout: expect.stringContaining('may still answer') })
})
