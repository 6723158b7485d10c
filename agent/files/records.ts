import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isRecord, parseJson } from '../../shared/protocol/base/json'
import { AgentError, type Agent } from '../core'
import { filesFolderOf, hasCode, makePrivateFolder, PRIVATE_FILE, writeAtomically } from '../state/disk'

/** A short, stable file name for these values. */
export const idOf = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)

export function stateDirOf(agent: Agent): string {
  if (agent.stateDir) return agent.stateDir
  throw new AgentError('user_error', 'Watched files need a state folder for their copies, and stateDir is false.')
}

/** A folder of small JSON files that only this user can read. Each is replaced in one step, so a kill tears none. */
export class RecordFolder<T> {
  constructor(readonly folder: string) {}

  static of<T>(agent: Agent, name: string): RecordFolder<T> {
    return new RecordFolder(join(filesFolderOf(stateDirOf(agent), agent.pubkey), name))
  }

  locationOf(id: string): string {
    return join(this.folder, `${id}.json`)
  }

  read(id: string): T | undefined {
    try {
      const record = parseJson(readFileSync(this.locationOf(id), 'utf8'))
      return isRecord(record) ? (record as T) : undefined
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error
    }
  }

  all(): [id: string, record: T][] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : []
    return names.flatMap((name) => {
      const id = /^(\w+)\.json$/.exec(name)?.[1]
      const record = id && this.read(id)
      return id && record ? [[id, record] as [string, T]] : []
    })
  }

  write(id: string, record: T): void {
    this.writeFile(this.locationOf(id), JSON.stringify(record), PRIVATE_FILE)
  }

  writeFile(location: string, data: string | Uint8Array, mode: number): void {
    makePrivateFolder(this.folder)
    // Hundreds are written at a start, so only a caller that needs it waits for the disk.
    writeAtomically(location, data, mode, { isCache: true })
  }

  remove(id: string): void {
    rmSync(this.locationOf(id), { force: true })
  }
}
