// @ts-check
// Packages the built console for this platform. `--out DIR` replaces release/; `--quick` hardly compresses.
import { rmSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build } from 'electron-builder'
import { ensureElectron } from '../../cli/runtime/electron.js'
import { ROOT } from '../project.js'
import { wrongFuses } from './fuses.js'
import { makeLinuxArchives } from './linux.js'

const { values } = parseArgs({ options: { out: { type: 'string' }, quick: { type: 'boolean', default: false } } })
const out = resolve(values.out ?? join(ROOT, 'release'))
const isLinux = process.platform === 'linux'

let appFolder = ''
const artifacts = await build({
  projectDir: ROOT,
  publish: 'never',
  config: {
    directories: { output: out },
    // Elsewhere electron-builder fetches the pinned version itself.
    ...(isLinux && { electronDist: dirname(ensureElectron(ROOT)) }),
    afterPack({ appOutDir }) {
      appFolder = appOutDir
      // Electron's own welcome page, which runs any script that it is given.
      if (isLinux) rmSync(join(appOutDir, 'resources/default_app.asar'), { force: true })
    },
  },
})

const program = isLinux ? 'countersign-console' : process.platform === 'win32' ? 'Countersign.exe' : 'Countersign.app'
const wrong = await wrongFuses(join(appFolder, program))
if (wrong.length > 0) throw new Error(`Do not ship this package. These fuses are wrong: ${wrong.join(', ')}.`)

console.log((isLinux ? makeLinuxArchives(appFolder, out, values.quick) : artifacts).join('\n'))
