import { once } from 'node:events'
import { readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { findRelayProcess, stopRelayProcess } from '../../electron/main/built-in-relay/control'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import {
  alertSaying,
  expectUsable,
  filesRevealing,
  hexOf,
  PASSPHRASE,
  openSettings,
  section,
  send,
  storedJson,
  topic,
} from '../shell/helpers.js'
import { oldProfile } from '../shell/old-profile.js'
import { dial } from '../relay/client.js'
import { newApp, openInbox, until } from '../support/app.js'
import { killNow, processesUsing } from '../support/desktop.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

async function consoleOnBuiltInRelay() {
  const owner = newOwner()
  const agent = newAgent(owner)
  const app = await openInbox(owner, '')
  await app.settled(0)
  const { url, port } = (await topic(app, 'settings')).builtIn
  await send(url, agent, agent.profile('Keeper'))
  return { owner, agent, app, url, port }
}

const relayPid = (app) =>
  processesUsing(app.folder).find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--built-in-relay'))

test('a draft sent while the console is quit is there to review, and the agent gets the answer', async () => {
  const { owner, agent, app, url } = await consoleOnBuiltInRelay()
  const pid = relayPid(app)
  await app.quit()
  const draft = agent.create('Ada')
  await send(url, agent, draft)

  await app.launch()
  await app.settled(1)
  expect(relayPid(app)).toBe(pid)
  await app.decide('Ada', 'Decline', 'Not this season')
  const connection = await RelayConnection.open({ url, signer: agent, authTag: agent.authTag, transport: network })
  onTestFinished(() => connection.close())
  const answers = []
  await until('the answer', async () => {
    await connection.query([{ kinds: [44301], '#p': [agent.pubkey] }], (event) => answers.push(agent.open(event)))
    return answers.length > 0 || new Promise((resolve) => setTimeout(resolve, 500))
  })
  expect(answers).toMatchObject([{ status: 'declined', reason: 'Not this season' }])

  const opened = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`))
  expect(opened.filter((path) => path.startsWith(app.folder) && !path.startsWith(join(app.folder, 'relay')))).toEqual(
    [],
  )
  expect(readFileSync(`/proc/${pid}/maps`, 'utf8')).not.toContain('keytar')
  await app.quit()
  expect(filesRevealing(app, owner, 'tends the orchard', 'Not this season')).toEqual([])

  rmSync(join(app.folder, 'relay'), { recursive: true, maxRetries: 5 })
  await until('the relay to end with its folder', () => processesUsing(app.folder).length === 0)
})

test('the owner can stop it and start it, and it comes back by itself after a crash', async () => {
  const { agent, app, url } = await consoleOnBuiltInRelay()
  await openSettings(app)
  await section(app, 'Built-in relay').getByText('keeps taking drafts after you quit').waitFor()
  await section(app, 'Built-in relay').getByText(url).waitFor()

  await app.button('Stop relay').click()
  await app.button('Start relay').waitFor()
  await until('the process to end', () => !relayPid(app))
  await app.link('Inbox').click()
  await alertSaying(app, 'The built-in relay is not running').waitFor()
  await expect.poll(() => app.syncStatus()).not.toContain('Up to date')
  await expectUsable(app, 'built-in-relay-stopped')
  await app.button('Start relay').click()
  await app.settled(0)

  const { greeting } = storedJson(app, 'relay/running.json')
  killNow(relayPid(app))
  await until('a new process', () => storedJson(app, 'relay/running.json').greeting !== greeting)
  await send(url, agent, agent.create('Ada'))
  await app.settled(1)
})

test('another relay on its port is named, never passes for it, and can be moved away from', async () => {
  const { agent, app, url, port } = await consoleOnBuiltInRelay()
  await send(url, agent, agent.create('Ada'))
  await app.quit()
  await stopRelayProcess(app.folder)
  await startTestRelay({ port })

  await app.launch()
  await alertSaying(app, `Port ${port} is taken`).waitFor()
  await expect.poll(async () => (await topic(app, 'sync')).relays).toMatchObject([{ url, phase: 'down' }])
  expect(await app.syncStatus()).not.toContain('Up to date')

  const spare = await startTestRelay()
  await spare.stop()
  await app.button('Open Settings').first().click()
  await app.button('Change port').click()
  await app.field('Port').fill('80')
  await app.button('Move relay').click()
  await alertSaying(app, 'from 1024 to 65535').waitFor()
  await expectUsable(app, 'built-in-relay-port-taken')
  await app.field('Port').fill(` ${spare.port} `)
  await app.button('Move relay').click()
  await app.settled(1)
  expect((await topic(app, 'settings')).builtIn).toMatchObject({ state: 'running', url: spare.url })
})

test('it admits only its owner and their agents, and follows a replaced key', async () => {
  const { owner, agent, app, url } = await consoleOnBuiltInRelay()
  const next = newOwner()
  const admitted = () =>
    Promise.all([owner, agent, next, newAgent(next)].map(async (who) => (await (await dial(url)).signIn(who))[0]))
  expect(await admitted()).toEqual([true, true, false, false])
  await expect(dial(url, { origin: 'https://page.example' })).rejects.toThrow('403')

  await app.page.evaluate(
    async ([text, pubkey]) => {
      await window.countersign.stageKey({ text })
      void window.countersign.keepStagedKey({ pubkey, passphrase: null })
    },
    [hexOf(next), next.pubkey],
  )
  await expect.poll(() => admitted().catch(() => 'restarting')).toEqual([false, false, true, true])
  const newcomer = newAgent(next)
  await send(url, newcomer, newcomer.create('Ada'))
  await app.settled(1)
})

test('after an upgrade the old relay is replaced before the key is unlocked, and its drafts are there', async () => {
  const { folder, agent } = oldProfile()
  const app = newApp({ folder })
  const spare = await startTestRelay()
  await spare.stop()
  const rewrite = (name, changes) =>
    writeFileSync(join(folder, name), JSON.stringify({ ...storedJson(app, name), ...changes }))
  rewrite('settings.json', { relays: [], builtInPort: spare.port })

  // Stands in for the process of 0.1.0: a relay open to all, which stops on the word in its card.
  const old = await startTestRelay({ port: spare.port })
  const { greeting, stopWord } = storedJson(app, 'relay/running.json')
  const control = createServer((socket) =>
    socket
      .on('data', (data) => String(data) === `${stopWord}\n` && old.stop().then(() => socket.destroy()))
      .write(`${greeting}\n`),
  )
  onTestFinished(() => void control.close())
  await once(control.listen(0, '127.0.0.1'), 'listening')
  rewrite('relay/running.json', { port: spare.port, controlPort: control.address().port })

  await app.launch()
  await expect.poll(async () => (await topic(app, 'settings')).builtIn?.state).toBe('running')
  expect(await (await dial(spare.url)).signIn(newOwner())).toEqual([false, 'restricted: not a relay member'])
  await send(spare.url, agent, agent.create('Di'))
  await app.field('Passphrase').fill(PASSPHRASE)
  await app.button('Unlock').click()
  await app.settled(2)
})

test('two profiles run side by side, and a stale record of the relay never leads to another program', async () => {
  const first = await consoleOnBuiltInRelay()
  const second = await consoleOnBuiltInRelay()
  expect(second.port).not.toBe(first.port)

  const card = storedJson(first.app, 'relay/running.json')
  await first.app.quit()
  await stopRelayProcess(first.app.folder)
  const heard = []
  const stranger = createServer((socket) => socket.on('data', (data) => heard.push(data)).write('hello\n'.repeat(9)))
  onTestFinished(() => void stranger.close())
  await once(stranger.listen(0, '127.0.0.1'), 'listening')
  const stale = { ...card, controlPort: stranger.address().port }
  writeFileSync(join(first.app.folder, 'relay/running.json'), JSON.stringify(stale))
  expect(await findRelayProcess(first.app.folder)).toBe(null)

  await first.app.launch()
  await first.app.settled(0)
  await second.app.settled(0)
  expect(heard).toEqual([])
})
