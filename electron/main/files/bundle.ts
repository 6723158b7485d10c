import { join } from 'node:path'
import { app } from 'electron'

export const bundlePath = (name: string): string => join(__dirname, name)
export const resourcePath = (name: string): string => join(__dirname, '../../resources', name)
export const RENDERER_FOLDER = join(__dirname, '../renderer')

/** Whether this is the profile that opens when no `--user-data-dir` is given. */
export const isUsualProfile = (): boolean => app.getPath('userData') === join(app.getPath('appData'), app.name)

/** The command line that starts this program again, on this profile. */
export function launchCommand(...flags: string[]): { program: string; args: string[] } {
  const args = [
    ...(app.isPackaged ? [] : [app.getAppPath()]),
    `--user-data-dir=${app.getPath('userData')}`,
    // Where this process needed it to start, as root does, so does the next.
    ...(app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : []),
    ...flags,
  ]
  return { program: process.execPath, args }
}
