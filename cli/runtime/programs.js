// @ts-check
// This folder is plain JavaScript on Node's own modules, because it also runs before anything is installed.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, join } from 'node:path'

/** A problem whose message tells the user what to do; a stack trace would add nothing. */
export class SetupError extends Error {}

export const isRoot = () => process.getuid?.() === 0

/** @param {string} name */
export const findProgram = (name) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path))

/**
 * Runs a set-up step and says whether it worked. Its output goes to standard error, which no caller parses.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export const succeeds = (command, args, options) =>
  spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options }).status === 0

/**
 * On Windows npm is a batch file, which only a shell can start.
 * @param {string[]} args
 * @param {string} cwd
 */
export const npm = (args, cwd) => succeeds('npm', args, { cwd, shell: process.platform === 'win32' })

/**
 * Runs a program in our place: it gets the terminal and our signals, and its exit code is the result.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export function handOver(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options })
  /** @type {NodeJS.Signals[]} */
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => void child.kill(signal)
  for (const signal of signals) process.on(signal, forward)
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => {
      for (const name of signals) process.off(name, forward)
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1))
    })
  })
}

/**
 * Resolves with the work's exit code, or prints its SetupError and resolves with 1.
 * @param {() => number | Promise<number>} work
 */
export async function exitCodeOf(work) {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(`\n${error.message}`)
    return 1
  }
}
