import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { launchConsole } from '../../cli/runtime/launch.js'
import { exitCodeOf } from '../../cli/runtime/programs.js'
import { setStage } from './stage'
import { GUIDE } from './story'

// A signal must not end this process before it has cleaned up. Once the console runs, it is passed on to it.
let isStopping = false
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (isStopping = true))

const folder = mkdtempSync(join(tmpdir(), 'countersign-demo-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }))

async function runDemo(): Promise<number> {
  const stage = await setStage(folder)
  try {
    if (isStopping) return 0
    console.log('The demo is opening. Close its window or press Ctrl-C to end it; nothing is kept.')
    console.log(`${GUIDE}\nYou can edit the watched file yourself: ${stage.watchedFile}`)
    const args = ['--demo', `--user-data-dir=${join(folder, 'profile')}`, ...process.argv.slice(2)]
    // Interrupted, Chromium leaves its temporary files behind, so they go in our folder too.
    const env = { ...process.env, COUNTERSIGN_DEMO: stage.ticket, TMPDIR: folder }
    // The console quits when this pipe closes, so it ends even if this process is killed outright.
    const code = await launchConsole(process.cwd(), args, env, ['pipe', 'inherit', 'inherit'])
    return isStopping ? 0 : code
  } finally {
    await stage.close()
  }
}

process.exitCode = await exitCodeOf(runDemo)
