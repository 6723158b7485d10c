import { app, Menu, nativeImage, Tray } from 'electron'
import { counted } from '../../../shared/protocol/base/text'
import type { TopicBoard } from '../ipc/topics'
import { resourcePath } from '../files/bundle'
import type { MenuActions } from './menus'

/** A count of zero is said only when it is known to be true. */
function statusOf(topics: TopicBoard): { pending: number; text: string } {
  if (topics.get('session')?.phase !== 'ready') return { pending: 0, text: 'Not listening: open the window' }
  const pending = topics.get('queue')?.pending ?? 0
  const phase = topics.get('sync')?.phase
  const doubt = phase === 'up-to-date' ? null : phase === 'problem' ? 'A relay has a problem' : 'Syncing'
  if (pending === 0) return { pending, text: doubt ?? 'No pending drafts' }
  return { pending, text: counted(pending, 'pending draft') + (doubt ? ` · ${doubt}` : '') }
}

/** The pending count in the tray, and on the dock or launcher. */
export function showTray(topics: TopicBoard, show: () => void, { go, quit }: MenuActions): void {
  const tray = new Tray(resourcePath('tray.png')).on('click', show)
  let shown: string | undefined

  function update(): void {
    const { pending, text } = statusOf(topics)
    if (text === shown) return
    shown = text
    app.setBadgeCount(pending)
    tray.setImage(nativeImage.createFromPath(resourcePath(pending > 0 ? 'tray-pending.png' : 'tray.png')))
    tray.setToolTip(`Countersign: ${text}`)
    if (process.platform === 'darwin') tray.setTitle(pending > 0 ? String(pending) : '')
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: text, click: () => go('inbox') },
        { type: 'separator' },
        { label: 'Open Countersign', click: show },
        { label: 'Settings', click: () => go('settings') },
        { label: 'Quit Countersign', click: () => quit() },
      ]),
    )
  }

  topics.listen(update)
  update()
}
