import { hash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { isUsualProfile, launchCommand } from '../files/bundle'
import { autostartEntry } from './desktop-entry'
import { writeAtomically } from '../files/stored-file'

const BACKGROUND_FLAG = '--background'

/** The id that the Windows installer gives the app. 0.1.0 kept one login item for all profiles under it. */
export const WINDOWS_APP_ID = 'app.countersign.console'

const itemName = (): string => `countersign-${hash('sha256', app.getPath('userData')).slice(0, 8)}`
/** Electron's login items do not cover Linux, whose desktops follow the XDG Autostart specification. */
const autostartFile = (): string => join(app.getPath('appData'), 'autostart', `${itemName()}.desktop`)

export const wasStartedAtLogin = (argv: string[]): boolean => argv.includes(BACKGROUND_FLAG)

/** Null where it cannot work: macOS starts an app's bundle with no arguments, so only a package on its usual profile. */
export function startsAtLogin(): boolean | null {
  if (process.platform === 'linux') return existsSync(autostartFile())
  if (process.platform === 'darwin')
    return app.isPackaged && isUsualProfile() ? app.getLoginItemSettings().openAtLogin : null
  // `openAtLogin` would describe only the item that is named after the app.
  // The path is read as a command line here, where a space would end it.
  const { launchItems } = app.getLoginItemSettings({ path: `"${process.execPath}"` })
  return launchItems.some(({ name, enabled }) => enabled && (name === itemName() || name === WINDOWS_APP_ID))
}

export function setStartAtLogin(on: boolean): Result<null> {
  if (startsAtLogin() === null) return fail('macOS can start only the packaged app, on its usual profile, at login.')
  const { program, args } = launchCommand(BACKGROUND_FLAG)
  if (process.platform === 'linux') {
    if (on) return writeAtomically(autostartFile(), autostartEntry([program, ...args]))
    rmSync(autostartFile(), { force: true })
    return ok(null)
  }
  if (process.platform === 'win32') app.setLoginItemSettings({ name: WINDOWS_APP_ID, openAtLogin: false })
  // Electron quotes the path and the arguments itself.
  app.setLoginItemSettings({ name: itemName(), path: program, args, openAtLogin: on })
  return startsAtLogin() === on ? ok(null) : fail('The system did not allow it. Check its list of login items.')
}
