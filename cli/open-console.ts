import { join } from 'node:path'
import { launchConsole } from './runtime/launch.js'
import { exitCodeOf } from './runtime/programs.js'
import { installAdvice, KEYCHAIN_PACKAGES, keychainAddonLoads } from './runtime/system-packages.js'

/** `countersign` with no arguments. Electron is fetched here, on first use, so that nobody else pays for it. */
export function openConsole(): Promise<number> {
  const root = join(__dirname, '../..')
  if (!keychainAddonLoads(root)) {
    console.error(
      'The keychain addon (keytar) did not install, so the console can keep a key only under a passphrase. ' +
        'To use the keychain, install Countersign again with install scripts allowed for keytar.',
    )
    if (process.platform === 'linux') console.error(`It may need to be compiled. ${installAdvice(KEYCHAIN_PACKAGES)}`)
  }
  return exitCodeOf(() => launchConsole(root, []))
}
