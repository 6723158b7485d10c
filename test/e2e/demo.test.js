import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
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
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  onTestFinished(() => killNow(-demo.pid))
  const exited = once(demo, 'exit')
  let printed = ''
  demo.stderr.on('data', (text) => (printed += text))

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
  await app.settled(13)
  const leftovers = () => [...readdirSync(temporary), ...processesUsing(temporary)]
  return { app, demo, exited, leftovers }
}

test('the demo shows each kind of review, and Ctrl-C leaves nothing behind', async () => {
  const keychainBefore = keychain()
  const { app, demo, exited, leftovers } = await startDemo()
  const listed = (await app.rows().allInnerTexts()).join('\n')
  for (const label of [
    'Hidden text',
    'New agent',
    '3 revisions',
    'Wider access',
    'Another agent',
    'Others can read',
    'Lookalike name',
    'Replaces an agent',
    'Not attested',
  ])
    expect(listed).toContain(label)
  await app.review().getByText('U+202E').waitFor()
  expect(await app.accessibilityProblems()).toEqual([])
  await app.page.screenshot({ path: 'test-results/screenshots/demo.png' })

  await app.openDraft('Reviewer')
  await app.review().getByText('Which agent does this draft mean?').waitFor()
  await app.link('Agents').click()
  await app.page.getByRole('option', { name: 'Release helper' }).click()
  await app.page.getByRole('region', { name: 'Agent' }).getByText('Stopping on a failure is right.').waitFor()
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
