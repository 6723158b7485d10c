import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { speedUpSignatures } from '../../shared/node/threads/signature-speed'
import { Bench } from './bench'
import { profiling } from './profile'
import { duration, timed, whole } from './report'
import { cli, sdk } from './sections/agents'
import { commands } from './sections/commands'
import { control } from './sections/control'
import { crowd } from './sections/crowd'
import { growth } from './sections/growth'
import { history } from './sections/history'
import { hosts } from './sections/hosts'
import { launch } from './sections/launch'
import { relay } from './sections/relay'
import { review } from './sections/review'
import { rewrites } from './sections/rewrites'
import { sync } from './sections/sync'
import { tenfold } from './sections/tenfold'
import { verify } from './sections/verify'
import { allowCoreDumps, launches } from './window'

const SECTIONS = {
  ...{ sync, launch, growth, review, history, control, rewrites, commands },
  ...{ verify, cli, sdk, hosts, relay, crowd, tenfold },
}
const SECTION_LIMIT_MS = 600_000

const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, profile: { type: 'boolean', default: false } },
  allowPositionals: true,
})
const scale = Number(values.scale)
if (!(scale > 0) || positionals.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error('Usage: npm run bench -- [--scale 0.1] [--profile] [SECTION]...')
  console.error(`Sections: ${Object.keys(SECTIONS).join(', ')}`)
  process.exit(2)
}

// Signatures that are timed here, as a baseline, get the setting that the console gives its own.
speedUpSignatures()
allowCoreDumps()
// Each relay that is running listens for this process's exit.
process.setMaxListeners(0)
profiling.isOn = values.profile
const bench = new Bench(scale)
const { report } = bench

let isEnding = false
async function end(): Promise<void> {
  if (isEnding) return
  isEnding = true
  const { made, failed } = launches
  if (made > 0)
    report.target('Launches that ended before their window', `${failed} of ${whole(made)}`, 'none', failed === 0)
  console.log(`\n${report.text(scale)}`)
  await bench.dispose()
  // A section that failed may have left a socket open.
  process.exit(report.hasFailures ? 1 : 0)
}

// What a failed section leaves running must not take the other sections' figures with it.
process.on('uncaughtException', (error) => report.failure('work in the background', error))
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => {
    report.failure('the rest', new Error('It was interrupted.'))
    void end()
  })

for (const [name, section] of Object.entries(SECTIONS)) {
  if (isEnding || (positionals.length > 0 && !positionals.includes(name))) continue
  console.error(name)
  const overdue = sleep(SECTION_LIMIT_MS).then(() => new Error('It took too long.'))
  const run = async (): Promise<void> => {
    const error = await Promise.race([section(bench), overdue])
    if (error) throw error
  }
  console.error(`  (took ${duration(await timed(() => bench.attempt(name, run)))})`)
}
await end()
