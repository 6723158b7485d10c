import { existsSync } from 'node:fs'
import { build } from 'esbuild'

const node = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['electron', 'keytar', 'tiny-secp256k1', 'bufferutil', 'utf-8-validate'],
}
const script = (entry, outfile) => ({ ...node, entryPoints: [entry], outfile, format: 'cjs' })
const library = (entry, outfile) => ({ ...node, entryPoints: [entry], outfile, format: 'esm', packages: 'external' })

const bundles = [
  script('electron/engine/worker.ts', 'dist/electron/engine.cjs'),
  script('electron/sync/check-worker.ts', 'dist/electron/check-worker.cjs'),
  script('cli/main.ts', 'dist/cli/main.cjs'),
  script('cli/verify-worker.ts', 'dist/cli/verify-worker.cjs'),
  library('agent/index.ts', 'dist/agent/index.js'),
  { ...library('shared/commands/index.ts', 'dist/commands/index.js'), platform: 'neutral' },
]

await Promise.all(bundles.filter(({ entryPoints }) => existsSync(entryPoints[0])).map((bundle) => build(bundle)))
