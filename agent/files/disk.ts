import { isUtf8 } from 'node:buffer'
import { lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { FILE_LIMITS } from '../../shared/protocol/drafts/fields'
import { parseRequest } from '../../shared/protocol/drafts/request'
import { hasCode } from '../state/disk'

export type Permissions = { mode: number; uid: number; gid: number }

/** What stands at a location. A link is never followed. */
export type Found =
  | { kind: 'nothing' }
  | { kind: 'text'; text: string; permissions: Permissions }
  | { kind: 'unsendable'; size: number; reason: 'too-large' | 'binary' }
  | { kind: 'link'; to: string }
  /** A folder, a pipe or a device. */
  | { kind: 'other' }

const isGone = (error: unknown): boolean => hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')

export function statsOf(location: string): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false })
  } catch (error) {
    if (!isGone(error)) throw error
  }
}

export function lookAt(location: string): Found {
  const stats = statsOf(location)
  if (!stats) return { kind: 'nothing' }
  try {
    if (stats.isSymbolicLink()) return { kind: 'link', to: readlinkSync(location) }
    if (!stats.isFile()) return { kind: 'other' }
    if (stats.size > FILE_LIMITS.content) return { kind: 'unsendable', size: stats.size, reason: 'too-large' }
    const bytes = readFileSync(location)
    if (!isUtf8(bytes) || bytes.includes(0)) return { kind: 'unsendable', size: bytes.length, reason: 'binary' }
    // Unlike TextDecoder, this keeps a byte order mark.
    const text = bytes.toString('utf8')
    // Line breaks and quotes take two bytes each in a draft, so the size on disk does not settle it.
    if (!parseRequest({ path: basename(location), content: text }, 'file').ok)
      return { kind: 'unsendable', size: bytes.length, reason: 'too-large' }
    return { kind: 'text', text, permissions: { mode: stats.mode & 0o777, uid: stats.uid, gid: stats.gid } }
  } catch (error) {
    if (isGone(error)) return { kind: 'nothing' }
    throw error
  }
}

/** Resolves every link in the part of a location that exists. */
export function realLocation(location: string): string {
  try {
    return realpathSync.native(location)
  } catch (error) {
    if (!isGone(error) || dirname(location) === location) throw error
    return join(realLocation(dirname(location)), basename(location))
  }
}

/** The steps from a folder down to a location, which are none for the folder itself; undefined if it lies outside. */
export function stepsFrom(folder: string, location: string): string[] | undefined {
  if (location === folder) return []
  const start = folder.endsWith(sep) ? folder : folder + sep
  return location.startsWith(start) ? location.slice(start.length).split(sep) : undefined
}
