import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { App, appEnvironment, scratchFolder, until } from '../support/app.js'
import { killNow, processesUsing } from '../support/desktop.js'

const keychain = () =>
  execFileSync('secret-tool', ['search', '--all', 'service', 'Countersign'], { stdio: 'pipe' }).toString()

/** Starts the demo as `npm run demo` does, in a process group of its own and with a temporary folder of its own. */
async function startDemo() {
  const temporary = scratchFolder()
  const command = ['scripts/run-typescript.js', 'scripts/demo/main.ts', '--remote-debugging-port=0']
  const env = appEnvironment({ TMPDIR: temporary })
  const demo = spawn(process.env.COUNTERSIGN_TEST_NODE, command, {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  onTestFinished(() => killNow(-demo.pid))
  const exited = once(demo, 'exit')
  let printed = ''
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (printed += text))

  const address = await until(
    'the demo to open',
    () => {
      if (demo.exitCode !== null) throw new Error(printed)
      return printed.match(/DevTools listening on (\S+)\s/)?.[1]
    },
    120,
  )
  const browser = await chromium.connectOverCDP(address)
  const app = new App()
  app.attach(await until('its window', () => browser.contexts()[0].pages()[0]))
  await app.settled(6)
  const leftovers = () => [...readdirSync(temporary), ...processesUsing(temporary)]
  const watchedText = () => readFileSync(printed.match(/watched file yourself: (.+)/)[1], 'utf8')
  return { app, demo, exited, leftovers, watchedText }
}

test('the demo tells its story, and Ctrl-C leaves nothing behind', async () => {
  const keychainBefore = keychain()
  const { app, demo, exited, leftovers, watchedText } = await startDemo()
  const rows = [
    /Release helper/,
    /Coder.*Held.*AGENTS\.md/s,
    /Triage.*New agent/s,
    /Docs writer.*Large deletion/s,
    /Support desk.*Wider access/s,
    /Lead.*Revised/s,
  ]
  expect(await app.rows().allInnerTexts()).toEqual(rows.map((row) => expect.stringMatching(row)))
  await app.openDraft('Release helper')
  await app.review().getByText('Two releases failed').waitFor()
  await app.page.getByRole('region', { name: 'Removed text' }).getByText('Never send customer data').waitFor()
  await app.review().getByText('1 section moved').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.page.setViewportSize({ width: 1360, height: 820 })
  // docs/screenshot.png is a copy of this picture.
  await app.page.screenshot({ path: 'test-results/screenshots/demo.png' })

  expect(watchedText()).not.toContain('refund tests')
  await app.decide('Coder', 'Accept')
  await expect.poll(watchedText).toContain('refund tests')

  await app.link('Agents').click()
  const agent = (name) => app.page.getByRole('listbox', { name: 'Agents' }).getByRole('option', { name })
  const states = { Coder: 'In sync', 'Release helper': 'In sync', Scheduler: 'Revoked', 'Docs writer': 'Behind' }
  for (const [name, state] of Object.entries(states)) {
    await agent(name).click()
    await app.page.getByRole('region', { name: 'Agent' }).getByRole('heading', { name }).waitFor()
    await app.page.getByRole('status', { name: 'Agent state' }).getByText(state).waitFor()
  }
  await app.page.getByRole('tab', { name: 'Versions' }).click()
  await app.page.getByRole('option', { name: /^3.*restore/is }).waitFor()
  await app.page.screenshot({ path: 'test-results/screenshots/demo-agents.png' })
  expect(leftovers()).not.toEqual([])

  process.kill(-demo.pid, 'SIGINT')
  await exited
  await expect.poll(leftovers).toEqual([])
  expect(keychain()).toBe(keychainBefore)
})

test("closing the demo's window ends it, and leaves nothing behind", async () => {
  const { app, exited, leftovers } = await startDemo()
  await app.page.close()
  expect(await exited).toEqual([0, null])
  await expect.poll(leftovers).toEqual([])
})
