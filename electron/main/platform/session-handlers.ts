import { clipboard } from 'electron'
import type { Handlers } from '../../../shared/api/calls'
import type { SessionCalls } from '../../../shared/api/session'
import { fail, type Result } from '../../../shared/protocol/base/result'
import { keyHandlers } from '../identity/key-handlers'
import { isDemo } from './demo'
import { copyDiagnostics } from './diagnostics'
import { setStartAtLogin } from './login-item'
import type { OwnerSession } from './owner-session'
import type { MainWindow } from './window'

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
    setNotifications: ({ on }) => shown(preferences.change({ notifications: on })),
    setStartAtLogin: ({ on }) => (isDemo ? NOT_IN_DEMO : shown(setStartAtLogin(on))),
    dismissNotice: ({ id }) => session.dismiss(id),
    copyText: ({ text }) => clipboard.writeText(text),
    copyDiagnostics: () => copyDiagnostics(topics),
  }
}
