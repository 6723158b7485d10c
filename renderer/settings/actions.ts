// The names of the actions in Settings, which the palette offers on every screen.
import type { Owner, AppSettings } from '../../shared/api/session'

export const STOP_RELAY = 'Stop relay'

export const relayToggleLabel = (relay: AppSettings['builtIn']): string =>
  !relay ? 'Use the built-in relay' : relay.state === 'running' ? STOP_RELAY : 'Start relay'

export const switchLabel = (what: 'notifications' | 'Start at login', isOn: boolean | null): string =>
  `Turn ${what} ${isOn ? 'off' : 'on'}`

export const STORAGE_TASKS: Record<Owner['storage'], { passphrase?: string; keychain?: string }> = {
  keychain: { passphrase: 'Use a passphrase' },
  passphrase: { passphrase: 'Change passphrase', keychain: 'Use the keychain' },
  memory: {},
}

/** Each is the label of a shortcut that the screen declares. */
export const settingsActions = (
  { builtIn, notifications, startAtLogin }: AppSettings,
  { storage }: Owner,
): string[] => [
  'Add relay',
  'Reconnect to the relays',
  relayToggleLabel(builtIn),
  ...(builtIn ? ['Change port', 'Remove the built-in relay'] : []),
  ...(storage === 'memory' ? [] : ['Back up key', 'Use another key']),
  ...Object.values(STORAGE_TASKS[storage]),
  'Copy your public key',
  switchLabel('notifications', notifications),
  ...(startAtLogin === null ? [] : [switchLabel('Start at login', startAtLogin)]),
  'Copy diagnostics',
]
