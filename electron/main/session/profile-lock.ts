import { resolve } from 'node:path'
import { app, dialog } from 'electron'
import { writeProblem } from '../files/stored-file'

function refuse(folder: string, cause: string): void {
  const message = `Countersign cannot write to its profile folder, ${folder} (${cause}).`
  const detail = 'Check that the folder is yours, that it is not read-only, and that the disk has space.'
  console.error(`${message} ${detail}`)
  app.on('before-quit', () => app.exit(1))
  void app
    .whenReady()
    .then(() => dialog.showMessageBox({ type: 'error', title: app.name, message, detail }))
    .finally(() => app.exit(1))
}

/**
 * Takes the lock in the profile's folder, so that profiles run side by side and each runs once. Otherwise this process
 * ends: quietly if another console has the profile, since that one then shows its window, or else with the cause.
 */
export function claimProfile(): boolean {
  const folder = app.getPath('userData')
  const asked = resolve(app.commandLine.getSwitchValue('user-data-dir') || folder)
  // Given a folder that it cannot make, Electron would open the usual profile in its place.
  const askedProblem = asked === folder ? undefined : writeProblem(asked)
  if (!askedProblem && app.requestSingleInstanceLock()) return true
  const cause = askedProblem ?? writeProblem(folder)
  if (cause) refuse(asked, cause)
  else app.exit(0)
  return false
}
