import { messageOf } from '../../protocol/base/result'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied, or another program has the file open',
  EBUSY: 'another program has the file open',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
}

/** Why an archive or report could not be read or written, as the end of a sentence. */
export const fileProblem = (error: unknown): string =>
  CAUSES[(error as { code?: string }).code ?? ''] ?? messageOf(error)
