import { npubEncode } from 'nostr-tools/nip19'
import { expect, test } from 'vitest'
import { startOrdinaryRelay } from '../relays/habits.js'
import { alertSaying, clipboardText, expectUsable, openSettings, section, topic } from '../shell/helpers.js'
import { openInbox } from '../support/app.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

test('relays are added and removed in Settings, each with its own state', async () => {
  const agent = newAgent(newOwner())
  const [first, second] = [await startTestRelay(), await startTestRelay()]
  await second.publish(agent, agent.profile('Keeper'), agent.create('Ada'))
  const app = await openInbox(agent.owner, first.url)
  await app.settled(0)
  await openSettings(app)
  const row = ({ url }) => section(app, 'Relays').getByRole('listitem').filter({ hasText: url })
  async function add(text) {
    await app.field('Relay URL').fill(text)
    await app.field('Relay URL').press('Enter')
  }

  await app.button(`Remove ${first.url}`).click()
  await app.button('Remove', app.confirmation()).click()
  await alertSaying(app, 'your only relay').waitFor()
  await app.button('Cancel').click()
  await add(`127.0.0.1:${first.port}/`)
  await alertSaying(app, 'already on the list').waitFor()
  await add(`127.0.0.1:${second.port}`)
  await app.settled(1)

  await first.stop()
  await row(first).getByText('Not connected', { exact: true }).waitFor()
  await row(second).getByText('Connected', { exact: true }).waitFor()
  await app.button('Copy diagnostics').click()
  await app.page.getByText('Relay 2: ws:// loopback, live').waitFor()
  const diagnostics = await clipboardText(app)
  expect(diagnostics).toContain('Drafts: 1 pending')
  const { pubkey } = agent.owner
  for (const detail of [pubkey, npubEncode(pubkey), agent.pubkey, 'Ada', 'Keeper', app.folder, '127.0.0.1'])
    expect(diagnostics).not.toContain(detail)
  await expectUsable(app, 'settings-end')
  await row(first).scrollIntoViewIfNeeded()
  await app.screenshot('settings')
  await app.resize(900, 600)
  await expectUsable(app, 'settings-small')
  await app.resize(900, 600, 2)
  await expectUsable(app, 'settings-zoomed')
  await app.resize(1280, 800)

  await app.button(`Remove ${first.url}`).click()
  await app.button('Remove', app.confirmation()).click()
  await app.settled(1)
  await app.restart()
  await app.settled(1)
  expect((await topic(app, 'sync')).relays.map(({ url }) => url)).toEqual([second.url])
})

test('waking from sleep and a change of network both reach the engine', async () => {
  const relay = await startTestRelay()
  const app = await openInbox(newOwner(), relay.url)
  await app.settled(0)
  await app.electron.evaluate(() => {
    const { prototype } = process.getBuiltinModule('worker_threads').Worker
    const { postMessage } = prototype
    globalThis.wakes = 0
    prototype.postMessage = function (message) {
      if (JSON.stringify(message).includes('"wake"')) globalThis.wakes++
      postMessage.call(this, message)
    }
  })
  const wakes = () => app.electron.evaluate(() => globalThis.wakes)

  await expect.poll(() => app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'))).toBe(true)
  const before = await wakes()
  expect(before).toBeGreaterThan(0)
  await app.page.evaluate(() => window.dispatchEvent(new Event('online')))
  await expect.poll(wakes).toBeGreaterThan(before)
  await app.settled(0)
})

test('an unencrypted address is used only once it is allowed, and the permission is for that address alone', async () => {
  const relay = await startTestRelay()
  const app = await openInbox(newOwner(), relay.url)
  await openSettings(app)
  // This is our own relay too, under a spelling that does not count as loopback.
  const url = `ws://[::ffff:7f00:1]:${relay.port}`
  const allow = app.field('Allow an unencrypted connection to this relay')
  const urlsInUse = async () => (await topic(app, 'sync')).relays.map((each) => each.url)
  async function offer(text) {
    await app.field('Relay URL').fill(text)
    await app.button('Add relay').click()
    await alertSaying(app, `${text} is not encrypted`).waitFor()
  }

  await offer(`${url}/other`)
  await allow.check()
  await offer(url)
  expect(await urlsInUse()).toEqual([relay.url])
  await allow.check()
  await app.button('Add relay').click()
  await section(app, 'Relays').getByText('Not encrypted', { exact: true }).waitFor()
  await expect.poll(urlsInUse).toEqual([relay.url, url])
})

test('Settings says on which relay anyone can see who writes to whom, and which Electron is in use', async () => {
  const [gated, ordinary] = [await startTestRelay(), await startOrdinaryRelay()]
  const app = await openInbox(newOwner(), gated.url)
  await openSettings(app)
  await app.field('Relay URL').fill(ordinary.url)
  await app.button('Add relay').click()
  const warned = section(app, 'Relays').getByRole('listitem').filter({ hasText: 'who writes to whom' })
  await app.settled(0)
  await expect.poll(() => warned.allInnerTexts()).toEqual([expect.stringContaining(ordinary.url)])
  await section(app, 'About').getByText(`Runs on Electron ${process.versions.electron}`).waitFor()
  await expectUsable(app, 'settings-ordinary-relay')
})
