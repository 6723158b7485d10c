import type { Result } from '../protocol/base/result'

export const SCREENS = ['inbox', 'agents', 'history', 'commands', 'set-aside', 'settings'] as const
export type Screen = (typeof SCREENS)[number]

export const SCREEN_TITLES: Record<Screen, string> = {
  inbox: 'Inbox',
  agents: 'Agents',
  history: 'History',
  commands: 'Commands',
  'set-aside': 'Set aside',
  settings: 'Settings',
}

export const PASSPHRASE_MIN = 10

/** `memory` is the demo's key, which is stored nowhere. */
export type Owner = { pubkey: string; storage: 'keychain' | 'passphrase' | 'memory'; needsBackup: boolean }

/** `emptied`: the keychain answers, but no longer holds this profile's key. */
export type KeychainTrouble = 'locked' | 'missing' | 'emptied'

export type Session =
  | { phase: 'opening' }
  | { phase: 'no-key' }
  | { phase: 'needs-passphrase'; pubkey: string }
  | { phase: 'keychain-trouble'; pubkey: string; trouble: KeychainTrouble }
  /** Stored data cannot be opened. Nothing was changed. */
  | { phase: 'stopped'; message: string }
  | { phase: 'no-relay'; owner: Owner }
  | { phase: 'ready'; owner: Owner }

/** A key that the main process holds until the owner keeps or discards it. `agentName` is set for a known agent's key. */
export type StagedKey = { kind: 'encrypted' } | { kind: 'key'; pubkey: string; agentName: string | null }

/** `keychain` is set where a passphrase would get past the problem. */
export type KeepProblem = { keychain: 'locked' | 'missing' | null; message: string }

export type BuiltInRelayState = {
  url: string
  port: number
  state: 'starting' | 'running' | 'stopped' | 'port-taken' | 'failed'
  /** The cause and the fix, for the last two states. */
  problem: string | null
}

export type AppSettings = {
  /** Without the built-in relay. */
  relays: string[]
  /** Null where this profile does not use it. */
  builtIn: BuiltInRelayState | null
  notifications: boolean
  /** Null where the system cannot start this copy and profile at login. */
  startAtLogin: boolean | null
  profileFolder: string
  version: string
  /** `isFallback`: it is older than the one that this release was made for, which could not be downloaded. */
  electron: { version: string; intended: string; isFallback: boolean }
}

/** `unencrypted`: the address is ws:// to another computer, which the owner may allow. */
export type RelayProblem = { unencrypted: boolean; message: string }

export type Notice = { id: number; text: string }

export type TextFile = { name: string; text: string }

type NoArgs = Record<string, never>

export type SessionCalls = {
  /** Tries again after `keychain-trouble` or `stopped`. */
  reopen(args: NoArgs): void
  unlock(args: { passphrase: string }): Result<null>
  stageNewKey(args: NoArgs): Result<StagedKey>
  /** Takes an nsec, hex or an ncryptsec, as pasted. */
  stageKey(args: { text: string }): Result<StagedKey>
  /** Gives null when the owner cancels the file dialog. */
  stageKeyFile(args: NoArgs): Result<StagedKey | null>
  decryptStagedKey(args: { passphrase: string }): Result<StagedKey>
  discardStagedKey(args: NoArgs): void
  /** Makes the staged key, which must be this `pubkey`, the owner's. Without a passphrase it goes to the keychain. */
  keepStagedKey(args: { pubkey: string; passphrase: string | null }): Result<null, KeepProblem>
  /** Puts the open key under this passphrase, or with null in the keychain. The old form goes once the new is stored. */
  changeKeyStorage(args: { passphrase: string | null }): Result<null, KeepProblem>
  /** Gives the file's path, or null when the owner cancels the file dialog. */
  saveBackup(args: { passphrase: string }): Result<string | null>

  /** Takes the address as typed. */
  addRelay(args: { address: string; allowUnencrypted: boolean }): Result<null, RelayProblem>
  removeRelay(args: { url: string }): Result<null>
  /** Adds the built-in relay if need be, and starts it. A `port` moves it there. */
  startBuiltInRelay(args: { port?: number }): Result<null>
  stopBuiltInRelay(args: NoArgs): void
  /** Stops it and takes it off the list. What it stored stays. */
  removeBuiltInRelay(args: NoArgs): Result<null>
  networkChanged(args: NoArgs): void

  /** The first screen is on the display, so work that would have delayed it may start. */
  windowDrawn(args: NoArgs): void
  /** Gives a UTF-8 file that the owner picks, or null when they cancel. */
  openTextFile(args: NoArgs): Result<TextFile | null>

  setNotifications(args: { on: boolean }): Result<null>
  setStartAtLogin(args: { on: boolean }): Result<null>
  dismissNotice(args: { id: number }): void
  /** The page has no clipboard permission of its own. */
  copyText(args: { text: string }): void
  /** Gives the text that was copied. */
  copyDiagnostics(args: NoArgs): string
}

export type SessionTopics = {
  session: Session
  settings: AppSettings
  notices: Notice[]
  /** From a menu, the tray or a notification. `serial` grows, so that the same place can be asked for twice. */
  navigate: { screen: Screen; draftId?: string; serial: number }
}
