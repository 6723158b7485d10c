import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs'
import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Message } from '../../shared/protocol/chat/messages'
import { isRecord, parseJson } from '../../shared/protocol/base/json'
import { nowSeconds } from '../../shared/protocol/base/time'

const FORMAT = 1
export const REMEMBERED_SECONDS = 86_400
const PRUNE_EVERY_SECONDS = 3600
const ENTRY = /^(\d+)-[0-9a-f]{64}$/

export const defaultStateFolder = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'countersign', 'bots')

/**
 * The commands that a bot has taken up, as one empty file each. Creating a file is atomic, so two processes that share
 * the folder cannot both take up the same command. Whatever is dated before `since` counts as taken.
 */
export class Ledger {
  /** True on a first start, and when the folder was lost: then nothing is known of what ran before. */
  readonly isNew: boolean
  readonly #stateFile: string

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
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
      writeFileSync(join(this.folder, `${created_at}-${id}`), '', { flag: 'wx', mode: 0o600, flush: true })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
      throw error
    }
    this.#flushFolder()
    const oldest = nowSeconds() - REMEMBERED_SECONDS
    if (oldest - since > PRUNE_EVERY_SECONDS) this.#moveSince(oldest)
    return true
  }

  #moveSince(since: number): void {
    const draft = `${this.#stateFile}.${process.pid}`
    writeFileSync(draft, JSON.stringify({ format: FORMAT, since }), { mode: 0o600, flush: true })
    renameSync(draft, this.#stateFile)
    this.#flushFolder()
    for (const name of readdirSync(this.folder))
      if (Number(ENTRY.exec(name)?.[1]) < since) rmSync(join(this.folder, name), { force: true })
  }

  #flushFolder(): void {
    // Windows cannot flush a folder.
    if (process.platform === 'win32') return
    const handle = openSync(this.folder, 'r')
    try {
      fsyncSync(handle)
    } finally {
      closeSync(handle)
    }
  }
}
