import { clipboard } from 'electron'
import type { Handlers } from '../../../shared/api/calls'
import type { SessionCalls } from '../../../shared/api/session'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { keyHandlers } from './key-handlers'
import { isDemo } from '../session/demo'
import { copyDiagnostics } from '../desktop/diagnostics'
import { setStartAtLogin } from '../desktop/login-item'
import type { OwnerSession } from '../session/owner-session'
import type { MainWindow } from '../window/window'
import { readTextFile } from '../files/text-file'
import { pickFile } from '../window/file-dialogs'

/** More than any prompt can hold, so that a text which is a little too long can still be opened and cut. */
const TEXT_FILE_LIMIT_BYTES = 256 * 1024
const NOT_IN_DEMO = fail('The demo leaves nothing behind, so it cannot do this.')

export function sessionHandlers(session: OwnerSession, window: MainWindow): Handlers<SessionCalls> {
  const { relays, preferences, engine, topics } = session

  function shown(change: Result<null>): Result<null> {
    session.refresh()
    return change
  }

  return {
    ...keyHandlers(session, window),
    reopen: () => session.open(),
    addRelay: ({ address, allowUnencrypted }) => relays.add(address, allowUnencrypted),
    removeRelay: ({ url }) => relays.remove(url),
    startBuiltInRelay: ({ port }) => (isDemo ? NOT_IN_DEMO : relays.startBuiltIn(port)),
    stopBuiltInRelay: () => relays.stopBuiltIn(),
    removeBuiltInRelay: () => relays.removeBuiltIn(),
    networkChanged: () => engine.nudge('wake'),
    windowDrawn: () => window.markDrawn(),
    async openTextFile() {
      const path = await pickFile(window, { title: 'Open a text file' })
      return path ? readTextFile(path, TEXT_FILE_LIMIT_BYTES) : ok(null)
    },
    setNotifications: ({ on }) => shown(preferences.change({ notifications: on })),
    setStartAtLogin: ({ on }) => (isDemo ? NOT_IN_DEMO : shown(setStartAtLogin(on))),
    dismissNotice: ({ id }) => session.dismiss(id),
    copyText: ({ text }) => clipboard.writeText(text),
    copyDiagnostics: () => copyDiagnostics(topics),
  }
}
