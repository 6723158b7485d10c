// What `watch`, `run` and `held` print about files.
import type { FileEvent, HeldCopy } from '../../agent/files'
import { counted, grouped } from '../../shared/protocol/base/text'
import { FILE_LIMITS } from '../../shared/protocol/drafts/fields'
import { printJson, printLine } from '../common/output'

/** An agent that loops would otherwise fill the log with one line. */
const REPEAT_AFTER_MS = 10_000

export const copyRow = (copy: HeldCopy): object => ({
  id: copy.id,
  path: copy.path,
  location: copy.location,
  saved_at: copy.savedAt ?? null,
  size: copy.size,
  created_at: Math.floor(copy.createdAtMs / 1000),
  request_id: copy.requestId,
  status: copy.status,
  reason: copy.reason,
  comments: copy.comments,
})

const withReason = ({ status, reason }: HeldCopy): string => (reason ? `${status} (${reason})` : status)
const whereCopyIs = ({ savedAt }: HeldCopy): string => (savedAt ? ` Copy: ${savedAt}` : '')

function heldLine(copy: HeldCopy, isRemoved = false): string {
  const what = isRemoved ? 'new file' : copy.savedAt ? 'edit' : 'deletion'
  const isUndecided = copy.status === 'unsent' || copy.status === 'pending'
  const state = isUndecided ? `${what} held for review` : `this ${what} was ${withReason(copy)}`
  return `${state}; ${isRemoved ? 'it is taken out of the folder' : 'the signed version is back'}.${whereCopyIs(copy)}`
}

function lineFor(event: FileEvent): string {
  switch (event.type) {
    case 'watching':
      return `Watching ${counted(event.count, 'file')}.`
    case 'warning':
      return event.message
    case 'proposed':
      return `${event.path}: proposed as it stands, and left alone until the owner decides.${whereCopyIs(event.copy)}`
    case 'held':
      return `${event.path}: ${heldLine(event.copy, event.isRemoved)}`
    case 'decided': {
      const comments = (event.copy.comments ?? []).map(({ line, text }) => `\nLine ${line}: ${text}`)
      return `${event.path}: ${withReason(event.copy)}.${comments.join('')}`
    }
    case 'written':
      return `${event.path}: written as signed.`
    case 'removed':
      return `${event.path}: removed, as signed.`
    case 'skipped': {
      const limit = `too large to review; a draft has room for ${grouped(FILE_LIMITS.content)}`
      const why = event.reason === 'binary' ? 'not UTF-8 text' : limit
      return `${event.path}: left alone. Its ${grouped(event.size)} bytes are ${why}.`
    }
  }
}

function rowFor(event: FileEvent): object {
  if (!('copy' in event)) return event
  return { type: event.type, path: event.path, copy: copyRow(event.copy) }
}

export const isProblem = ({ type }: FileEvent): boolean => type === 'warning' || type === 'skipped'

/** Warnings always go to standard error. */
export function eventPrinter(isJson: boolean | undefined, stream: NodeJS.WriteStream): (event: FileEvent) => void {
  const lastPrintedMs = new Map<string, number>()
  return (event) => {
    if (event.type === 'held' && event.isRepeat) {
      const key = `${event.copy.id} ${event.copy.status}`
      if (Date.now() - (lastPrintedMs.get(key) ?? 0) < REPEAT_AFTER_MS) return
      lastPrintedMs.set(key, Date.now())
    }
    const to = event.type === 'warning' ? process.stderr : stream
    if (isJson) printJson(rowFor(event), to)
    else printLine(lineFor(event), to)
  }
}
