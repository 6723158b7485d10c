import { execFile, spawn } from 'node:child_process'
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { variablesOf } from '../cli/command.js'
import { connectMcp } from '../hosts/mcp-client.js'
import { scene, soon } from '../hosts/scene.js'
import { appEnvironment, scratchFolder, until } from '../support/app.js'
import { killNow } from '../support/desktop.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

const NODE = process.env.COUNTERSIGN_TEST_NODE
const cache = scratchFolder()

/** A user's shell: none of `npm test`'s variables, no Electron, and a compiler that always fails. */
function userEnvironment(changes) {
  const fromNpm = Object.keys(process.env).filter((name) => /^npm_(package|lifecycle|config_local_prefix)/.test(name))
  return appEnvironment({
    ...Object.fromEntries(fromNpm.map((name) => [name, undefined])),
    PATH: `${dirname(NODE)}:${process.env.PATH}`,
    ELECTRON_OVERRIDE_DIST_PATH: undefined,
    XDG_CACHE_HOME: cache,
    CC: 'false',
    CXX: 'false',
    ...changes,
  })
}

const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: userEnvironment() })).stdout

async function packedTarball() {
  const folder = scratchFolder()
  const name = await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder)
  return join(folder, name.trim().split('\n').at(-1))
}

/** The working files rather than the last commit, so that the test sees what is being changed. */
async function gitUrl() {
  const folder = scratchFolder()
  const leftOut = ['.git', 'node_modules', 'dist', 'release', 'test-results']
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !leftOut.includes(basename(path)) })
  await run(folder, 'git', 'init', '-q')
  await run(folder, 'git', 'add', '.')
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((one) => [
    '-c',
    one,
  ])
  await run(folder, 'git', ...settings, 'commit', '-qm', 'Everything')
  return `git+file://${folder}`
}

const CONSUMER = `
import { createAgent, runProgram, watchFiles } from 'countersign/agent'
import { parseManifest, type Manifest } from 'countersign/commands'

const parsed = parseManifest('{}')
export const manifest: Manifest | undefined = parsed.ok ? parsed.manifest : undefined
// @ts-expect-error The types are real, and not \`any\`.
parseManifest(1).nothing
// @ts-expect-error The same for the SDK.
createAgent({ relay: 1 })
export const watching = watchFiles(createAgent(), { paths: ['AGENTS.md'], onEvent: ({ type }) => type })
export const exitCode: Promise<number> = runProgram(createAgent(), { command: 'true' })
`

describe.each([
  ['the packed tarball', packedTarball],
  ['a git URL', gitUrl],
])('installed from %s, with no compiler', (_name, source) => {
  const project = scratchFolder()
  const command = join(project, 'node_modules/.bin/countersign')

  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
    await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', await source())
  }, 600_000)

  test('subcommands run, and nothing fetches Electron', async () => {
    expect(await run(project, command, 'keygen')).toContain('npub1')
    writeFileSync(join(project, 'broken.jsonl'), '{}\n')
    await expect(run(project, command, 'verify', 'broken.jsonl')).rejects.toMatchObject({
      stdout: expect.stringContaining('line 1'),
    })
    expect(existsSync(join(project, 'node_modules/electron'))).toBe(false)
    expect(existsSync(join(cache, 'countersign'))).toBe(false)
  })

  test('an edit is held by `watch`, and `mcp` lists its draft', async () => {
    const { env: variables, folder, signFile, write, read, draftOf } = await scene()
    const env = userEnvironment(variables)
    await signFile('AGENTS.md', 'signed')
    write('AGENTS.md', 'edited')
    const watcher = spawn(command, ['watch', '*.md'], { cwd: folder, env, detached: true, stdio: 'ignore' })
    onTestFinished(() => killNow(-watcher.pid))
    const { requestId } = await draftOf('edited')
    await soon(() => read('AGENTS.md')).toBe('signed')

    const { client, call } = await connectMcp({ command, args: ['mcp'], env, cwd: folder })
    onTestFinished(() => client.close())
    expect(await call('list_drafts')).toMatchObject({ drafts: [{ request_id: requestId, status: 'pending' }] })
  })

  test('the command and the SDK reach a relay through a proxy', async () => {
    const agent = newAgent(newOwner())
    const relay = await startTestRelay({ publicUrl: 'ws://relay.test', allowedOwners: [agent.owner.pubkey] })
    const unset = Object.keys(process.env).flatMap((name) => (/_proxy$/i.test(name) ? [[name, undefined]] : []))
    // The relay serves a request for its public address whoever passes it on, so it can stand in for the proxy.
    const proxy = { ...Object.fromEntries(unset), HTTP_PROXY: `http://127.0.0.1:${relay.port}` }
    const options = { cwd: project, env: userEnvironment({ ...variablesOf(agent, 'ws://relay.test'), ...proxy }) }
    const script = "await (await import('countersign/agent')).createAgent().propose({ model: 'small' })"
    await promisify(execFile)(command, ['propose', '--model', 'large'], options)
    await promisify(execFile)(NODE, ['--input-type=module', '-e', script], options)
    expect(relay.stored(44300)).toHaveLength(2)
  })

  test('both libraries load', async () => {
    const script = `
      const [{ createAgent }, { parseManifest }] = await Promise.all([import('countersign/agent'), import('countersign/commands')])
      console.log(typeof createAgent, parseManifest('nonsense').ok)`
    expect(await run(project, NODE, '--input-type=module', '-e', script)).toBe('function false\n')
  })

  test('both libraries have types that need no other package', async () => {
    writeFileSync(join(project, 'consumer.ts'), CONSUMER)
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', 'consumer.ts']
    const checking = run(project, NODE, join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags)
    expect(await checking.catch(({ stdout }) => stdout)).toBe('')
  })

  test.each([
    ['alone', false],
    ['given a profile', true],
  ])('the command opens the console, %s', async (_, isNamed) => {
    const config = scratchFolder()
    const profile = join(config, isNamed ? 'second profile' : 'Countersign')
    const { ELECTRON_OVERRIDE_DIST_PATH } = process.env
    const env = userEnvironment({ XDG_CONFIG_HOME: config, ELECTRON_OVERRIDE_DIST_PATH })
    const child = spawn(command, isNamed ? ['--user-data-dir', profile] : [], {
      cwd: project,
      env,
      detached: true,
      stdio: 'ignore',
    })
    onTestFinished(() => killNow(-child.pid))
    const log = join(profile, 'logs/console.log')
    await until('the console to run', () => existsSync(log) && readFileSync(log, 'utf8').includes('is running'))
    child.kill('SIGTERM')
    await until('the command to end', () => child.exitCode !== null)
    expect(child.exitCode).toBe(0)
    // Only a window that was open leaves its bounds behind.
    expect(readFileSync(join(profile, 'window.json'), 'utf8')).toContain('"width"')
  })
})
