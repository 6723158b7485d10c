import { hash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { launchCommand } from './bundle'
import { autostartEntry } from './desktop-entry'
import { writeAtomically } from './stored-file'

const BACKGROUND_FLAG = '--background'

const itemName = (): string => `countersign-${hash('sha256', app.getPath('userData')).slice(0, 8)}`
/** Electron's login items do not cover Linux, whose desktops follow the XDG Autostart specification. */
const autostartFile = (): string => join(app.getPath('appData'), 'autostart', `${itemName()}.desktop`)

/** macOS takes no arguments. Windows joins them with spaces as they are. */
function loginItem(): { path: string; args: string[] } {
  const { program, args } = launchCommand(BACKGROUND_FLAG)
  return { path: program, args: args.map((argument) => `"${argument}"`) }
}

export const wasStartedAtLogin = (argv: string[]): boolean => argv.includes(BACKGROUND_FLAG)

export const startsAtLogin = (): boolean =>
  process.platform === 'linux' ? existsSync(autostartFile()) : app.getLoginItemSettings(loginItem()).openAtLogin

export function setStartAtLogin(on: boolean): Result<null> {
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ ...loginItem(), openAtLogin: on })
    return startsAtLogin() === on ? ok(null) : fail('The system did not allow it. Check its list of login items.')
  }
  const { program, args } = launchCommand(BACKGROUND_FLAG)
  if (on) return writeAtomically(autostartFile(), autostartEntry([program, ...args]))
  rmSync(autostartFile(), { force: true })
  return ok(null)
}
