import type { Abortable, Resolution } from '../core'

/** `unsent` waits for the relay. `unsendable` will never be a draft; its `reason` says why. */
export type CopyStatus =
  'unsent' | 'pending' | 'accepted' | 'declined' | 'superseded' | 'withdrawn' | 'expired' | 'unsendable'

/** The saved copy of one unsigned version of a watched file. */
export type HeldCopy = {
  id: string
  /** The name that the owner sees and signs. */
  path: string
  /** Where the watched file is on this computer. */
  location: string
  /** Where the copy is. Absent for a deletion, which has no text. */
  savedAt?: string
  size: number
  /** In Unix milliseconds. */
  createdAtMs: number
  requestId: string
  /** As `watch` last heard it. */
  status: CopyStatus
  reason?: string
  comments?: Resolution['comments']
}

/** `path` is always the name that the owner sees. */
export type FileEvent =
  /** Every file has been looked at once. */
  | { type: 'watching'; count: number }
  /** An unsigned version was saved, and stays in place while the owner decides. */
  | { type: 'proposed'; path: string; copy: HeldCopy }
  /**
   * An unsigned version was saved and taken out of its place. `isRepeat`: it had been saved before. `isRemoved`: there
   * is no signed text to put back.
   */
  | { type: 'held'; path: string; copy: HeldCopy; isRepeat: boolean; isRemoved?: boolean }
  | { type: 'decided'; path: string; copy: HeldCopy }
  /** The file was made what the owner signed. */
  | { type: 'written' | 'removed'; path: string }
  | { type: 'skipped'; path: string; size: number; reason: 'too-large' | 'binary' }
  | { type: 'warning'; message: string }

export type FileOptions = {
  /** Files, folders and globs. */
  paths: readonly string[]
  /** What relative paths start from. The default is the working folder. */
  cwd?: string
  /** Leaves an edit in place until the owner declines it. */
  after?: boolean
  /** What the owner sees in front of each file's name. The default is the name of the Git repository's folder. */
  project?: string
  /** Also looks at every file this often, for folders that announce no changes, such as network drives. */
  pollMs?: number
  onEvent?: (event: FileEvent) => void
}

export type WatchFilesOptions = FileOptions & Abortable

/** One file under review: the name that is signed, and its real place on this computer. */
export type WatchedFile = { path: string; location: string }
