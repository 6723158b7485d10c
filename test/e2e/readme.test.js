// Follows the README in a copy of the project, running each of its commands as it is written there.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { App, appEnvironment, scratchFolder, until } from '../support/app.js'
import { endProcessesUsing, killNow } from '../support/desktop.js'

const blocks = [...readFileSync(join(ROOT, 'README.md'), 'utf8').matchAll(/```sh\n(.*?)```/gs)]
const commands = blocks.flatMap(([, block]) => block.trim().split('\n')).map((line) => line.replace(/#.*/, '').trim())

function copyOfTheProject() {
  const folder = scratchFolder()
  const files = execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' }).split('\0')
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file))
  return folder
}

/** A new user's terminal, with a home for settings and global packages that lasts as long as the test. */
function newTerminal() {
  const home = scratchFolder()
  const ofThisProject = Object.keys(process.env).filter((name) =>
    /^npm_(package|lifecycle|config_local_prefix)/.test(name),
  )
  const env = appEnvironment({
    ...Object.fromEntries(ofThisProject.map((name) => [name, undefined])),
    npm_config_prefix: home,
    PATH: join(home, 'bin') + delimiter + process.env.PATH,
    XDG_CONFIG_HOME: join(home, 'config'),
    COUNTERSIGN_STATE_DIR: join(home, 'state'),
  })
  const unused = new Set(commands)
  onTestFinished(() => endProcessesUsing(home))

  function start(command, cwd, more = '') {
    expect(unused.delete(command), `the README has "${command}"`).toBe(true)
    const child = spawn(command + more, { cwd, env, shell: true, detached: true })
    onTestFinished(() => killNow(-child.pid))
    child.printed = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (child.printed += text))
    return child
  }

  async function run(command, cwd, input = '') {
    const child = start(command, cwd)
    child.stdin.end(input)
    expect((await once(child, 'close'))[0], child.printed).toBe(0)
  }

  /** The one addition to what the README says lets the test reach the window. */
  async function openWindow(command, cwd) {
    const child = start(command, cwd, ' -- --remote-debugging-port=0')
    const address = () => {
      if (child.exitCode !== null) throw new Error(child.printed)
      return child.printed.match(/DevTools listening on (\S+)\s/)?.[1]
    }
    const browser = await chromium.connectOverCDP(await until(command, address, 300))
    const app = new App()
    app.attach(await until('its window', () => browser.contexts()[0].pages()[0]))
    return app
  }

  return { start, run, openWindow, unused }
}

test('the README takes a new user from a clone to a held edit, with one paste', { timeout: 600_000 }, async () => {
  const [clone, project] = [copyOfTheProject(), scratchFolder()]
  const { start, run, openWindow, unused } = newTerminal()
  await run('npm install', clone)
  await run('npm link', clone)
  const app = await openWindow('npm start', clone)
  await app.button('Create a new key').click()

  await app.button('Add agent').first().click()
  await app.page.getByRole('textbox', { name: 'Name', exact: true }).fill('Coder')
  await app.button('Create invite').click()
  const invite = await app.page.getByRole('textbox', { name: 'Invite', exact: true }).inputValue()
  const file = join(project, 'AGENTS.md')
  writeFileSync(file, 'Be brief.\n')
  await run('countersign join', project, invite)
  start('countersign watch AGENTS.md', project)
  await app.page.keyboard.press('Escape')
  await app.link('Inbox').click()
  await app.decide('AGENTS.md', 'Accept')
  await app.page.getByText('Read by the agent').first().waitFor()

  writeFileSync(file, 'Be brief.\nCite sources.\n')
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('Be brief.\n')
  await app.decide('AGENTS.md', 'Accept')
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('Be brief.\nCite sources.\n')

  const demo = await openWindow('npm run demo', clone)
  await demo.rows().first().waitFor()
  // That one is what runs this test.
  expect([...unused]).toEqual(['npm test'])
})
