// @ts-check
// Bundles the console, the command and both libraries into dist/.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { writeLicenses } from './licenses.js'
import { manifest, ROOT } from './project.js'

/** @typedef {import('esbuild').BuildOptions} Bundle */

// proxy-agent is large and seldom needed, so it is a bundle of its own, which the others load on demand.
const PROXY_AGENT = '../electron/proxy-agent.cjs'
const alias = { 'proxy-agent': PROXY_AGENT }

/** @type {(entry: string, outfile: string) => Bundle} */
const script = (entry, outfile) => ({
  entryPoints: [entry],
  outfile,
  platform: 'node',
  target: 'node20',
  // An `import()` becomes a function that runs on first use, so a subcommand pays only for the code that it needs.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  // keytar and tiny-secp256k1 load binaries from their own folders; the last two are optional parts of ws.
  external: ['electron', 'keytar', 'tiny-secp256k1', PROXY_AGENT, 'bufferutil', 'utf-8-validate'],
  alias,
  // Names stay, so that a stack trace can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 160,
})

/** @type {(entry: string, outfile: string, platform: 'node' | 'neutral') => Bundle} */
const library = (entry, outfile, platform) => ({
  entryPoints: [entry],
  outfile,
  platform,
  target: 'es2023',
  format: 'esm',
  external: [...Object.keys(manifest().dependencies), PROXY_AGENT],
  alias,
})

/** @type {Bundle} */
const renderer = {
  entryPoints: ['renderer/main.tsx', 'renderer/index.html'],
  outdir: 'dist/renderer',
  platform: 'browser',
  target: 'chrome140',
  format: 'esm',
  // One file: each chunk would cost a round trip to the main process at launch. Lazy screens still run on first use.
  loader: { '.html': 'copy', '.woff2': 'file' },
  define: { 'process.env.NODE_ENV': '"production"' },
  minify: true,
}

const bundles = [
  script('electron/main/main.ts', 'dist/electron/main.cjs'),
  script('electron/main/preload.ts', 'dist/electron/preload.cjs'),
  script('electron/engine/worker.ts', 'dist/electron/engine.cjs'),
  script('electron/engine/ingest/curve-worker.ts', 'dist/electron/curve-worker.cjs'),
  script('electron/main/built-in-relay/process.ts', 'dist/electron/relay-process.cjs'),
  script('electron/main/identity/key-worker.ts', 'dist/electron/key-worker.cjs'),
  script('shared/node/archive/worker.ts', 'dist/electron/archive-worker.cjs'),
  script('cli/main.ts', 'dist/cli/main.cjs'),
  script('cli/hosts/mcp/serve.ts', 'dist/cli/mcp.cjs'),
  script('shared/node/archive/worker.ts', 'dist/cli/archive-worker.cjs'),
  script('relay/signature-worker.ts', 'dist/cli/signature-worker.cjs'),
  script('./node_modules/proxy-agent/dist/index.js', 'dist/electron/proxy-agent.cjs'),
  library('agent/index.ts', 'dist/agent/index.js', 'node'),
  library('shared/protocol/commands/index.ts', 'dist/commands/index.js', 'neutral'),
  renderer,
]

/** @type {(bundle: Bundle) => Promise<string[]>} */
async function inputsAfterBuilding(bundle) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    logLevel: 'warning',
    ...bundle,
    metafile: true,
  })
  return Object.keys(metafile.inputs)
}

const outcomes = await Promise.allSettled(bundles.map(inputsAfterBuilding))
// esbuild has already printed each error.
writeLicenses(outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : process.exit(1))))

// esbuild leaves the letters in a regular expression as they are. One that is not ASCII has V8 hold the whole script
// at two bytes a character, which slows every launch.
for (const path of ['dist/renderer/main.js', 'dist/electron/engine.cjs'].map((file) => join(ROOT, file))) {
  const escaped = readFileSync(path, 'utf8').replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  writeFileSync(path, escaped)
}
