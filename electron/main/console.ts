import { join } from 'node:path'

import { app, Menu, powerMonitor } from 'electron'
import type { Screen } from '../../shared/api/session'
import { historyHandlers } from './handlers/history-handlers'
import { serve } from './ipc/serve'
import { declareAppScheme, serveBundle } from './window/app-protocol'
import { isDemo, openDemo } from './session/demo'
import { copyDiagnostics } from './desktop/diagnostics'
import { confineChromium, confineSession } from './window/hardening'
import { log, logError, logTo } from './files/log'
import { wasStartedAtLogin, WINDOWS_APP_ID } from './desktop/login-item'
import { addContextMenu, setApplicationMenu, type MenuActions } from './desktop/menus'
import { arrivalText } from './desktop/notification-text'
import { notify } from './desktop/notifications'
import { OwnerSession } from './session/owner-session'
import { claimProfile } from './session/profile-lock'
import { prepareQuitting } from './session/quitting'
import { sessionHandlers } from './handlers/session-handlers'
import { showTray } from './desktop/tray'
import { MainWindow } from './window/window'

const STILL_LISTENING = {
  title: 'Countersign is still listening',
  body: 'Click here, use the tray icon or start Countersign again to get the window back.',
}

export function startConsole(): void {
  const folder = app.getPath('userData')
  confineChromium()
  if (!claimProfile()) return
  const window = new MainWindow(folder)
  const session = new OwnerSession(folder, window.drawn, (arrivals) => {
    if (preferences.values.notifications) notifyWhenReady(arrivalText(arrivals), () => go('inbox', arrivals.newestId))
  })
  const { topics, engine, preferences } = session
  let serial = 0

  const show = (): void => void app.whenReady().then(() => window.show())
  const notifyWhenReady: typeof notify = (text, onClick) => void app.whenReady().then(() => notify(text, onClick))

  function go(screen: Screen, draftId?: string): void {
    topics.publish('navigate', { screen, draftId, serial: ++serial })
    show()
  }

  function onWindowClosed(): void {
    // With no open inbox there is nothing to listen for, and a process with no window would only mislead.
    if (isDemo || topics.get('session')?.phase !== 'ready') return app.quit()
    if (preferences.values.explainedClosing) return
    preferences.change({ explainedClosing: true })
    notify(STILL_LISTENING, show)
  }

  logTo(join(folder, 'logs', 'console.log'))
  // Electron's own handler would open a dialog that blocks quitting.
  process.on('uncaughtException', (error) => {
    logError('Uncaught', error)
    session.tell('Something went wrong inside Countersign. Copy diagnostics, in Settings, helps to report it.')
  })
  process.on('unhandledRejection', (error) => logError('Unhandled', error))
  app.setPath('sessionData', join(folder, 'chromium'))
  // Windows shows notifications only under the id that the installer gave the app's shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(WINDOWS_APP_ID)
  declareAppScheme()
  Menu.setApplicationMenu(null)

  const quit = prepareQuitting(session, window)
  const actions: MenuActions = { go, quit, copyDiagnostics: () => copyDiagnostics(topics) }
  app.on('second-instance', (_event, argv) => wasStartedAtLogin(argv) || show())
  app.on('activate', show)
  app.on('window-all-closed', onWindowClosed)
  app.on('browser-window-created', (_event, created) => addContextMenu(created))

  app.once('ready', () => {
    // Not sooner: libsecret works on another thread, and GTK's start-up changes the locale and the environment.
    void (isDemo ? openDemo(session) : session.open())
    confineSession()
    serveBundle()
    const handlers = { ...sessionHandlers(session, window), ...historyHandlers(engine, window) }
    serve({ window, topics, handlers, callEngine: engine.call })
    if (wasStartedAtLogin(process.argv)) window.markDrawn()
    else window.show()
    showIfOwnerIsNeeded(session, () => window.current || window.show())
    setApplicationMenu(actions)
    void window.drawn.then(() => {
      log(`Countersign ${app.getVersion()} is running`)
      showTray(topics, show, actions)
      powerMonitor.on('resume', () => engine.nudge('wake')).on('unlock-screen', () => engine.nudge('wake'))
    })
  })
}

/** A console without a window must not sit there deaf, behind a locked keychain or a stopped engine. */
function showIfOwnerIsNeeded({ topics }: OwnerSession, show: () => void): void {
  let phase: string | undefined
  function check(): void {
    const previous = phase
    phase = topics.get('session')?.phase
    if (phase !== previous && phase !== undefined && phase !== 'ready' && phase !== 'opening') show()
  }
  topics.listen(check)
  check()
}
