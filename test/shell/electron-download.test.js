import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ensureElectron } from '../../cli/runtime/electron.js'
import { scratchFolder } from '../support/desktop.js'

/** Stands in for the `electron` package's download, which fails until there is a file called `online`. */
const INSTALLER = `
  const fs = require('node:fs')
  process.chdir(__dirname)
  if (fs.existsSync('online')) {
    fs.mkdirSync('dist')
    fs.writeFileSync('dist/electron', '')
    fs.writeFileSync('path.txt', 'electron')
  }
  fs.appendFileSync('tries', 'x')`

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  return path
}

test('with only the fallback at hand, the official Electron is tried again once a day, and then used', async () => {
  const root = scratchFolder()
  vi.stubEnv('XDG_CACHE_HOME', root).stubEnv('ELECTRON_OVERRIDE_DIST_PATH', undefined)
  onTestFinished(() => void vi.unstubAllEnvs())
  put(join(root, 'package.json'), JSON.stringify({ devDependencies: { electron: '45.0.0' } }))
  const official = dirname(put(join(root, 'node_modules/electron/install.js'), INSTALLER))
  const fallback = put(join(root, 'countersign/conda-electron-41.1.0/electron'), '')
  const tries = () => (existsSync(join(official, 'tries')) ? readFileSync(join(official, 'tries'), 'utf8').length : 0)

  async function startTwiceNextDay(expectedTries) {
    const yesterday = new Date(Date.now() - 25 * 3_600_000)
    utimesSync(dirname(fallback), yesterday, yesterday)
    expect(ensureElectron(root)).toBe(fallback)
    await expect.poll(tries, { timeout: 30_000 }).toBe(expectedTries)
    return ensureElectron(root)
  }

  expect(ensureElectron(root)).toBe(fallback)
  expect(await startTwiceNextDay(1)).toBe(fallback)
  put(join(official, 'online'), '')
  expect(await startTwiceNextDay(2)).toBe(join(official, 'dist/electron'))
})
