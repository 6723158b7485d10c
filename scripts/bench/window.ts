import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../shared/protocol/base/result'
import { ConsoleWindow } from '../../test/support/console-window.js'
import { ROOT } from '../project.js'

const EVIDENCE = join(ROOT, 'test-results/failed-launches')

export const launches = { made: 0, failed: 0 }

/** Every process that this one starts inherits the limit. The consoles hold only keys made for the run. */
export function allowCoreDumps(): void {
  try {
    execFileSync('prlimit', ['--pid', String(process.pid), '--core=unlimited'], { stdio: 'ignore' })
  } catch {
    console.error('This system refuses core dumps, so a launch that dies will only be counted.')
  }
}

/** By default Linux writes a dump to the working folder. A system that collects dumps itself keeps it instead. */
function keepEvidence(error: unknown): void {
  const folder = join(EVIDENCE, `${Date.now()}`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'error.txt'), messageOf(error))
  for (const name of readdirSync(ROOT))
    if (/^core(\.\d+)?$/.test(name)) renameSync(join(ROOT, name), join(folder, name))
  console.error(`  A launch ended before its window. See ${folder}`)
}

/** A console whose launches are counted. One that fails is made once more, so that it costs no other figure. */
export class CountedWindow extends ConsoleWindow {
  /** By the system's clock: the start of the launch that gave the window. */
  launchedAt = NaN

  override launch(): Promise<void> {
    return this.#launchOnce().catch(() => this.#launchOnce())
  }

  async #launchOnce(): Promise<void> {
    launches.made++
    this.launchedAt = Date.now()
    try {
      await super.launch()
    } catch (error) {
      launches.failed++
      await this.kill()
      keepEvidence(error)
      throw error
    }
  }
}

/** The console is not yet launched, and is ended after the work. */
export function withNewProfile<T>(work: (app: CountedWindow) => Promise<T>): Promise<T> {
  const app = new CountedWindow()
  return work(app).finally(() => app.dispose())
}
