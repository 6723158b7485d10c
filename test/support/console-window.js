// One profile of the console and its window. Tests use it through app.js; the benchmark uses it directly.
import { nsecEncode } from 'nostr-tools/nip19'
import { _electron } from 'playwright-core'
import { ROOT } from '../../scripts/project.js'
import { appEnvironment, electronProgram, endProcessesUsing, killNow, scratchFolder, until } from './desktop.js'

export class ConsoleWindow {
  /** @type {import('playwright-core').ElectronApplication} */
  electron
  /** @type {import('playwright-core').Page} */
  page
  /** Uncaught errors in the window, over all launches. */
  pageErrors = []
  #process

  /** `env` and `args` apply to every launch; `launch` takes more of them. */
  constructor({ folder = scratchFolder(), root = ROOT, env = {}, args = [] } = {}) {
    this.folder = folder
    this.root = root
    this.env = env
    this.args = args
  }

  async launch({ env = {}, args = [] } = {}) {
    this.electron = await _electron.launch({
      executablePath: electronProgram(),
      args: [this.root, `--user-data-dir=${this.folder}`, ...this.args, ...args],
      env: appEnvironment({ ...this.env, ...env }),
    })
    this.#process = this.electron.process()
    this.attach(await this.electron.firstWindow({ timeout: 120_000 }))
  }

  /** Drives this page from now on, such as a window that was opened again. */
  attach(page) {
    this.page = page
    page.setDefaultTimeout(45_000)
    page.on('pageerror', (error) => this.pageErrors.push(error))
  }

  /** Imports the owner's key and opens the inbox. An empty URL chooses the built-in relay. */
  async firstRun(owner, relayUrl = '') {
    await this.fillFirstRun(owner, relayUrl)
    await this.button('Open inbox').click()
  }

  async fillFirstRun(owner, relayUrl) {
    await this.button('Import key').click()
    await this.field('Secret key').fill(nsecEncode(owner.secretKey))
    await this.button('Continue').click()
    await this.field('Relay URL').fill(relayUrl)
  }

  /** Quits in the ordinary way. The built-in relay keeps running. */
  async quit() {
    await this.electron.close()
  }

  async restart(options) {
    await this.quit()
    await this.launch(options)
  }

  /** A crash: SIGKILL for the console's whole process group. The built-in relay keeps running. */
  async kill() {
    const hasEnded = () => !this.#process || this.#process.exitCode !== null || this.#process.signalCode !== null
    if (hasEnded()) return
    killNow(-this.#process.pid)
    await until('the console to end', hasEnded)
  }

  /** Ends the console and this profile's built-in relay. */
  async dispose() {
    await this.kill()
    await endProcessesUsing(this.folder)
  }

  button = (name, within = this.page) => within.getByRole('button', { name, exact: true })
  link = (name, within = this.page) => within.getByRole('link', { name, exact: true })
  field = (name, within = this.page) => within.getByLabel(name, { exact: true })
  rows = () => this.page.getByRole('listbox', { name: 'Pending drafts' }).getByRole('option')
  row = (text) => this.rows().filter({ hasText: text }).first()
  review = () => this.page.getByRole('region', { name: 'Draft review' })
  confirmation = () => this.page.getByRole('alertdialog')
  syncStatus = () => this.page.getByRole('status', { name: 'Sync' }).innerText()

  /** The count in the window's title. */
  async pendingCount() {
    return Number((await this.page.title()).match(/^\((\d+)\) /)?.[1] ?? 0)
  }

  /** Waits for "Up to date" with this many drafts pending. */
  async settled(count, seconds) {
    let seen
    const isSettled = async () => {
      seen = { status: await this.syncStatus(), count: await this.pendingCount() }
      return seen.status.includes('Up to date') && seen.count === count
    }
    await until(`"Up to date" with ${count} pending`, isSettled, seconds).catch((error) => {
      throw new Error(`${error.message} Last seen: ${JSON.stringify(seen)}`)
    })
  }

  async openDraft(text) {
    await this.row(text).click()
    await this.review().getByText(text).first().waitFor()
  }

  /** `verdict` is the button's name: Accept, Decline or Supersede. */
  async decide(text, verdict, reason) {
    await this.openDraft(text)
    if (reason !== undefined) await this.field('Reason', this.review()).fill(reason)
    await this.button(verdict, this.review()).click()
  }

  /** Sets the size of the window's contents, and the zoom: 2 is 200%. */
  async resize(width, height, zoom = 1) {
    const handle = await this.electron.browserWindow(this.page)
    await handle.evaluate(
      (window, size) => {
        window.setContentSize(size.width, size.height)
        window.webContents.setZoomFactor(size.zoom)
      },
      { width, height, zoom },
    )
    await this.page.waitForFunction((expected) => Math.abs(window.innerWidth - expected) < 2, width / zoom)
  }

  /** The next save or open dialogs answer with this path, as if the owner had picked it. */
  async pickInFileDialogs(path) {
    await this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
    }, path)
  }
}
