// @ts-check
// Installs what is missing. `--tests` adds the private desktop's programs and `--package` the archiver.
// It runs on a fresh clone, so neither it nor what it imports may use a package.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureElectron } from '../cli/runtime/electron.js'
import { exitCodeOf, findProgram, npm, SetupError } from '../cli/runtime/programs.js'
import * as system from '../cli/runtime/system-packages.js'
import { ROOT } from './project.js'

/** Debian's package for each program, by the flag that asks for it. */
const PROGRAMS = {
  '--tests': {
    'xvfb-run': 'xvfb',
    xauth: 'xauth',
    'dbus-run-session': 'dbus',
    'dbus-send': 'dbus',
    'gnome-keyring-daemon': 'gnome-keyring',
    'secret-tool': 'libsecret-tools',
    dunst: 'dunst',
    git: 'git',
  },
  '--package': { 'dpkg-deb': 'dpkg' },
}

function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19))
    throw new SetupError(`Countersign needs Node 20.19 or newer, and this is ${process.versions.node}.`)
}

/** @type {(file: string) => Record<string, { version: string, optional?: boolean }>} */
const lockedPackages = (file) =>
  existsSync(join(ROOT, file)) ? JSON.parse(readFileSync(join(ROOT, file), 'utf8')).packages : {}

function installDependencies() {
  const installed = lockedPackages('node_modules/.package-lock.json')
  // npm drops keytar when it fails to compile; other optional packages are for other platforms.
  const isCurrent = Object.entries(lockedPackages('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || (optional && path !== 'node_modules/keytar') || installed[path]?.version === version,
  )
  // keytar's is the only install script that matters, and it may have to wait for system packages.
  if (!isCurrent && !npm(['ci', '--ignore-scripts', '--include=dev', '--include=optional', '--loglevel=error'], ROOT))
    throw new SetupError('`npm ci` failed; its message is above.')
}

/** keytar downloads a binary where it can, and compiles one otherwise. */
const buildKeychainAddon = () =>
  system.keychainAddonLoads(ROOT) ||
  (npm(['rebuild', 'keytar', '--ignore-scripts=false', '--loglevel=silent'], ROOT) && system.keychainAddonLoads(ROOT))

/** @param {string[]} flags */
function setUp(flags) {
  checkNode()
  installDependencies()
  const electron = ensureElectron(ROOT)
  let hasKeychain = buildKeychainAddon()

  if (process.platform === 'linux') {
    const programs = Object.entries(PROGRAMS).flatMap(([flag, all]) =>
      flags.includes(flag) ? Object.entries(all) : [],
    )
    const forTests = flags.includes('--tests') && findProgram('dpkg-query') !== undefined
    const required = new Set([
      ...programs.filter(([program]) => !findProgram(program)).map(([, name]) => name),
      ...(forTests || system.lacksLibraries(electron) ? system.notInstalled(system.WINDOW_PACKAGES) : []),
    ])
    const missing = [...required, ...(hasKeychain ? [] : system.notInstalled(system.KEYCHAIN_PACKAGES))]
    if (missing.length > 0 && !system.installPackages(missing)) {
      const message = `Some system packages are missing. ${system.installAdvice(missing)}`
      if (required.size > 0) throw new SetupError(message)
      console.error(message)
    } else if (missing.length > 0) hasKeychain ||= buildKeychainAddon()
  }

  if (hasKeychain) return 0
  const problem = 'The keychain addon could not be built; `npm rebuild keytar` shows why.'
  if (flags.length > 0) throw new SetupError(problem)
  console.error(`${problem} Until then the console can keep a key only under a passphrase.`)
  return 0
}

process.exitCode = await exitCodeOf(() => setUp(process.argv.slice(2)))
