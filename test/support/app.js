// Drives the built console in real Electron, by the roles and names that a screen reader would announce.
// Run `npm run build` first, then `node scripts/test.js test/e2e/<file>`.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { onTestFinished } from 'vitest'
import { ROOT } from '../../scripts/project.js'
import { ConsoleWindow } from './console-window.js'

export { appEnvironment, electronProgram, scratchFolder, sleep, until, watchNotifications } from './desktop.js'

export class App extends ConsoleWindow {
  /** Writes test-results/screenshots/NAME-light.png and NAME-dark.png, and returns their paths. */
  screenshot(name) {
    const folder = join(ROOT, 'test-results/screenshots')
    mkdirSync(folder, { recursive: true })
    return this.#inBothThemes(async (theme) => {
      const path = join(folder, `${name}-${theme}.png`)
      // Playwright's own screenshot shows only the top left of a zoomed page.
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
      const handle = await this.electron.browserWindow(this.page)
      const image = await handle.evaluate(async (window) => (await window.capturePage()).toPNG().toString('base64'))
      writeFileSync(path, image, 'base64')
      return path
    })
  }

  /** What axe-core finds on the current screen, light and dark, as readable lines: expect it to equal `[]`. */
  async accessibilityProblems() {
    // The page's CSP refuses a script tag, but does not apply to the debugger.
    await this.page.evaluate(axe.source)
    const problems = await this.#inBothThemes(async (theme) => {
      const { violations } = await this.page.evaluate(() => window.axe.run({ preload: false }))
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${theme}: ${id}: ${html.slice(0, 200)}: ${failureSummary}`),
      )
    })
    return problems.flat()
  }

  async #inBothThemes(work) {
    const results = []
    for (const colorScheme of ['light', 'dark']) {
      await this.page.emulateMedia({ colorScheme })
      // Colours that are half way through a transition would be measured as they are.
      await this.page.evaluate(() => {
        for (const animation of document.getAnimations())
          if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish()
      })
      results.push(await work(colorScheme))
    }
    await this.page.emulateMedia({ colorScheme: 'light' })
    return results
  }
}

/** A new profile, not yet launched, which is disposed of when the running test ends. */
export function newApp(options) {
  const app = new App(options)
  onTestFinished(() => app.dispose())
  return app
}

/** A new profile that has been through the first run. An empty `relayUrl` chooses the built-in relay. */
export async function openInbox(owner, relayUrl, options) {
  const app = newApp(options)
  await app.launch()
  await app.firstRun(owner, relayUrl)
  return app
}
