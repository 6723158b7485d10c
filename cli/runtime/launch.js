// @ts-check
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ensureElectron } from './electron.js'
import { handOver, isRoot, SetupError, succeeds } from './programs.js'
import { installAdvice, lacksLibraries, WINDOW_PACKAGES } from './system-packages.js'

const SET_USER_ID = 0o4000

/** @type {(text: string) => string} */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`

/**
 * Chromium's sandbox needs user namespaces, which Ubuntu 24.04 and many containers withhold, or a set-uid helper.
 * @param {string} electron
 */
function sandboxAdvice(electron) {
  if (process.platform !== 'linux' || isRoot()) return undefined
  const helper = join(dirname(electron), 'chrome-sandbox')
  const { uid, mode = 0 } = statSync(helper, { throwIfNoEntry: false }) ?? {}
  if ((uid === 0 && mode & SET_USER_ID) || succeeds('unshare', ['-Ur', 'true'], { stdio: 'ignore' })) return undefined
  return (
    "Countersign could not start, because this system does not let Chromium's sandbox use user namespaces. " +
    'The console holds your key, so it does not run without a sandbox. Run this once, then try again:\n\n' +
    `  sudo chown root:root ${quoted(helper)} && sudo chmod 4755 ${quoted(helper)}\n`
  )
}

/**
 * Runs the built console until it quits, and resolves with its exit code.
 * @param {string} root The folder of Countersign's package.json.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @param {import('node:child_process').StdioOptions} [stdio]
 */
export async function launchConsole(root, args, env = process.env, stdio = 'inherit') {
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY)
    throw new SetupError(
      'The console needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. ' +
        'Start it from a graphical session; `countersign --help` lists what works without one.',
    )
  const electron = ensureElectron(root)
  // Chromium refuses to run as root with its sandbox on.
  const flags = isRoot() ? ['--no-sandbox'] : []
  // Terminals inside editors built on Electron set this variable, which would turn the console into plain Node.
  const code = await handOver(electron, [root, ...flags, ...args], {
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio,
  })
  if (code === 0) return code
  if (lacksLibraries(electron))
    throw new SetupError(`Electron lacks system libraries. ${installAdvice(WINDOW_PACKAGES)}`)
  // A failed check inside Chromium ends it with SIGTRAP or SIGABRT.
  const advice = (code === 133 || code === 134) && sandboxAdvice(electron)
  if (advice) throw new SetupError(advice)
  return code
}
