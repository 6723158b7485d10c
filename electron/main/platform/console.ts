import { join } from 'node:path'
import { app, Menu, powerMonitor } from 'electron'
import type { Screen } from '../../../shared/api/session'
import { historyHandlers } from './history-dialogs'
import { serve } from '../ipc/serve'
import { declareAppScheme, serveBundle } from './app-protocol'
import { isDemo, openDemo } from './demo'
import { copyDiagnostics } from './diagnostics'
import { confineChromium, confineSession } from './hardening'
import { log, logError, logTo } from './log'
import { wasStartedAtLogin } from './login-item'
import { addContextMenu, setApplicationMenu, type MenuActions } from './menus'
import { arrivalText } from './notification-text'
import { notify } from './notifications'
import { OwnerSession } from './owner-session'
import { prepareQuitting } from './quitting'
import { sessionHandlers } from './session-handlers'
import { showTray } from './tray'
import { MainWindow } from './window'

/** The tray talks to the desktop on the main thread, so it waits until the first screen has been drawn. */
const TRAY_DELAY_MS = 1500

const STILL_LISTENING = {
  title: 'Countersign is still listening',
  body: 'Click here, use the tray icon or start Countersign again to get the window back.',
}

export function startConsole(): void {
  // The lock is held in the profile's folder, so profiles run side by side.
  if (!app.requestSingleInstanceLock()) return app.exit(0)
  const folder = app.getPath('userData')
  const session = new OwnerSession(folder, (arrivals) => {
    if (preferences.values.notifications) notifyWhenReady(arrivalText(arrivals), () => go('inbox', arrivals.newestId))
  })
  const { topics, engine, preferences } = session
  const window = new MainWindow(folder)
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
  if (process.platform === 'win32') app.setAppUserModelId('app.countersign.console')
  confineChromium()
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
    const handlers = { ...sessionHandlers(session, window), ...historyHandlers(engine.call, () => window.current) }
    serve({ window, topics, handlers, callEngine: engine.call })
    if (!wasStartedAtLogin(process.argv)) window.show()
    showIfOwnerIsNeeded(session, () => window.current || window.show())
    setApplicationMenu(actions)
    setTimeout(() => {
      log(`Countersign ${app.getVersion()} is running`)
      showTray(topics, show, actions)
      powerMonitor.on('resume', () => engine.nudge('wake')).on('unlock-screen', () => engine.nudge('wake'))
    }, TRAY_DELAY_MS)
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
