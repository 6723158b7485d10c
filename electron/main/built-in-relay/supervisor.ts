import { spawn } from 'node:child_process'
import { hash } from 'node:crypto'
import { closeSync, openSync, readdirSync } from 'node:fs'
import { createServer } from 'node:net'
import { devNull, homedir } from 'node:os'
import { createInterface } from 'node:readline'
import { app } from 'electron'
import pLimit from 'p-limit'
import type { BuiltInRelayState } from '../../../shared/api/session'
import { messageOf } from '../../../shared/protocol/base/result'
import { isUsualProfile, launchCommand } from '../files/bundle'
import { log } from '../files/log'
import { findRelayProcess, LOOPBACK, OWNER_SWITCH, PORT_SWITCH, RELAY_FLAG, REPORT_PREFIX } from './control'
import type { RunningProcess, StartReport } from './control'

const USUAL_PORT = 7447
const PORT_SPREAD = 500
const START_WITHIN_MS = 60_000
/** A relay that ends twice within this time is not started a third time. */
const CRASH_LOOP_MS = 30_000

const isFree = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const server = createServer().on('error', () => resolve(false))
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)))
  })

/** Other profiles begin at a port that their path gives, so that they keep clear of a relay that is stopped just now. */
export async function firstFreePort(profile: string): Promise<number> {
  const first =
    USUAL_PORT + (isUsualProfile() ? 0 : 1 + (hash('sha256', profile, 'buffer').readUInt16BE() % PORT_SPREAD))
  for (let port = first; port < first + PORT_SPREAD; port++) if (await isFree(port)) return port
  return first
}

/**
 * On Linux a child inherits every descriptor that Chromium, or whatever started the console, left open: pipes that a
 * caller waits on, and the lock that makes the console a single instance. Each is covered with /dev/null.
 */
const descriptorCount = (): number =>
  process.platform === 'linux' ? Math.max(...readdirSync('/proc/self/fd').map(Number)) + 1 : 3

function launch(port: number, owner: string): Promise<StartReport> {
  const { program, args } = launchCommand(RELAY_FLAG)
  // Without a display connection, the relay survives the end of the desktop session.
  const headless = process.platform === 'linux' ? ['--ozone-platform=headless', '--disable-gpu'] : []
  const nothing = openSync(devNull, 'r+')
  const stdio = Array.from({ length: descriptorCount() }, (_, fd) => (fd === 1 ? 'pipe' : nothing))
  const options = { detached: true, stdio, cwd: homedir() }
  const child = spawn(
    program,
    [...args, ...headless, `--${PORT_SWITCH}=${port}`, `--${OWNER_SWITCH}=${owner}`],
    options,
  )
  closeSync(nothing)
  child.unref()
  const deadline = setTimeout(() => child.kill('SIGKILL'), START_WITHIN_MS)
  return new Promise<StartReport>((resolve) => {
    child.on('error', (error) => resolve({ state: 'failed', cause: error.message }))
    child.on('close', (code, signal) => resolve({ state: 'failed', cause: `Its process ended (${signal ?? code}).` }))
    if (!child.stdout) return
    createInterface(child.stdout).on('line', (line) => {
      if (line.startsWith(REPORT_PREFIX)) resolve(JSON.parse(line.slice(REPORT_PREFIX.length)))
    })
  }).finally(() => clearTimeout(deadline))
}

/** The console's view of the built-in relay's process, which an earlier console may have started. */
export class BuiltInRelay {
  state: BuiltInRelayState | null = null
  #process: RunningProcess | null = null
  readonly #inTurn = pLimit(1)
  #crashedAt = 0

  constructor(
    readonly profile: string,
    readonly onChange: () => void,
  ) {}

  /** A relay that is running for another port, owner or release is replaced. */
  start(port: number, owner: string): Promise<void> {
    this.#enter(port, 'starting')
    return this.#inTurn(() =>
      this.#start(port, owner).catch((error) => this.#enter(port, 'failed', `It did not start. ${messageOf(error)}`)),
    )
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#stop()
      if (this.state) this.#enter(this.state.port, 'stopped')
    })
  }

  async #start(port: number, owner: string): Promise<void> {
    const card = (this.#process ?? (await this.#attach(owner)))?.card
    if (card?.port === port && card.owner === owner && card.appVersion === app.getVersion())
      return this.#enter(port, 'running')
    await this.#stop()
    const report = await launch(port, owner)
    if (await this.#attach(owner)) return this.#enter(port, 'running')
    if (report.state !== 'port-taken')
      return this.#enter(
        port,
        'failed',
        `It did not start. ${'cause' in report ? report.cause : 'It does not answer.'}`,
      )
    const fix = 'Quit that program and start the relay again, or choose another port and give agents the new address.'
    this.#enter(port, 'port-taken', `Port ${port} is taken by another program or profile. ${fix}`)
  }

  async #stop(): Promise<void> {
    const running = this.#process
    this.#process = null
    await running?.stop()
  }

  async #attach(owner: string): Promise<RunningProcess | null> {
    const running = (this.#process = await findRelayProcess(this.profile))
    void running?.ended.then(() => running === this.#process && this.#recover(running.card.port, owner))
    return running
  }

  #recover(port: number, owner: string): void {
    this.#process = null
    const isLooping = Date.now() - this.#crashedAt < CRASH_LOOP_MS
    this.#crashedAt = Date.now()
    if (isLooping) this.#enter(port, 'failed', 'It keeps ending. logs/relay.log in the profile folder may say why.')
    else void this.start(port, owner)
  }

  #enter(port: number, state: BuiltInRelayState['state'], problem: string | null = null): void {
    if (state !== 'starting') log(`Built-in relay: ${state}`)
    this.state = { url: `ws://${LOOPBACK}:${port}`, port, state, problem }
    this.onChange()
  }
}
