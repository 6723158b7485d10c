// @ts-check
// Runs vitest on Electron's Node, which has node:sqlite. Arguments go to vitest.
import { join } from 'node:path'
import { ensureElectron } from '../cli/runtime/electron.js'
import { handOver } from '../cli/runtime/programs.js'
import { runOnPrivateDesktop } from './desktop/index.js'
import { ROOT } from './project.js'

const vitest = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--root', ROOT, ...process.argv.slice(2)]

if (process.platform === 'linux') {
  process.exitCode = await runOnPrivateDesktop(vitest)
} else {
  console.error('Running the unit tests only: the others need a throwaway keyring, which is set up on Linux alone.')
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  process.exitCode = await handOver(ensureElectron(ROOT), [...vitest, '--project', 'unit'], { env })
}
