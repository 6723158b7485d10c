import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { messageOf } from '../shared/protocol/base/result'
import { printFailure } from './common/output'
import { launchConsole } from './runtime/launch.js'
import { exitCodeOf } from './runtime/programs.js'
import { installAdvice, KEYCHAIN_PACKAGES, keychainAddonLoads } from './runtime/system-packages.js'

/** Chromium reads a switch's value only after an equals sign. */
function profileSwitch(args: string[]): string[] {
  const folder = parseArgs({ args, options: { 'user-data-dir': { type: 'string' } } }).values['user-data-dir']
  return folder === undefined ? [] : [`--user-data-dir=${resolve(folder)}`]
}

/** `countersign` with no command. Electron is fetched here, on first use, so that nobody else pays for it. */
export async function openConsole(args: string[]): Promise<number> {
  let switches: string[]
  try {
    switches = profileSwitch(args)
  } catch (error) {
    return printFailure('user_error', messageOf(error))
  }
  const root = join(__dirname, '../..')
  if (!keychainAddonLoads(root)) {
    console.error(
      'The keychain addon (keytar) did not install, so the console can keep a key only under a passphrase. ' +
        'To use the keychain, install Countersign again with install scripts allowed for keytar.',
    )
    if (process.platform === 'linux') console.error(`It may need to be compiled. ${installAdvice(KEYCHAIN_PACKAGES)}`)
  }
  return exitCodeOf(() => launchConsole(root, switches))
}
