import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'

export const LOG_LIMIT_BYTES = 512 * 1024
const LINE_LIMIT = 1000

/** Callers log no payload. This is the second line of defence: keys, ids and ciphertext are all long runs. */
const LONG_RUN = /[A-Za-z0-9+=]{40,}/g

let logFile: string | undefined

export const logTo = (file: string): void => void (logFile = file)

/** Keeps two files of at most LOG_LIMIT_BYTES each. */
export function log(message: string): void {
  if (!logFile) return
  const text = message.replace(LONG_RUN, '[removed]').replace(/\p{Cc}+/gu, ' ')
  const line = `${new Date().toISOString()} ${text.slice(0, LINE_LIMIT)}\n`
  try {
    mkdirSync(dirname(logFile), { recursive: true, mode: 0o700 })
    const size = statSync(logFile, { throwIfNoEntry: false })?.size ?? 0
    if (size + Buffer.byteLength(line) > LOG_LIMIT_BYTES) renameSync(logFile, `${logFile}.1`)
    appendFileSync(logFile, line, { mode: 0o600 })
  } catch {
    // A full disk must not stop the work that was being logged.
  }
}

/** An error's message may quote the data that caused it, so only its kind and its place in the code are kept. */
export function logError(what: string, error: unknown): void {
  if (!(error instanceof Error)) return log(what)
  const { name, code = '', stack = '', message } = error as NodeJS.ErrnoException
  const places = stack.replace(message, '').match(/[\w-]+\.c?js:\d+:\d+/g) ?? []
  log(`${what}: ${name} ${code} at ${places.slice(0, 5).join(' < ')}`)
}

export function recentLogLines(count: number): string[] {
  if (!logFile || !statSync(logFile, { throwIfNoEntry: false })) return []
  return readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-count)
}
