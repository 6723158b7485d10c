// @ts-check
// What Electron and the keychain addon need from a Linux system, by Debian's names.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { findProgram, isRoot, succeeds } from './programs.js'

export const WINDOW_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4', 'fonts-dejavu-core']
export const KEYCHAIN_PACKAGES = ['libsecret-1-dev', 'pkg-config', 'g++', 'make', 'python3']

/** @param {string} program */
export const lacksLibraries = (program) =>
  process.platform === 'linux' && /=> not found/.test(spawnSync('ldd', [program], { encoding: 'utf8' }).stdout)

/**
 * Tried in a process of its own, since Node remembers a module that it could not find.
 * @param {string} root
 */
export function keychainAddonLoads(root) {
  try {
    const addon = createRequire(join(root, 'package.json')).resolve('keytar')
    return succeeds(process.execPath, [addon], { stdio: 'ignore' })
  } catch {
    return false
  }
}

/**
 * Debian 13 and Ubuntu 24.04 renamed many libraries when they moved to 64-bit time.
 * @param {string} name
 */
const currentName = (name) =>
  name.startsWith('lib') && succeeds('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' }) ? `${name}t64` : name

/** @param {string} name */
const isInstalled = (name) =>
  [name, `${name}t64`].some((spelling) =>
    spawnSync('dpkg-query', ['-W', '-f=${Status}', spelling], { encoding: 'utf8' }).stdout?.includes('ok installed'),
  )

/**
 * Without dpkg there is no telling, and all count as missing.
 * @param {string[]} names
 */
export const notInstalled = (names) => names.filter((name) => !isInstalled(name))

/** @param {string[]} names */
export const installAdvice = (names) =>
  findProgram('apt-get')
    ? `Run this, then try again:\n\n  ${isRoot() ? '' : 'sudo '}apt-get install ${names.map(currentName).join(' ')}\n`
    : `Install your distribution's equivalents of these Debian packages, then try again:\n\n  ${names.join(' ')}\n`

/**
 * Installs only as root, and says whether it did.
 * @param {string[]} names
 */
export function installPackages(names) {
  if (!isRoot() || !findProgram('apt-get')) return false
  console.error(`Installing ${names.join(', ')}.`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  // One unreachable source fails the update, while the others may still have all that we need.
  succeeds('apt-get', ['update', '-qq'])
  const install = ['install', '-y', '-qq', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300']
  return succeeds('apt-get', [...install, ...names.map(currentName)], { env, stdio: ['ignore', 'ignore', 2] })
}
