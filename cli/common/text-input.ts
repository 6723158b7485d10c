import { isUtf8 } from 'node:buffer'
import { createReadStream, existsSync } from 'node:fs'
import { AgentError } from '../../agent/core/errors'
import { messageOf } from '../../shared/protocol/base/result'

const MOST_INPUT_BYTES = 1_048_576
/** One word that starts like a path or ends like a text file's name. An address does neither. */
const PATH_LIKE = /^(@\S+|(\.{0,2}|~|[a-z]:)[/\\]\S*|[^\s:]+\.(md|mdc|markdown|txt|prompt))$/i

const mistake = (message: string): AgentError => new AgentError('user_error', message)

/** `-` stands for standard input. */
export async function readTextFile(path: string): Promise<string> {
  const name = path === '-' ? 'Standard input' : `The file ${path}`
  const parts: Buffer[] = []
  let size = 0
  try {
    for await (const part of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += part.length) > MOST_INPUT_BYTES) break
      parts.push(part)
    }
  } catch (error) {
    throw mistake(`${name} cannot be read (${messageOf(error)}).`)
  }
  if (size > MOST_INPUT_BYTES) throw mistake(`${name} is over 1 MiB, which is far more than any draft holds.`)
  const bytes = Buffer.concat(parts)
  if (!isUtf8(bytes) || bytes.includes(0))
    throw mistake(`${name} is not UTF-8 text, or holds a NUL byte. Save it as UTF-8, not as UTF-16 or ANSI.`)
  return bytes.toString()
}

/** Node turns each byte of an argument that is not UTF-8 into U+FFFD, so the text that was meant is already lost. */
export function requireUndamaged(values: Record<string, unknown>, advice = ''): void {
  const [flag] = Object.entries(values).find(([, value]) => String(value).includes('\ufffd')) ?? []
  if (flag) throw mistake(`${flag} holds bytes that are not UTF-8, which would be sent as U+FFFD.${advice}`)
}

/** The prompt from `flag`, which takes its text, or from `flag`-file, which takes a path. */
export async function readPrompt(flag: string, text?: string, file?: string): Promise<string | undefined> {
  if (text !== undefined && file !== undefined) throw mistake(`Give ${flag} or ${flag}-file, not both.`)
  if (file !== undefined) return readTextFile(file)
  if (text === undefined) return undefined
  if (text === '-') return readTextFile('-')
  requireUndamaged({ [flag]: text }, ` Save the prompt as UTF-8, and name the file in ${flag}-file.`)
  const typed = text.trim()
  if (PATH_LIKE.test(typed) || (/[./\\]/.test(typed) && existsSync(typed)))
    throw mistake(`${flag} takes the prompt itself, and this looks like a path. Name a file in ${flag}-file.`)
  return text
}
