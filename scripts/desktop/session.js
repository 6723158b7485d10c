// @ts-check
// Runs inside the private desktop: starts its keyring and notification daemon, then the script in the arguments.
import { spawn, spawnSync } from 'node:child_process'
import { openSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ensureElectron } from '../../cli/runtime/electron.js'
import { handOver } from '../../cli/runtime/programs.js'
import { ROOT } from '../project.js'

/**
 * A call that came sooner would make the bus start a second daemon, with a locked keyring or no log.
 * @param {string} service
 */
async function waitForService(service) {
  const question = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.NameHasOwner']
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25))
    if (spawnSync('dbus-send', [...question, `string:${service}`]).stdout.includes('true')) return
  throw new Error(`${service} did not start on the private desktop.`)
}

const folder = process.env.COUNTERSIGN_TEST_DESKTOP
if (!folder) throw new Error('Start this through runOnPrivateDesktop.')

const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
  stdio: ['pipe', 'ignore', 'ignore'],
})
keyring.stdin.end('throwaway')
const notifier = spawn('stdbuf', ['-oL', 'dunst', '-print'], {
  stdio: ['ignore', openSync(join(folder, 'notifications'), 'a'), 'ignore'],
})

try {
  await waitForService('org.freedesktop.secrets')
  await waitForService('org.freedesktop.Notifications')
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  process.exitCode = await handOver(ensureElectron(ROOT), process.argv.slice(2), { env })
} finally {
  keyring.kill()
  notifier.kill()
}
