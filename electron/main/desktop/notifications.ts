import { Notification } from 'electron'
import { resourcePath } from '../files/bundle'
import { log } from '../files/log'
import { escapeMarkup } from './notification-text'

const KEPT = 200

/** A notification that is garbage-collected loses its click, and a desktop may keep one in its list for days. */
const shown: Notification[] = []

export function notify({ title, body }: { title: string; body: string }, onClick: () => void): void {
  if (!Notification.isSupported()) return log('Notifications are not supported on this desktop')
  const notification = new Notification({
    title,
    body: process.platform === 'linux' ? escapeMarkup(body) : body,
    icon: resourcePath('icon.png'),
  })
  notification.on('click', onClick).on('failed', () => log('A notification failed'))
  shown.push(notification)
  if (shown.length > KEPT) shown.shift()?.close()
  notification.show()
}
