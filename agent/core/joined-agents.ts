import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isRecord, parseJson } from '../../shared/protocol/base/json'
import { messageOf } from '../../shared/protocol/base/result'
import { nameKey } from '../../shared/protocol/drafts/fields'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import { flushFolder, hasCode, makePrivateFolder, PRIVATE_FILE, writeAtomically } from '../state/disk'
import { AgentError } from './errors'

/** What `join` keeps of an invite. `name` picks the agent on this computer, and `invitedAs` is the owner's name for it. */
export type JoinedAgent = { name: string; invitedAs: string; relay: string; secretKey: string; authTag: string }

const FORMAT = 1
const PARTS = ['name', 'invitedAs', 'relay', 'secretKey', 'authTag'] as const
const FILE_NAME = /^[0-9a-f]{32}\.json$/

const mistake = (message: string): AgentError => new AgentError('user_error', message)

export const namesOf = (agents: JoinedAgent[]): string => agents.map(({ name }) => `"${name}"`).join(', ')

/** The agents that have joined on this computer, in a file each that only this user can read. */
export class JoinedAgents {
  readonly folder: string

  constructor(stateDir: string) {
    this.folder = join(stateDir, 'agents')
  }

  /** A name can hold any character, and a file's name cannot. */
  fileOf(name: string): string {
    return join(this.folder, `${sha256Hex(nameKey(name)).slice(0, 32)}.json`)
  }

  files(): string[] {
    try {
      return readdirSync(this.folder).flatMap((name) => (FILE_NAME.test(name) ? join(this.folder, name) : []))
    } catch (error) {
      if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return []
      throw mistake(`The agents that joined here cannot be listed (${messageOf(error)}).`)
    }
  }

  /** Leaves out what cannot be read. */
  readable(): JoinedAgent[] {
    return orNone(() => this.files()).flatMap((file) => orNone(() => [read(file)]))
  }

  /** The agent with this name or, without a name, the only one. It never guesses among several. */
  choose(name?: string): JoinedAgent | undefined {
    const files = this.files()
    if (name && files.includes(this.fileOf(name))) return read(this.fileOf(name))
    if (!name && files.length < 2) return files[0] === undefined ? undefined : read(files[0])
    if (files.length === 0) throw mistake(`No agent has joined in ${this.folder}. Run \`countersign join\` first.`)
    const problem = name ? `No agent named "${name}" has joined here.` : 'Several agents have joined here.'
    throw mistake(`${problem} Choose among ${namesOf(this.readable())} with --agent or COUNTERSIGN_AGENT.`)
  }

  store(agent: JoinedAgent, { replace = false }): void {
    const [file, text] = [this.fileOf(agent.name), JSON.stringify({ format: FORMAT, ...agent })]
    try {
      makePrivateFolder(this.folder)
      if (replace) return writeAtomically(file, text)
      writeFileSync(file, text, { flag: 'wx', mode: PRIVATE_FILE, flush: true })
      flushFolder(this.folder)
    } catch (error) {
      throw mistake(`The agent's key cannot be stored (${messageOf(error)}). Check COUNTERSIGN_STATE_DIR.`)
    }
  }
}

function orNone<T>(work: () => T[]): T[] {
  try {
    return work()
  } catch {
    return []
  }
}

function read(file: string): JoinedAgent {
  let stored: unknown
  try {
    stored = parseJson(readFileSync(file, 'utf8'))
  } catch (error) {
    throw mistake(`The agent's key cannot be read (${messageOf(error)}). Run this as the user who joined.`)
  }
  if (isRecord(stored) && Number(stored.format) > FORMAT)
    throw mistake(`${file} is from a newer Countersign. Upgrade to use it.`)
  if (!isRecord(stored) || PARTS.some((part) => typeof stored[part] !== 'string'))
    throw new AgentError('key_error', `${file} is damaged. Delete it, and join with a new invite.`)
  return stored as JoinedAgent
}
