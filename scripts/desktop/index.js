// @ts-check
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ensureElectron } from '../../cli/runtime/electron.js'
import { handOver } from '../../cli/runtime/programs.js'
import { ROOT } from '../project.js'

/**
 * Runs a script on Electron's Node, in a Linux desktop of its own: screen, session bus, keyring, notifications and
 * temporary folder. Nothing in it can reach the user's keyring or autostart folder, and all of it is deleted afterwards.
 * @param {string[]} args
 */
export async function runOnPrivateDesktop(args) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-'))
  // Without a `keyrings` folder here, gnome-keyring would fall back to the user's ~/.gnome2.
  for (const name of ['data/keyrings', 'config', 'run', 'tmp'])
    mkdirSync(join(folder, name), { recursive: true, mode: 0o700 })
  const env = {
    ...process.env,
    COUNTERSIGN_TEST_DESKTOP: folder,
    COUNTERSIGN_TEST_NODE: process.execPath,
    ELECTRON_OVERRIDE_DIST_PATH: join(ensureElectron(ROOT), '..'),
    XDG_DATA_HOME: join(folder, 'data'),
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_RUNTIME_DIR: join(folder, 'run'),
    XDG_STATE_HOME: join(folder, 'state'),
    COUNTERSIGN_STATE_DIR: join(folder, 'state/countersign'),
    TMPDIR: join(folder, 'tmp'),
    XDG_SESSION_TYPE: 'x11',
    WAYLAND_DISPLAY: undefined,
    GNOME_KEYRING_CONTROL: undefined,
  }
  const session = fileURLToPath(new URL('session.js', import.meta.url))
  const screen = ['-a', '-s', '-screen 0 1440x900x24']
  // The bus and the services that it starts are talkative, so the session gets our standard error as descriptor 4.
  const quietly = ['sh', '-c', 'exec "$@" 4>&2 2>"$COUNTERSIGN_TEST_DESKTOP/bus.log"', 'sh']
  const bus = ['dbus-run-session', '--', 'sh', '-c', 'exec "$@" 2>&4 4>&-', 'sh']
  try {
    return await handOver('xvfb-run', [...screen, ...quietly, ...bus, process.execPath, session, ...args], { env })
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  }
}
