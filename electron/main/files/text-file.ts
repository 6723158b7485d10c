import { isUtf8 } from 'node:buffer'
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { TextFile } from '../../../shared/api/session'
import { fail, messageOf, ok, type Result } from '../../../shared/protocol/base/result'
import { grouped } from '../../../shared/protocol/base/text'

/** Refuses what is not UTF-8 rather than guess, since a wrong guess would change the text unnoticed. */
export async function readTextFile(path: string, limitBytes: number): Promise<Result<TextFile>> {
  const name = basename(path)
  let bytes: Buffer
  try {
    // Checked first, because reading a pipe or a device would never end.
    const file = await stat(path)
    if (!file.isFile()) return fail(`${name} is not an ordinary file.`)
    if (file.size > limitBytes)
      return fail(`${name} is too large: it has ${grouped(file.size)} bytes, and the limit is ${grouped(limitBytes)}.`)
    bytes = await readFile(path)
  } catch (error) {
    return fail(`${name} could not be read (${messageOf(error)}).`)
  }
  // UTF-16 with no byte order mark is valid UTF-8, but for its zeros.
  const text = isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined
  // The file may be a key.
  bytes.fill(0)
  return text === undefined ? fail(`${name} is not UTF-8 text. Save it as UTF-8 and try again.`) : ok({ name, text })
}
