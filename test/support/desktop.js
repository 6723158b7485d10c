// The private desktop that scripts/test.js sets up.
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ensureElectron } from '../../cli/runtime/electron.js'
import { ROOT } from '../../scripts/project.js'

export { sleep }

function desktopFolder() {
  const folder = process.env.COUNTERSIGN_TEST_DESKTOP
  if (!folder) throw new Error('Run this with `node scripts/test.js`, which keeps it away from your own keyring.')
  return folder
}

export const electronProgram = () => ensureElectron(ROOT)

/** A new folder, deleted with the desktop. */
export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'scratch-'))

/** Our environment with some changes, without what makes Electron act as Node. `undefined` removes a variable. */
export function appEnvironment(changes = {}) {
  desktopFolder()
  const variables = Object.entries({ ...process.env, ELECTRON_RUN_AS_NODE: undefined, NODE_ENV: undefined, ...changes })
  return Object.fromEntries(variables.filter(([, value]) => value !== undefined))
}

/** Resolves with the probe's first truthy answer. */
export async function until(what, probe, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(20)) {
    const answer = await probe()
    if (answer) return answer
  }
  throw new Error(`Gave up waiting for ${what} after ${seconds} s.`)
}

/** Returns a function that lists the desktop notifications shown since this call, as `{ summary, body }`. */
export function watchNotifications() {
  const printed = /^\tsummary: '(?<summary>.*?)'\n\tbody: '(?<body>.*?)'\n\ticon/gms
  const log = () => readFileSync(join(desktopFolder(), 'notifications'), 'utf8')
  const start = log().length
  return () => [...log().slice(start).matchAll(printed)].map(({ groups }) => ({ ...groups }))
}

/** The processes that were started on this scratch folder. The built-in relay is one, and outlives its console. */
export function processesUsing(folder) {
  const isUsing = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(folder)
    } catch {
      // It ended while we were listing.
      return false
    }
  }
  return readdirSync('/proc').map(Number).filter(Boolean).filter(isUsing)
}

/** SIGKILL for a process, or for a group if negative, that may have ended already. */
export function killNow(pid) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch (error) {
    if (error.code !== 'ESRCH') throw error
  }
}

export const endProcessesUsing = (folder) =>
  until('the processes of a profile to end', () => processesUsing(folder).map(killNow).length === 0)
