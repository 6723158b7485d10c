import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npubEncode, nsecEncode } from 'nostr-tools/nip19'
import { decrypt } from 'nostr-tools/nip49'
import { getPublicKey } from 'nostr-tools/pure'
import { expect, test } from 'vitest'
import {
  alertSaying,
  choosePassphrase,
  clipboardText,
  expectUsable,
  filesRevealing,
  heading,
  openSettings,
  PASSPHRASE,
  pasteKey,
  topic,
} from '../shell/helpers.js'
import { newApp, openInbox, scratchFolder } from '../support/app.js'
import { newAgent, newOwner } from '../support/people.js'
import { startTestRelay } from '../support/relay.js'

test('a mistyped key or address names its cause, and an untidy one just works', async () => {
  const owner = newOwner()
  const nsec = nsecEncode(owner.secretKey)
  const relay = await startTestRelay()
  const app = newApp()
  await app.launch()
  await app.button('Import key').waitFor()
  await expectUsable(app, 'setup-welcome')

  await app.button('Import key').click()
  const mistakes = [
    ['', 'No key was given'],
    [npubEncode(owner.pubkey), 'This is a public key'],
    [nsec.slice(0, -1), 'cut short'],
    ['ab'.repeat(31), 'this has 62'],
  ]
  for (const [text, cause] of mistakes) {
    await pasteKey(app, text)
    await alertSaying(app, cause).waitFor()
  }
  await expectUsable(app, 'setup-bad-key')
  await pasteKey(app, `  "NOSTR:${nsec.toUpperCase()}" `)
  await app.page.getByTitle(`Copy ${npubEncode(owner.pubkey)}`).click()
  await expect.poll(() => clipboardText(app)).toBe(npubEncode(owner.pubkey))
  await expectUsable(app, 'setup-relay')

  const addresses = [
    [`ftp://127.0.0.1:${relay.port}`, 'not ftp://'],
    [`ws://[::ffff:7f00:1]:${relay.port}`, 'is not encrypted'],
  ]
  for (const [text, cause] of addresses) {
    await app.field('Relay URL').fill(text)
    await app.button('Open inbox').click()
    await alertSaying(app, cause).waitFor()
  }
  await app.resize(900, 600, 2)
  await expectUsable(app, 'setup-relay-zoomed')
  await app.field('Relay URL').fill(` HTTP://127.0.0.1:${relay.port}/ `)
  await app.button('Open inbox').click()
  await app.settled(0)
  expect((await topic(app, 'settings')).relays).toEqual([relay.url])
  expect(await app.button('Back up now').count()).toBe(0)
  await app.quit()
  expect(filesRevealing(app, owner)).toEqual([])
})

test('a new key, made with one key press, opens the inbox on the built-in relay, is asked to be backed up, and the backup restores it elsewhere', async () => {
  const app = newApp()
  await app.launch()
  await app.button('Create a new key').waitFor()
  await app.page.keyboard.press('Enter')
  await app.settled(0)
  expect(await topic(app, 'settings')).toMatchObject({ relays: [], builtIn: { state: 'running' } })
  await expectUsable(app, 'first-inbox')
  await app.button('Later').click()
  await app.restart()

  const file = join(scratchFolder(), 'backup.txt')
  await app.pickInFileDialogs(file)
  await app.button('Back up now').click()
  await choosePassphrase(app, 'Save backup', 'short')
  await alertSaying(app, 'at least 10 characters').waitFor()
  await choosePassphrase(app, 'Save backup', PASSPHRASE, `${PASSPHRASE}!`)
  await alertSaying(app, 'differ').waitFor()
  await expectUsable(app, 'backup-dialog')
  await choosePassphrase(app, 'Save backup')
  await app.button('Done').click()
  expect(await app.button('Back up now').count()).toBe(0)

  const backup = readFileSync(file, 'utf8').trim()
  const { pubkey } = (await topic(app, 'session')).owner
  expect(getPublicKey(decrypt(backup, PASSPHRASE))).toBe(pubkey)
  expect(statSync(file).mode & 0o077).toBe(0)
  await app.quit()

  writeFileSync(file, `\ufeff${backup}\r\n`)
  const elsewhere = newApp()
  await elsewhere.launch()
  await elsewhere.pickInFileDialogs(file)
  await elsewhere.button('Import key').click()
  await elsewhere.button('Open a backup file').click()
  await elsewhere.field('Passphrase').fill(PASSPHRASE)
  await elsewhere.button('Continue').click()
  await heading(elsewhere, 'Choose a relay').waitFor()
  expect((await topic(elsewhere, 'session')).owner).toEqual({ pubkey, storage: 'keychain', needsBackup: false })
})

test('replacing the key says whose it is, asks first, and shows nothing of the earlier owner', async () => {
  const [owner, successor] = [newOwner(), newOwner()]
  const agent = newAgent(owner)
  const relay = await startTestRelay()
  await relay.publish(agent, agent.profile('Orchard keeper'), agent.create('Ada'))
  const app = await openInbox(owner, relay.url)
  await app.settled(1)

  async function offer(identity) {
    await openSettings(app)
    await app.button('Use another key').click()
    await app.button('Import key').click()
    await pasteKey(app, nsecEncode(identity.secretKey))
    await app.page.getByText(npubEncode(identity.pubkey)).waitFor()
  }
  async function replaceWith(identity) {
    await offer(identity)
    await Promise.all([app.page.waitForEvent('load'), app.button('Replace key').click()])
  }

  await offer(agent)
  await alertSaying(app, /an agent’s key.*Orchard keeper/).waitFor()
  await app.page.getByRole('dialog').getByText('The keychain is no backup').waitFor()
  await expectUsable(app, 'replace-key')
  await app.page.keyboard.press('Enter')
  await app.page.getByRole('dialog').waitFor({ state: 'detached' })
  expect((await topic(app, 'session')).owner.pubkey).toBe(owner.pubkey)

  await replaceWith(successor)
  await app.settled(0)
  expect(await app.page.getByText('Ada').count()).toBe(0)
  await replaceWith(owner)
  await app.settled(1)
})

test('a passphrase can be chosen although there is a keychain, and given up again in Settings', async () => {
  const app = newApp()
  await app.launch()
  await app.field('Protect the key with a passphrase').check()
  await app.button('Create a new key').click()
  await app.field('New passphrase').waitFor()
  await expectUsable(app, 'setup-passphrase')
  await choosePassphrase(app, 'Continue')
  await app.settled(0)
  await app.restart()
  await app.field('Passphrase').fill(PASSPHRASE)
  await expectUsable(app, 'setup-unlock')
  await app.button('Unlock').click()

  await openSettings(app)
  await app.button('Use the keychain').click()
  await app.button('Move key', app.confirmation()).click()
  await app.page.getByText('Key moved to the keychain').waitFor()
  await expectUsable(app, 'settings-built-in')
  await app.restart()
  await openSettings(app)
  await app.button('Use a passphrase').click()
  await choosePassphrase(app, 'Set passphrase')
  await app.page.getByText('Kept under your passphrase').waitFor()
  await app.page.getByText('Passphrase set').waitFor({ state: 'detached' })
})
