import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'

/** Reports a full disk as a result. Anything else is damage or a bug, and is thrown. */
export function saving<T>(what: string, write: () => T): Result<T> {
  try {
    return ok(write())
  } catch (error) {
    if (!isWriteFailure(error)) throw error
    return fail(`${what} was not saved: the disk is full or cannot be written. Free some space and try again.`)
  }
}
