import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { nsecEncode } from 'nostr-tools/nip19'
import { expect, onTestFinished } from 'vitest'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { appEnvironment, electronProgram } from '../support/app.js'
import { killNow } from '../support/desktop.js'

export const PASSPHRASE = 'plum ladder ocean violin'

export const hexOf = ({ secretKey }) => Buffer.from(secretKey).toString('hex')
export const storedJson = (app, name) => JSON.parse(readFileSync(join(app.folder, name), 'utf8'))
export const heading = (app, name) => app.page.getByRole('heading', { name, exact: true })
export const section = (app, name) => app.page.getByRole('region', { name, exact: true })
export const alertSaying = (app, text) => app.page.getByRole('alert').filter({ hasText: text })
export const clipboardText = (app) => app.electron.evaluate(({ clipboard }) => clipboard.readText())

export const topic = (app, name) =>
  app.page
    .evaluate((wanted) => new Promise((resolve) => window.countersign.watch(wanted, resolve)), name)
    .then(JSON.parse)

export const clickMenu = (app, id) =>
  app.electron.evaluate(({ Menu }, wanted) => void Menu.getApplicationMenu().getMenuItemById(wanted).click(), id)

export async function openSettings(app) {
  await app.link('Settings').click()
  await heading(app, 'Settings').waitFor()
}

export async function pasteKey(app, text) {
  await app.field('Secret key').fill(text)
  await app.button('Continue').click()
}

export async function choosePassphrase(app, button, passphrase = PASSPHRASE, repeated = passphrase) {
  await app.field('New passphrase').fill(passphrase)
  await app.field('Repeat passphrase').fill(repeated)
  await app.button(button).click()
}

/** Keeps a screenshot of the screen, and fails if axe-core finds anything on it or it scrolls sideways. */
export async function expectUsable(app, name) {
  await app.screenshot(name)
  expect(await app.accessibilityProblems()).toEqual([])
  const overflows = (element) => element.scrollWidth > element.clientWidth
  expect(await app.page.getByRole('main', { includeHidden: true }).evaluate(overflows)).toBe(false)
}

/** The profile's files that hold this key, in any of its forms, or one of these texts. */
export function filesRevealing(app, owner, ...texts) {
  const words = [hexOf(owner), nsecEncode(owner.secretKey), ...texts]
  const needles = [owner.secretKey, ...words.flatMap((word) => [Buffer.from(word), Buffer.from(word, 'utf16le')])]
  return readdirSync(app.folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => needles.some((needle) => readFileSync(path).includes(needle)))
}

export async function send(url, agent, event) {
  const connection = await RelayConnection.open({ url, signer: agent, authTag: agent.authTag, transport: network })
  await connection.publish(event).finally(() => connection.close())
}

/** Starts the console on this profile as a launcher would, with no debugger attached. */
export function startAgain(app, ...args) {
  const asRoot = process.getuid() === 0 ? ['--no-sandbox'] : []
  const options = { env: appEnvironment(app.env), stdio: 'ignore', detached: true }
  const child = spawn(electronProgram(), [app.root, `--user-data-dir=${app.folder}`, ...asRoot, ...args], options)
  onTestFinished(() => child.exitCode === null && child.signalCode === null && killNow(-child.pid))
  return child
}

export async function closeWindow(app) {
  const closed = app.page.waitForEvent('close')
  await app.electron.evaluate(({ BrowserWindow }) => void BrowserWindow.getAllWindows()[0].close())
  await closed
}

/** Drives the window that `cause` opens. */
export async function expectWindowAfter(app, cause) {
  const [page] = await Promise.all([app.electron.waitForEvent('window', { timeout: 120_000 }), cause()])
  app.attach(page)
}
