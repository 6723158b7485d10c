import { parseArgs } from 'node:util'
import { speedUpSignatures } from '../../shared/node/threads/signature-speed'
import { Bench } from './bench'
import { duration, timed } from './report'
import { cli, sdk } from './sections/agents'
import { commands } from './sections/commands'
import { crowd } from './sections/crowd'
import { history } from './sections/history'
import { launch } from './sections/launch'
import { relay } from './sections/relay'
import { review } from './sections/review'
import { sync } from './sections/sync'
import { tenfold } from './sections/tenfold'
import { verify } from './sections/verify'

const SECTIONS = { sync, launch, review, history, commands, verify, cli, sdk, relay, tenfold, crowd }

const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' } },
  allowPositionals: true,
})
const scale = Number(values.scale)
if (!(scale > 0) || positionals.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error(`Usage: npm run bench -- [--scale 0.1] [SECTION]...\nSections: ${Object.keys(SECTIONS).join(', ')}`)
  process.exit(2)
}

// The relay is held against this process's rate of signature checks, so both get the same setting.
speedUpSignatures()
const bench = new Bench(scale)
let hasFailed = false
for (const [name, section] of Object.entries(SECTIONS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue
  console.error(name)
  try {
    console.error(`  (took ${duration(await timed(() => section(bench)))})`)
  } catch (error) {
    console.error(error)
    hasFailed = true
  }
}
await bench.dispose()
console.log(`\n${bench.report.text(scale)}`)
// A section that failed may have left a socket open.
process.exit(hasFailed ? 1 : 0)
