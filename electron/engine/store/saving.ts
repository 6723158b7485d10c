import { isWriteFailure } from '../../../shared/node/sqlite/database'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { isDamaged } from './damage'

/** Reports a full disk as a result. Anything else is damage or a bug, and is thrown. */
export function saving<T>(what: string, write: () => T): Result<T> {
  try {
    return ok(write())
  } catch (error) {
    if (!isWriteFailure(error)) throw error
    return fail(`${what} was not saved: the disk is full or cannot be written. Free some space and try again.`)
  }
}

/**
 * Keeps one stored value that trips a bug from stopping everything else, at this launch and at every one after it.
 * Trouble with the database itself is still thrown, since it concerns them all.
 */
export function contained<T>(work: () => T): Result<T> {
  try {
    return ok(work())
  } catch (error) {
    if (isWriteFailure(error) || isDamaged(error)) throw error
    return fail(`an internal error (${error instanceof Error ? error.name : 'unknown'})`)
  }
}
