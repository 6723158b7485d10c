// The fixtures were written by the SDK of 0.1.0, with keys made for the purpose.
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createAgent } from '../../agent'
import { CommandClaims } from '../../agent/bot/claims'
import { ROOT } from '../../scripts/project.js'
import { HOST_NODE, launch, newFolder, variablesOf } from '../cli/command'
import { startTestRelay } from '../support/relay'
import { ADA, model, scene } from './scene'

const RELEASE = '9891a2c'
const fixture = (name) => join(ROOT, 'test/agent/fixtures', name)
const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0

test('a journal of 0.1.0 gives its settings, verdicts and withdrawals, on a relay that has none of them', async () => {
  const { pubkey, secretKey, authTag, declined, withdrawn } = JSON.parse(readFileSync(fixture('journal-0.1.0.json')))
  const options = { secretKey, authTag, relay: (await startTestRelay()).url, stateDir: newFolder() }
  copyFileSync(fixture('journal-0.1.0.jsonl'), join(options.stateDir, `${pubkey}.v1.jsonl`))
  for (const offline of [true, false, true])
    expect(await createAgent(options).configuration({ offline })).toEqual({ ...ADA, model: 'large' })
  expect((await createAgent(options).status(declined)).resolution.reason).toBe('Too small')
  expect((await createAgent(options).status(withdrawn)).status).toBe('withdrawn')
  expect(await createAgent(options).listDrafts()).toHaveLength(4)
})

test("a bot's record from 0.1.0 keeps a command from running again", () => {
  const folder = newFolder()
  cpSync(fixture('bot-record-0.1.0'), folder, { recursive: true })
  const [time, id] = readdirSync(folder)
    .find((name) => name !== 'state.json')
    .split('-')
  vi.useFakeTimers({ toFake: ['Date'], now: (Number(time) + 60) * 1000 })
  onTestFinished(() => void vi.useRealTimers())
  const claims = new CommandClaims(folder)
  const claim = (messageId) => claims.claim({ id: messageId, created_at: Number(time) })
  expect([claims.isNew, claim(id), claim('0'.repeat(64))]).toEqual([false, false, true])
})

// A shallow clone, or a source archive, lacks the release's commit.
test.runIf(hasRelease)(
  "the SDK of 0.1.0 follows the owner's own change, and shares a journal with this one",
  async () => {
    const cwd = newFolder()
    const source = execFileSync('git', ['archive', RELEASE, 'agent', 'shared'], { cwd: ROOT, maxBuffer: 2 ** 26 })
    execFileSync('tar', ['-x'], { cwd, input: source })
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'))
    const program =
      "import { createAgent } from './agent'; console.log(JSON.stringify(await createAgent().configuration()))"
    const { build } = await import('esbuild')
    const bundling = { bundle: true, platform: 'node', format: 'esm', packages: 'external' }
    await build({ ...bundling, stdin: { contents: program, resolveDir: cwd }, outfile: join(cwd, 'old.mjs') })

    const { sdk, relay, owner, agent, decide, stateDir } = await scene()
    const env = { ...variablesOf(agent, relay.url), COUNTERSIGN_STATE_DIR: stateDir }
    const readByOld = async () => JSON.parse((await launch(HOST_NODE, ['old.mjs'], { cwd, env }).finished()).stdout)
    await decide(await sdk.proposeCreate({ ...ADA, why: 'First day' }), 'accepted', { order: Date.now() })
    const file = { path: 'AGENTS.md', content: 'Be brief.' }
    await decide(await sdk.proposeFile(file), 'accepted', { applied: file })
    await relay.publish(owner, agent.ownChange(model('large'), { order: Date.now() }))
    expect(await readByOld()).toEqual({ ...ADA, model: 'large' })
    expect(await sdk.configuration({ offline: true })).toEqual({ ...ADA, model: 'large' })
  },
)
