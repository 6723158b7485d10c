import type { FileOptions } from '../../agent/files'
import { readTimeoutMs } from '../common/input'

export type FileFlags = { after?: boolean; project?: string; poll?: string }

export const fileOptions = (paths: string[], { after, project, poll }: FileFlags): FileOptions => ({
  paths,
  after,
  project,
  pollMs: readTimeoutMs(poll, '--poll'),
})
