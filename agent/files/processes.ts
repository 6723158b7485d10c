// What Linux tells about other processes. Each function says what it gives on other systems.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { hasCode } from '../state/disk'

export const HAS_PROCESS_FOLDER = process.platform === 'linux'

/** A process can end, or belong to another user, between one read and the next. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

export const processIds = (): number[] => readdirSync('/proc').map(Number).filter(Boolean)

/** From proc_pid_stat(5). Undefined once the process has ended. */
export function processFacts(pid: number): { parent: number; startTick: string } | undefined {
  const line = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ')
  return fields && fields[0] !== 'Z' ? { parent: Number(fields[1]), startTick: fields[19] ?? '' } : undefined
}

/** Undefined once the process has ended. On Linux, a later process with the same id has another mark. */
export function markOf(pid: number): string | undefined {
  if (HAS_PROCESS_FOLDER) return processFacts(pid)?.startTick
  try {
    process.kill(pid, 0)
    return 'running'
  } catch (error) {
    return hasCode(error, 'EPERM') ? 'running' : undefined
  }
}

/** The files that this user's programs have open. Empty on other systems. */
export function openFiles(): Set<string> {
  const descriptorsOf = (pid: number): string[] =>
    (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((number) => `/proc/${pid}/fd/${number}`)
  const descriptors = HAS_PROCESS_FOLDER ? processIds().flatMap(descriptorsOf) : []
  return new Set(descriptors.flatMap((descriptor) => unlessGone(() => readlinkSync(descriptor)) ?? []))
}
