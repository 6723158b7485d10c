import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { chromium } from 'playwright-core'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { relayCard } from '../../electron/main/built-in-relay/control'
import { wrongFuses } from '../../scripts/package/fuses.js'
import { ROOT } from '../../scripts/project.js'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { appEnvironment, electronProgram, newApp, scratchFolder, until } from '../support/app.js'
import { killNow } from '../support/desktop.js'
import { newAgent, newOwner } from '../support/people.js'

const run = async (command, ...args) => (await promisify(execFile)(command, args, { env: appEnvironment() })).stdout

const out = scratchFolder()
const artifact = (ending) =>
  join(
    out,
    readdirSync(out).find((name) => name.endsWith(ending)),
  )
let program

beforeAll(async () => {
  await run(process.env.COUNTERSIGN_TEST_NODE, join(ROOT, 'scripts/package/index.js'), '--quick', '--out', out)
  const unpacked = scratchFolder()
  await run('tar', '-xzf', artifact('.tar.gz'), '-C', unpacked)
  program = join(unpacked, readdirSync(unpacked)[0], 'countersign-console')
}, 600_000)

/** The fuses keep Playwright's own launcher out, so this attaches to the window alone. Returns how to quit. */
async function launchPackage(app) {
  const args = [`--user-data-dir=${app.folder}`, '--remote-debugging-port=0', '--no-sandbox']
  // With its fuse on, this variable would start plain Node and no window.
  const env = appEnvironment({ ELECTRON_RUN_AS_NODE: '1' })
  const child = spawn(program, args, { env, cwd: app.folder, detached: true, stdio: ['ignore', 'ignore', 'pipe'] })
  onTestFinished(() => killNow(-child.pid))
  let output = ''
  child.stderr.on('data', (text) => (output += text))
  const [, address] = await until('the debugging port', () => output.match(/DevTools listening on (\S+)\n/))
  const [context] = (await chromium.connectOverCDP(address)).contexts()
  app.attach(await until('the window', () => context.pages()[0]))
  return () => Promise.all([once(child, 'exit'), child.kill('SIGTERM')])
}

test('the unpacked tar.gz takes a draft while it is closed, and resolves it with the key from the keychain', async () => {
  const owner = newOwner()
  const agent = newAgent(owner)
  const app = newApp()
  const quit = await launchPackage(app)
  await app.firstRun(owner, '')
  await app.settled(0)
  await quit()

  const url = `ws://127.0.0.1:${relayCard(app.folder).read().value.port}`
  const connection = await RelayConnection.open({ url, signer: agent, authTag: agent.authTag, transport: network })
  onTestFinished(() => connection.close())
  const draft = agent.create('Orchard keeper')
  // Enough to be checked on worker threads, which load from the archive.
  const others = Array.from({ length: 300 }, (_, index) =>
    agent.create(`Picker ${index}`, { at: draft.created_at - 60 }),
  )
  await Promise.all([agent.profile('Orchard'), draft, ...others].map((event) => connection.publish(event)))

  await launchPackage(app)
  await app.settled(301)
  await app.decide('Orchard keeper', 'Decline', 'Not this season')

  const resolution = await until('the resolution', async () => {
    let found
    await connection.query([{ kinds: [44301], '#p': [agent.pubkey] }], (event) => (found = event))
    return found
  })
  expect(resolution.tags).toContainEqual(['e', draft.id])
  expect(agent.open(resolution)).toMatchObject({ status: 'declined', reason: 'Not this season' })
  expect(app.pageErrors).toEqual([])
})

test('the package has its fuses set, where plain Electron does not', async () => {
  expect(await wrongFuses(program)).toEqual([])
  expect(await wrongFuses(electronProgram())).toContain('RunAsNode')
})

test('the .deb installs a launcher, an icon and a working sandbox helper', async () => {
  const listing = await run('dpkg-deb', '--contents', artifact('.deb'))
  expect(listing).toMatch(/^-rwsr-xr-x root\/root .* \.\/opt\/countersign-console\/chrome-sandbox$/m)
  expect(listing).toContain('./usr/bin/countersign-console -> /opt/countersign-console/countersign-console')
  expect(listing).toContain('./usr/share/applications/countersign-console.desktop')
  expect(listing).toContain('./usr/share/icons/hicolor/512x512/apps/countersign-console.png')
})
