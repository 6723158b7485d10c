import { app, dialog } from 'electron'
import { counted } from '../../../shared/protocol/base/text'
import { pause } from '../../../shared/protocol/base/time'
import { isWaitingForKeychain } from '../identity/keychain'
import type { OwnerSession } from './owner-session'
import type { MainWindow } from '../window/window'

/** Every decision is on disk already, so an engine that is slow to close is not waited for. */
const CLOSE_WITHIN_MS = 2000

function exit(): void {
  if (isWaitingForKeychain()) process.kill(process.pid, 'SIGKILL')
  app.exit(0)
}

/** Gives the owner's own Quit, which may ask first. `app.quit()`, a signal and the system's shutdown never do. */
export function prepareQuitting(session: OwnerSession, window: MainWindow): () => Promise<void> {
  const quitting = new AbortController()
  let isAsking = false

  app.on('before-quit', () => quitting.abort())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void Promise.race([session.close(), pause(CLOSE_WITHIN_MS)]).finally(exit)
  })

  return async () => {
    const unsent = session.topics.get('decisions')?.filter(({ state }) => state === 'undoable' || state === 'waiting')
    if (!unsent?.length) return app.quit()
    window.show()
    if (isAsking || !window.current) return
    isAsking = true
    const { response } = await dialog.showMessageBox(window.current, {
      type: 'warning',
      message: `${counted(unsent.length, 'decision')} not sent yet`,
      detail: 'Unsent decisions are saved, and go out when you next open Countersign. Until then, the agents wait.',
      buttons: ['Keep running', 'Quit anyway'],
      defaultId: 0,
      cancelId: 0,
      signal: quitting.signal,
    })
    isAsking = false
    if (response === 1) app.quit()
  }
}
