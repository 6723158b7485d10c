import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'

/** The file appears whole or not at all, so a failed export never spoils the earlier one that it was to replace. */
export async function writeWhole(path: string, text: Iterable<string>, signal: AbortSignal): Promise<void> {
  const partial = join(dirname(path), `countersign-${randomUUID()}.partial`)
  const file = createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true })
  const closed = new Promise<void>((resolve) => file.once('close', resolve))
  try {
    await pipeline(text, file, { signal })
    await rename(partial, path)
  } catch (error) {
    file.destroy()
    await closed
    await rm(partial, { force: true })
    throw error
  }
}
