import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Message } from '../../shared/protocol/chat/messages'
import { isRecord, parseJson } from '../../shared/protocol/base/json'
import { nowSeconds } from '../../shared/protocol/base/time'
import { flushFolder, hasCode, makePrivateFolder, PRIVATE_FILE, systemStateDir, writeAtomically } from '../state/disk'

const FORMAT = 1
export const REMEMBERED_SECONDS = 86_400
const PRUNE_EVERY_SECONDS = 3600
const ENTRY = /^(\d+)-[0-9a-f]{64}$/

export const defaultStateFolder = (): string => join(systemStateDir(), 'bots')

/**
 * The commands that a bot has taken up, as one empty file each. Creating a file is atomic, so two processes that share
 * the folder cannot both take up the same command. Whatever is dated before `since` counts as taken.
 */
export class CommandClaims {
  /** True on a first start, and when the folder was lost: then nothing is known of what ran before. */
  readonly isNew: boolean
  readonly #stateFile: string

  constructor(readonly folder: string) {
    makePrivateFolder(folder)
    this.#stateFile = join(folder, 'state.json')
    this.isNew = !existsSync(this.#stateFile)
    this.#moveSince(this.isNew ? nowSeconds() : Math.max(this.since, nowSeconds() - REMEMBERED_SECONDS))
  }

  /** Read from disk each time, since another process may have pruned the folder. */
  get since(): number {
    const state = parseJson(readFileSync(this.#stateFile, 'utf8'))
    if (isRecord(state) && Number(state.format) > FORMAT)
      throw new Error(`${this.#stateFile} is from a newer Countersign. Upgrade to use it.`)
    if (isRecord(state) && typeof state.since === 'number') return state.since
    throw new Error(`${this.#stateFile} is damaged. Delete it, and the bot will run only commands sent from then on.`)
  }

  /** True once for each message, and only when that is on disk. */
  claim({ id, created_at }: Message): boolean {
    const { since } = this
    if (created_at < since) return false
    try {
      writeFileSync(join(this.folder, `${created_at}-${id}`), '', { flag: 'wx', mode: PRIVATE_FILE, flush: true })
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false
      throw error
    }
    flushFolder(this.folder)
    const oldest = nowSeconds() - REMEMBERED_SECONDS
    if (oldest - since > PRUNE_EVERY_SECONDS) this.#moveSince(oldest)
    return true
  }

  #moveSince(since: number): void {
    writeAtomically(this.#stateFile, JSON.stringify({ format: FORMAT, since }))
    for (const name of readdirSync(this.folder))
      if (Number(ENTRY.exec(name)?.[1]) < since) rmSync(join(this.folder, name), { force: true })
  }
}
