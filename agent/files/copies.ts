import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { AgentError, type Agent } from '../core'
import { flushFolder } from '../state/disk'
import { lookAt } from './disk'
import { idOf, RecordFolder } from './records'
import type { HeldCopy, WatchedFile } from './types'

/** A version that the owner signed. Null is no file. */
export type SignedVersion = { text: string | null; acceptanceId: string }

/** An unsigned version of a file, and the signed one that it was written over. */
export type Edit = { file: WatchedFile; text: string | null; over: SignedVersion | undefined }

export type CopyRecord = Omit<HeldCopy, 'savedAt'> & {
  /** `idOf` the text, which the record itself does not hold. */
  textId: string
  isDeletion: boolean
  /** The text that the edit started from. It is dropped once the draft is decided. */
  base?: string | null
  /** The edit was taken out of its place when it was saved. */
  isHeld: boolean
}

export const isUndecided = ({ status }: CopyRecord): boolean => status === 'unsent' || status === 'pending'

/** The same edit over the same signed version has the same id, so an agent that loops makes one copy and one draft. */
const idOfEdit = ({ file, text, over }: Edit): string => idOf(file.path, file.location, text, over?.acceptanceId)

/** The saved copies of one agent's edits. Nothing here ever deletes one. */
export class Copies {
  readonly #records: RecordFolder<CopyRecord>

  constructor(agent: Agent) {
    this.#records = RecordFolder.of(agent, 'held')
  }

  read(id: string): CopyRecord | undefined {
    return this.#records.read(id)
  }

  find(edit: Edit): CopyRecord | undefined {
    return this.read(idOfEdit(edit))
  }

  /** Oldest first. */
  all(): CopyRecord[] {
    const records = this.#records.all().map(([, record]) => record)
    return records.sort((a, b) => a.createdAtMs - b.createdAtMs)
  }

  /** Saves an edit, as one that has yet to be sent. */
  add(edit: Edit, isHeld: boolean): CopyRecord {
    const { file, text, over } = edit
    const record = this.#newRecord(idOfEdit(edit), file, Buffer.byteLength(text ?? ''))
    const copy = { ...record, textId: idOf(text), isDeletion: text === null, base: over?.text ?? null, isHeld }
    this.#saveText(copy, text)
    this.#records.write(copy.id, copy)
    return copy
  }

  /** Saves what cannot be a draft, durably. */
  addUnsendable(file: WatchedFile, bytes: Uint8Array, reason: string): CopyRecord {
    const record = this.#newRecord(idOf(randomUUID()), file, bytes.length)
    const copy: CopyRecord = { ...record, status: 'unsendable', reason }
    this.#records.writeFile(this.#savedAt(copy), bytes, 0o400)
    this.#records.write(copy.id, copy)
    this.#flush(copy)
    return copy
  }

  /** Call this before the copy becomes the only one. */
  makeDurable(copy: CopyRecord, text: string | null): void {
    this.#saveText(copy, text)
    this.#flush(copy)
  }

  update(id: string, changes: Partial<CopyRecord>): CopyRecord | undefined {
    const before = this.read(id)
    if (!before) return undefined
    const after = { ...before, ...changes }
    if (!isUndecided(after)) delete after.base
    this.#records.write(id, after)
    return after
  }

  /** Undefined if the copy has been removed or changed by hand. */
  textOf(copy: CopyRecord): string | null | undefined {
    if (copy.isDeletion) return null
    const found = lookAt(this.#savedAt(copy))
    return found.kind === 'text' && idOf(found.text) === copy.textId ? found.text : undefined
  }

  describe(copy: CopyRecord): HeldCopy {
    const { textId: _id, base: _base, isHeld: _held, isDeletion, ...described } = copy
    return isDeletion ? described : { ...described, savedAt: this.#savedAt(copy) }
  }

  #newRecord(id: string, { path, location }: WatchedFile, size: number): CopyRecord {
    const draft = { requestId: randomUUID(), status: 'unsent' as const }
    return { id, path, location, size, createdAtMs: Date.now(), ...draft, textId: '', isDeletion: false, isHeld: true }
  }

  #savedAt({ id, location }: CopyRecord): string {
    return join(this.#records.folder, `${id}-${basename(location).slice(-60)}`)
  }

  #saveText(copy: CopyRecord, text: string | null): void {
    if (text !== null && this.textOf(copy) !== text) this.#records.writeFile(this.#savedAt(copy), text, 0o400)
  }

  #flush(copy: CopyRecord): void {
    // A file is flushed just as a folder is.
    if (!copy.isDeletion) flushFolder(this.#savedAt(copy))
    flushFolder(this.#records.locationOf(copy.id))
    flushFolder(this.#records.folder)
  }
}

/** The copies that `watch` has saved on this computer, newest first. Those removed by hand are left out. */
export function heldCopies(agent: Agent): HeldCopy[] {
  const copies = new Copies(agent)
  const described = copies.all().map((copy) => copies.describe(copy))
  return described.filter(({ savedAt }) => !savedAt || existsSync(savedAt)).reverse()
}

/** The bytes of one copy. The start of its id is enough. */
export function readHeldCopy(agent: Agent, typedId: string): Uint8Array {
  const start = typedId.trim().toLowerCase()
  const [copy, ...others] = heldCopies(agent).filter(({ id }) => start && id.startsWith(start))
  if (!copy) throw new AgentError('user_error', `No copy has the id ${typedId}. \`countersign held\` lists them.`)
  if (others.length > 0) throw new AgentError('user_error', `Several ids start with ${start}. Give more of it.`)
  if (!copy.savedAt) throw new AgentError('user_error', `${copy.id} is the deletion of ${copy.path}, and has no text.`)
  return readFileSync(copy.savedAt)
}
