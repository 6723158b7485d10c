import { once } from 'node:events'
import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import {
  alertSaying,
  choosePassphrase,
  expectUsable,
  filesRevealing,
  heading,
  hexOf,
  PASSPHRASE,
  pasteKey,
  storedJson,
} from '../shell/helpers.js'
import { privateBus } from '../shell/session-bus.js'
import { newApp, openInbox } from '../support/app.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

async function ownerWithOneDraft() {
  const owner = newOwner()
  const agent = newAgent(owner)
  const relay = await startTestRelay()
  await relay.publish(agent, agent.profile('Keeper'), agent.create('Ada'))
  return { owner, relay, bus: await privateBus() }
}

async function profileInKeyring() {
  const { owner, relay, bus } = await ownerWithOneDraft()
  await bus.startKeyring()
  const app = await openInbox(owner, relay.url, { env: bus.env })
  await app.settled(1)
  await app.quit()
  return { owner, bus, app }
}

test('a locked keychain and a missing one each say so, change nothing, and open on a retry', async () => {
  const { owner, bus, app } = await profileInKeyring()
  const identity = storedJson(app, 'identity.json')

  await bus.stopKeyring()
  await app.launch()
  await heading(app, 'No keychain was found').waitFor()
  expect(await app.button('Create a new key').count()).toBe(0)
  await bus.startKeyring()
  bus.lockKeyring()
  await app.button('Try again').click()
  await heading(app, 'The keychain is locked').waitFor()
  await expectUsable(app, 'keychain-locked')
  await bus.unlockKeyring()
  await app.button('Try again').click()

  await app.settled(1)
  expect(storedJson(app, 'identity.json')).toEqual(identity)
  expect(bus.secrets()).toEqual([hexOf(owner)])
})

test('a keychain that lost the key, or holds another in its place, asks for it again', async () => {
  const { owner, bus, app } = await profileInKeyring()

  bus.overwriteSecret(storedJson(app, 'identity.json').account, hexOf(newOwner()))
  await app.launch()
  await heading(app, 'The keychain no longer holds your key').waitFor()
  bus.emptyKeyring()
  await app.restart()
  await heading(app, 'The keychain no longer holds your key').waitFor()
  await expectUsable(app, 'keychain-emptied')
  expect(bus.secrets()).toEqual([])

  await app.button('Restore key').click()
  await pasteKey(app, hexOf(newOwner()))
  await app.button('Replace key').waitFor()
  await app.button('Cancel').click()
  await app.button('Restore key').click()
  await pasteKey(app, hexOf(owner))
  await app.settled(1)
  expect(bus.secrets()).toEqual([hexOf(owner)])
})

test('a keychain that never answers shows no inbox, and does not hold up quitting', async () => {
  const { bus, app } = await profileInKeyring()
  bus.freezeKeyring()
  await app.launch()
  await heading(app, 'Opening your inbox…').waitFor()
  expect(await app.page.getByRole('status', { name: 'Sync' }).count()).toBe(0)
  const child = app.electron.process()
  child.kill('SIGTERM')
  // Sooner than the bus gives up on the keyring, which takes 25 s and more.
  await once(child, 'exit', { signal: AbortSignal.timeout(20_000) })
})

test('with no keychain the key is kept under a passphrase, and never in the clear', async () => {
  const { owner, relay, bus } = await ownerWithOneDraft()
  const app = newApp({ env: bus.env })
  await app.launch()
  await app.button('Import key').click()
  await pasteKey(app, hexOf(owner))
  await alertSaying(app, 'No keychain was found').waitFor()
  await expectUsable(app, 'keychain-missing-at-first-run')
  await app.button('Use a passphrase').click()
  await choosePassphrase(app, 'Continue')
  await app.field('Relay URL').fill(relay.url)
  await app.button('Open inbox').click()
  await app.settled(1)

  await app.restart()
  await app.field('Passphrase').fill(PASSPHRASE.toUpperCase())
  await app.button('Unlock').click()
  await alertSaying(app, 'not the right one').waitFor()
  await expectUsable(app, 'passphrase-wrong')
  await app.field('Passphrase').fill(PASSPHRASE)
  await app.button('Unlock').click()
  await app.settled(1)
  await app.quit()
  expect(filesRevealing(app, owner, PASSPHRASE)).toEqual([])
})

const changeStorage = (app, passphrase) =>
  app.page.evaluate((args) => window.countersign.changeKeyStorage(args), { passphrase })

async function unlock(app) {
  await app.field('Passphrase').fill(PASSPHRASE)
  await app.button('Unlock').click()
  await app.settled(1)
}

test('the key moves to a passphrase and back, and is never without a place', async () => {
  const { owner, bus, app } = await profileInKeyring()
  await app.launch()
  await app.settled(1)
  expect((await changeStorage(app, 'short')).error.message).toContain('at least 10')
  // A folder in the way of the temporary file stands in for a full disk.
  const obstacle = join(app.folder, `identity.json.${app.electron.process().pid}.tmp`)
  mkdirSync(obstacle)
  expect((await changeStorage(app, PASSPHRASE)).error.message).toContain('could not be saved')
  expect(bus.secrets()).toEqual([hexOf(owner)])
  rmdirSync(obstacle)

  expect((await changeStorage(app, PASSPHRASE)).ok).toBe(true)
  expect(bus.secrets()).toEqual([])
  await app.restart()
  await unlock(app)

  await bus.stopKeyring()
  expect((await changeStorage(app, null)).error.keychain).toBe('missing')
  expect(storedJson(app, 'identity.json').storage).toBe('passphrase')
  await bus.startKeyring()
  expect((await changeStorage(app, null)).ok).toBe(true)
  await app.restart()
  await app.settled(1)
  expect(bus.secrets()).toEqual([hexOf(owner)])
})

test('a copy left in the keychain is named, or removed at the next unlock after a crash', async () => {
  const { bus, app } = await profileInKeyring()
  const { account } = storedJson(app, 'identity.json')
  await app.launch()
  await app.settled(1)
  bus.lockKeyring()
  expect((await changeStorage(app, PASSPHRASE)).ok).toBe(true)
  await alertSaying(app, `item that ends in ${account.slice(-8)}`).waitFor()
  await app.quit()

  await bus.unlockKeyring()
  expect(bus.secrets()).toHaveLength(1)
  const cutShort = { ...storedJson(app, 'identity.json'), oldAccount: account }
  writeFileSync(join(app.folder, 'identity.json'), JSON.stringify(cutShort))
  await app.launch()
  await unlock(app)
  await expect.poll(() => bus.secrets()).toEqual([])
})

test('files from a newer version are refused untouched, and damaged settings cost only the relay list', async () => {
  const { app } = await profileInKeyring()
  const path = (name) => join(app.folder, name)
  const newer = JSON.stringify({ version: 2, somethingNew: true })
  const identity = readFileSync(path('identity.json'))
  writeFileSync(path('settings.json'), newer)
  writeFileSync(path('identity.json'), newer)

  await app.launch()
  await alertSaying(app, 'settings.json was written by a newer Countersign').waitFor()
  await expectUsable(app, 'newer-format')
  expect(readFileSync(path('settings.json'), 'utf8')).toBe(newer)

  writeFileSync(path('settings.json'), '{"version":1,"rel')
  await app.button('Try again').click()
  await alertSaying(app, 'identity.json was written by a newer Countersign').waitFor()
  expect(readFileSync(path('identity.json'), 'utf8')).toBe(newer)

  writeFileSync(path('identity.json'), identity)
  await app.button('Try again').click()
  await heading(app, 'Choose a relay').waitFor()
  await alertSaying(app, 'The settings were damaged').waitFor()
})

test('a newer database shows its message and no inbox, and a damaged one is rebuilt with a notice', async () => {
  const { owner, app } = await profileInKeyring()
  const path = join(app.folder, `console-${owner.pubkey}.sqlite`)
  const database = new DatabaseSync(path)
  database.exec('PRAGMA user_version = 999')
  database.close()
  await app.launch()
  await heading(app, 'The inbox cannot be opened').waitFor()
  await alertSaying(app, 'newer').waitFor()

  writeFileSync(path, 'not a database'.repeat(500))
  await app.button('Try again').click()
  await alertSaying(app, 'database was damaged').waitFor()
  await app.settled(1)
  await app.button('Dismiss').click()
  await alertSaying(app, 'database was damaged').waitFor({ state: 'detached' })
})
