// The built-in relay's process. It has no window, never loads the keychain, and outlives the console.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, rmSync, watch } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { app } from 'electron'
import { startRelay } from '../../../relay'
import { speedUpSignatures } from '../../../shared/node/threads/signature-speed'
import { messageOf } from '../../../shared/protocol/base/result'
import { launchCommand } from '../files/bundle'
import { confineChromium } from '../window/hardening'
import { log, logError, logTo } from '../files/log'
import {
  hears,
  LOOPBACK,
  OWNER_SWITCH,
  PORT_SWITCH,
  relayCard,
  relayFolder,
  REPORT_PREFIX,
  type StartReport,
} from './control'

/** Far more than years of drafts, and little enough that an agent in a loop does not fill the disk. */
const AGENT_QUOTA_BYTES = 256 * 2 ** 20

const profile = app.getPath('userData')

function report(outcome: StartReport): void {
  // The console may have quit since it started this process.
  process.stdout.on('error', () => {})
  process.stdout.write(`\n${REPORT_PREFIX}${JSON.stringify(outcome)}\n`, () => {
    if (outcome.state !== 'running') app.exit(1)
  })
}

async function serve(port: number, owner: string): Promise<void> {
  speedUpSignatures()
  const relay = await startRelay({
    host: LOOPBACK,
    port,
    dataFolder: relayFolder(profile),
    allowedOwners: [owner],
    refusesWebPages: true,
    limits: { bytesPerKey: AGENT_QUOTA_BYTES },
    log,
  })
  const card = relayCard(profile)
  const [greeting, stopWord] = [randomUUID(), randomUUID()]
  let isStopping = false

  async function stop(): Promise<void> {
    if (isStopping) return
    isStopping = true
    await relay.close().catch((error) => logError('The relay did not close', error))
    rmSync(card.path, { force: true })
    app.exit(0)
  }

  const control = createServer(async (socket) => {
    socket.write(`${greeting}\n`)
    if (await hears(socket, stopWord)) await stop()
    else socket.destroy()
  })
  await once(control.listen(0, LOOPBACK), 'listening')
  const controlPort = (control.address() as AddressInfo).port
  const written = card.write({ port, controlPort, greeting, stopWord, owner, appVersion: app.getVersion() })
  if (!written.ok) throw new Error(written.error)

  app.on('will-quit', (event) => {
    event.preventDefault()
    void stop()
  })
  try {
    // With its profile deleted, the relay would go on saying OK to drafts that nobody can read.
    watch(relayFolder(profile), (change) => change === 'rename' && !existsSync(card.path) && stop()).on('error', stop)
  } catch (error) {
    logError('The profile cannot be watched', error)
  }
  log(`Listening on port ${port}`)
}

logTo(join(profile, 'logs', 'relay.log'))
process.on('uncaughtException', (error) => {
  logError('The relay crashed', error)
  app.exit(1)
})
app.setPath('sessionData', join(relayFolder(profile), 'chromium'))
app.disableHardwareAcceleration()
if (process.platform === 'darwin') {
  app.setActivationPolicy('accessory')
  // macOS takes this process for the running app, and wakes it when the owner opens Countersign.
  app.on('activate', () => {
    const { program, args } = launchCommand()
    spawn(program, args, { detached: true, stdio: 'ignore' }).unref()
  })
}
confineChromium()

serve(Number(app.commandLine.getSwitchValue(PORT_SWITCH)), app.commandLine.getSwitchValue(OWNER_SWITCH)).then(
  () => report({ state: 'running' }),
  (error: NodeJS.ErrnoException) => {
    logError('The relay did not start', error)
    const isTaken = [error, error.cause as NodeJS.ErrnoException].some((one) => one?.code === 'EADDRINUSE')
    report(isTaken ? { state: 'port-taken' } : { state: 'failed', cause: messageOf(error) })
  },
)
