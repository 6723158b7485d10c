// @ts-check
// Builds the project, then runs a TypeScript script on Electron's Node, from the project's root.
// Files beside it named *-worker.ts or *-process.ts are bundled too, as dist/FOLDER-NAME.js.
// Usage: run-typescript.js [--private-desktop] ENTRY [ARGUMENT]...
import { readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { build } from 'esbuild'
import { ensureElectron } from '../cli/runtime/electron.js'
import { exitCodeOf, handOver } from '../cli/runtime/programs.js'
import './build.js'
import { runOnPrivateDesktop } from './desktop/index.js'
import { ROOT } from './project.js'

const isPrivate = process.argv[2] === '--private-desktop'
const [entry, ...args] = process.argv.slice(isPrivate ? 3 : 2)
if (!entry) throw new Error('Name the script to run.')

process.chdir(ROOT)
const folder = dirname(entry)
const helpers = readdirSync(folder).filter((name) => /-(worker|process)\.ts$/.test(name))
await build({
  entryPoints: [entry, ...helpers.map((name) => join(folder, name))],
  // One folder below the root, like project.js, which finds the root from its own place.
  outdir: 'dist',
  entryNames: `${basename(folder)}-[name]`,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
})

const bundle = join(ROOT, 'dist', `${basename(folder)}-${basename(entry, '.ts')}.js`)
const script = ['--disable-warning=ExperimentalWarning', bundle, ...args]
const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
process.exitCode = await exitCodeOf(() =>
  isPrivate ? runOnPrivateDesktop(script) : handOver(ensureElectron(ROOT), script, { env }),
)
