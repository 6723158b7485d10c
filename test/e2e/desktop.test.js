import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { findRelayProcess, stopRelayProcess } from '../../electron/main/built-in-relay/control'
import { ROOT } from '../../scripts/project.js'
import {
  alertSaying,
  clickMenu,
  closeWindow,
  expectWindowAfter,
  heading,
  openSettings,
  send,
  startAgain,
  topic,
} from '../shell/helpers.js'
import {
  appEnvironment,
  electronProgram,
  newApp,
  openInbox,
  scratchFolder,
  until,
  watchNotifications,
} from '../support/app.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

const dunstctl = (...args) => execFileSync('dunstctl', args)

async function listeningConsole() {
  const agent = newAgent(newOwner())
  const relay = await startTestRelay()
  await relay.publish(agent, agent.profile('Keeper'))
  const app = await openInbox(agent.owner, relay.url)
  await app.settled(0)
  return { agent, relay, app }
}

test('with the window closed it keeps listening, and a click on the notification opens that draft', async () => {
  const { agent, relay, app } = await listeningConsole()
  const shown = watchNotifications()
  await relay.publish(agent, agent.create('Ada'))
  await until('the first notification', () => shown().length === 1)
  await closeWindow(app)
  await until('a word about closing', () => shown()[1]?.summary === 'Countersign is still listening')
  dunstctl('close-all')

  await relay.publish(agent, agent.create('<b>Bo</b> & co'))
  await until('the notification', () => shown().length === 3)
  expect(shown()[2]).toEqual({ summary: '1 new draft to review', body: 'About &lt;b&gt;Bo&lt;/b&gt; &amp; co' })

  await app.electron.evaluate(() => {
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
    process.getBuiltinModule('vm').runInNewContext('gc')()
  })
  await expectWindowAfter(app, () => dunstctl('action'))
  await app.review().getByText('<b>Bo</b> & co').first().waitFor()
  await app.settled(2)
})

test('the tray has the count, and notifications can be turned off', async () => {
  const { agent, relay, app } = await listeningConsole()
  await app.electron.evaluate(({ Tray }) => {
    const { setToolTip } = Tray.prototype
    Tray.prototype.setToolTip = function (text) {
      globalThis.toolTip = text
      setToolTip.call(this, text)
    }
  })
  const toolTip = () => app.electron.evaluate(() => globalThis.toolTip)
  const shown = watchNotifications()
  await openSettings(app)
  await app.field('Notify me of new drafts').click()
  await expect.poll(() => app.field('Notify me of new drafts').isChecked()).toBe(false)

  await relay.publish(agent, agent.create('Ada'), agent.create('Bo'))
  await expect.poll(toolTip).toBe('Countersign: 2 pending drafts')
  await relay.stop()
  await expect.poll(toolTip).toBe('Countersign: 2 pending drafts · A relay has a problem')
  await app.restart()
  await expect.poll(() => app.pendingCount()).toBe(2)
  expect(shown()).toEqual([])
})

test('starting it again brings back the one window, where it was, and the menus work in it', async () => {
  const { app } = await listeningConsole()
  const bounds = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((w) => w.getBounds()))
  const place = { x: 120, y: 90, width: 900, height: 600 }
  await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), place)
  await expect.poll(bounds).toEqual([place])
  await clickMenu(app, 'settings')
  await heading(app, 'Settings').waitFor()

  await app.electron.evaluate(({ BrowserWindow, Menu }) => {
    const [window] = BrowserWindow.getAllWindows()
    Menu.getApplicationMenu().getMenuItemById('zoom-in').click({}, window, window.webContents)
  })
  await expect.poll(() => app.page.evaluate(() => window.innerWidth)).toBeLessThan(place.width - 50)

  expect(await once(startAgain(app), 'exit')).toEqual([0, null])
  await closeWindow(app)
  await expectWindowAfter(app, () => startAgain(app))
  await app.settled(0)
  expect(await bounds()).toEqual([place])
  expect(await heading(app, 'Settings').count()).toBe(0)

  await app.quit()
  const lostDisplay = { version: 1, bounds: { ...place, x: 9000 }, maximized: false }
  writeFileSync(join(app.folder, 'window.json'), JSON.stringify(lostDisplay))
  await app.launch()
  expect(await bounds()).toEqual([{ ...place, x: 1440 - place.width }])
})

test('Quit says that a decision is unsent, and that question never holds up the system', async () => {
  const { agent, relay, app } = await listeningConsole()
  await relay.publish(agent, agent.create('Ada'))
  await app.settled(1)
  await relay.stop()
  await app.decide('Ada', 'Decline')
  await app.button('Undo').waitFor()

  await app.electron.evaluate(({ dialog }) => {
    const { showMessageBox } = dialog
    dialog.showMessageBox = (window, options) => {
      globalThis.question = options.message
      return showMessageBox(window, options)
    }
  })
  await clickMenu(app, 'quit')
  await expect.poll(() => app.electron.evaluate(() => globalThis.question)).toBe('1 decision not sent yet')
  const child = app.electron.process()
  child.kill('SIGTERM')
  expect(await once(child, 'exit')).toEqual([0, null])

  await app.launch()
  await app.page.evaluate(() =>
    window.countersign.watch('decisions', (json) => (window.lastState = JSON.parse(json).put[0]?.state)),
  )
  await relay.start()
  await expect.poll(() => app.page.evaluate(() => window.lastState)).toBe('sent')
  expect(relay.stored(44301)).toHaveLength(1)
  await Promise.all([once(app.electron.process(), 'exit'), clickMenu(app, 'quit').catch(() => {})])
})

test('start at login brings up the listener and the built-in relay, from any folder name', async () => {
  const agent = newAgent(newOwner())
  const env = { XDG_CONFIG_HOME: scratchFolder() }
  const app = await openInbox(agent.owner, '', { env, folder: join(scratchFolder(), 'my "work" $HOME') })
  await app.settled(0)
  const { url } = (await topic(app, 'settings')).builtIn
  const autostart = join(env.XDG_CONFIG_HOME, 'autostart')
  const entries = () => (existsSync(autostart) ? readdirSync(autostart) : [])
  await openSettings(app)
  for (const count of [1, 0, 1]) {
    await app.field('Start at login').click()
    await expect.poll(() => app.field('Start at login').isChecked()).toBe(count === 1)
    expect(entries()).toHaveLength(count)
  }
  await app.quit()
  await stopRelayProcess(app.folder)

  const entry = join(autostart, entries()[0])
  expect(readFileSync(entry, 'utf8')).toContain('"--background"')
  const shown = watchNotifications()
  execFileSync('gio', ['launch', entry], { env: appEnvironment(env), stdio: 'ignore' })
  await until('the built-in relay', () => findRelayProcess(app.folder))
  await send(url, agent, agent.profile('Keeper'))
  await send(url, agent, agent.create('Ada'))
  await until('the notification', () => shown().some(({ body }) => body === 'About Ada'))
})

test('a profile that cannot be written or made is refused with the cause, and no other opens in its place', async () => {
  const [readOnly, config] = [scratchFolder(), scratchFolder()]
  chmodSync(readOnly, 0o500)
  for (const folder of [readOnly, join(readOnly, 'new')]) {
    const command = [electronProgram(), ROOT, `--user-data-dir=${folder}`]
    // Root may write anywhere, unless it gives that up.
    const [program, ...args] =
      process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', ...command, '--no-sandbox'] : command
    const child = spawn(program, args, {
      env: appEnvironment({ XDG_CONFIG_HOME: config }),
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    let printed = ''
    child.stderr.on('data', (text) => (printed += text))
    await expect.poll(() => printed).toContain(`cannot write to its profile folder, ${folder} (EACCES)`)
    child.kill('SIGTERM')
    expect((await once(child, 'exit'))[0]).not.toBe(0)
  }
  expect(existsSync(join(config, 'Countersign/logs'))).toBe(false)
})

test('closing the window before there is an inbox quits', async () => {
  const app = newApp()
  await app.launch()
  await app.button('Import key').waitFor()
  const [outcome] = await Promise.all([once(app.electron.process(), 'exit'), closeWindow(app).catch(() => {})])
  expect(outcome).toEqual([0, null])
})

test('a crashed engine is restarted and the owner is told; one that keeps crashing shows no inbox', async () => {
  const { agent, relay, app } = await listeningConsole()
  await app.electron.evaluate(() => {
    const { prototype } = process.getBuiltinModule('worker_threads').Worker
    const { postMessage } = prototype
    prototype.postMessage = function (message) {
      globalThis.engine = this
      postMessage.call(this, message)
    }
  })
  async function crash() {
    await app.page.evaluate(() => window.countersign.agents({}))
    await app.electron.evaluate(async () => {
      const { engine } = globalThis
      engine.emit('error', new Error('Ada tends the orchard.'))
      await engine.terminate()
    })
  }

  await crash()
  await alertSaying(app, 'was restarted').waitFor()
  await relay.publish(agent, agent.create('Ada'))
  await app.settled(1)
  await crash()
  await expect.poll(() => app.page.evaluate(() => window.countersign.agents({}).then(Boolean, () => false))).toBe(true)
  await crash()
  await heading(app, 'The inbox cannot be opened').waitFor()
  expect(readFileSync(join(app.folder, 'logs/console.log'), 'utf8')).not.toContain('orchard')
  await app.button('Try again').click()
  await app.settled(1)
})

test('a crashed page comes back with the queue', async () => {
  const { agent, relay, app } = await listeningConsole()
  await app.electron.evaluate(({ webContents }) =>
    process.kill(webContents.getAllWebContents()[0].getOSProcessId(), 'SIGKILL'),
  )
  await relay.publish(agent, agent.create('Ada'))
  const title = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getTitle())
  await expect.poll(title).toBe('(1) Countersign')
})

test('an open file dialog does not hold up quitting', async () => {
  const app = newApp()
  await app.launch()
  await app.button('Import key').click()
  await app.button('Open a backup file').click()
  await app.page.getByText('Working…').waitFor()
  const [outcome] = await Promise.all([once(app.electron.process(), 'exit'), app.quit()])
  expect(outcome).toEqual([0, null])
})
