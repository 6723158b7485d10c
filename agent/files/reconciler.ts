// Compares one file with what the owner signed, and acts on the difference. It goes by what is on disk now, never by
// what was announced, so it may run at any time and any number of times: after an edit, a verdict or a restart.
import { readFileSync } from 'node:fs'
import type { Agent } from '../core'
import { isUndecided, type Copies, type CopyRecord, type Edit, type SignedVersion } from './copies'
import type { Found, Permissions } from './disk'
import { idOf, RecordFolder } from './records'
import type { EditSender } from './sender'
import type { Seen, Swaps } from './swaps'
import type { FileEvent, WatchedFile } from './types'

/** What is remembered of a file between runs. */
type FileRecord = {
  /** The signed version that last stood here. It tells a file that is merely out of date from an edited one. */
  placed?: SignedVersion
  permissions?: Permissions
  /** Whether the file may stay as it is until the owner first decides on it. */
  isFirstVersion?: boolean
  /** The copy of an unsigned version that was left in place. */
  standingCopyId?: string
  /** The `textId` of each version that was left in place since the signed one, oldest first. */
  stoodTextIds?: string[]
}

export type FileComparison = {
  file: WatchedFile
  found: Found & { kind: 'nothing' | 'text' }
  signed: SignedVersion | undefined
  /** The user named this very file, so its first appearance is a first version, not an edit to a folder. */
  isNamed: boolean
}

type Parts = { copies: Copies; swaps: Swaps; sender: EditSender; emit: (event: FileEvent) => void; isAfter: boolean }

const recordId = ({ path, location }: WatchedFile): string => idOf(path, location)

export class Reconciler {
  readonly #records: RecordFolder<FileRecord>
  readonly #startedAtMs = Date.now()

  constructor(
    agent: Agent,
    readonly parts: Parts,
  ) {
    this.#records = RecordFolder.of(agent, 'files')
  }

  /** For a file that was already there when its path was first named. */
  markFirstVersion(file: WatchedFile): void {
    if (!this.#records.read(recordId(file))) this.#records.write(recordId(file), { isFirstVersion: true })
  }

  reconcile(comparison: FileComparison): void {
    const id = recordId(comparison.file)
    const before = this.#records.read(id) ?? {}
    // Without the owner's word for it, the remembered version cannot be enforced: the file is proposed afresh.
    const isForgotten = before.placed && !comparison.signed
    const [after, event] = this.#act(comparison, isForgotten ? { isFirstVersion: true } : before)
    if (JSON.stringify(after) !== JSON.stringify(before)) this.#records.write(id, after)
    if (event) this.parts.emit(event)
  }

  /** A link holds no text of its own, so there is nothing to save. */
  replaceLink(file: WatchedFile, signed: SignedVersion): void {
    const { permissions } = this.#records.read(recordId(file)) ?? {}
    this.parts.swaps.replace(file, { text: null }, { text: signed.text, permissions })
  }

  /** Saves text that was written to a file after it had been moved aside. */
  holdLateText(file: WatchedFile, text: string, seen: Seen): string | undefined {
    const { copies, sender, emit } = this.parts
    const over = this.#records.read(recordId(file))?.placed
    const [copy, isNew] = text === over?.text ? [] : this.#save({ file, text, over }, true)
    if (copy) copies.makeDurable(copy, text)
    if (seen.copyId && text.startsWith(seen.text ?? '')) sender.takeBack(seen.copyId)
    if (copy && isNew) emit({ type: 'held', path: file.path, copy: copies.describe(copy), isRepeat: false })
    return isNew ? copy?.id : undefined
  }

  holdLateUnsendable(file: WatchedFile, aside: string): void {
    const { copies, emit } = this.parts
    const copy = copies.addUnsendable(file, readFileSync(aside), 'It is too large, or is not text.')
    emit({ type: 'held', path: file.path, copy: copies.describe(copy), isRepeat: false })
  }

  #act({ file, found, signed, isNamed }: FileComparison, record: FileRecord): [FileRecord, FileEvent?] {
    const { copies, swaps, sender, isAfter } = this.parts
    const { path } = file
    const text = found.kind === 'text' ? found.text : null
    const wanted = signed?.text ?? null
    const isEdited = text !== (record.placed?.text ?? null)
    // An editor that saves by renaming may drop the mode, so the signed version goes back with the one that it had.
    const keepsOwn =
      found.kind === 'nothing' || (isEdited && text !== wanted && typeof record.placed?.text === 'string')
    const permissions = keepsOwn ? record.permissions : found.permissions
    const settled: FileRecord = signed
      ? { placed: signed, permissions }
      : { ...record, permissions, standingCopyId: undefined }
    const standing = record.standingCopyId ? copies.read(record.standingCopyId) : undefined
    if (standing?.textId === idOf(wanted)) sender.takeBackIfUnanswered(standing.id)
    if (text === wanted) return [settled]

    const putSigned = (copyId?: string): boolean => swaps.replace(file, { text, copyId }, { text: wanted, permissions })
    if (!isEdited) return putSigned() ? [settled, { type: wanted === null ? 'removed' : 'written', path }] : [record]

    const isFirstVersion = !signed && (record.isFirstVersion ?? isNamed)
    const mayStand = isFirstVersion || isAfter
    const isStanding = standing?.textId === idOf(text) && !(isFirstVersion && this.#hasLapsed(standing))
    const [copy, isNew] = isStanding ? [standing, false] : this.#save({ file, text, over: record.placed }, !mayStand)

    const isRefused = isFirstVersion ? copy.status === 'declined' : !isUndecided(copy) && copy.status !== 'accepted'
    // A new signature takes the file's place, unless it accepts an earlier edit that the standing one was built on.
    const stood = record.stoodTextIds ?? []
    const signedAt = stood.indexOf(idOf(wanted))
    const isNewlySigned = signed?.acceptanceId !== record.placed?.acceptanceId
    if (mayStand && !isRefused && (!isNewlySigned || (isAfter && signedAt >= 0))) {
      // The owner needs the file as it stands, not each version that came and went while their queue was full.
      if (!isStanding && standing?.status === 'unsent' && sender.isFull(path)) sender.takeBack(standing.id)
      const stoodTextIds = [...new Set([...stood.slice(signedAt + 1), copy.textId])]
      const left = { placed: signed, permissions, isFirstVersion, standingCopyId: copy.id, stoodTextIds }
      return [left, isNew ? { type: 'proposed', path, copy: copies.describe(copy) } : undefined]
    }

    copies.makeDurable(copy, text)
    const after = putSigned(isNew ? copy.id : undefined)
      ? { ...settled, isFirstVersion: signed ? undefined : false }
      : record
    if (isStanding && isNewlySigned) return [after, { type: wanted === null ? 'removed' : 'written', path }]
    return [after, { type: 'held', path, copy: copies.describe(copy), isRepeat: !isNew, isRemoved: wanted === null }]
  }

  /** A first version whose draft ended with neither yes nor no stays in place, and is proposed again at each start. */
  #hasLapsed(copy: CopyRecord): boolean {
    return ['superseded', 'withdrawn', 'expired'].includes(copy.status) && copy.createdAtMs < this.#startedAtMs
  }

  /** Gives the copy, and whether it is new. What is pending or was declined is not sent a second time. */
  #save(edit: Edit, isHeld: boolean): [CopyRecord, boolean] {
    const { copies, sender } = this.parts
    const earlier = copies.find(edit)
    if (earlier && (isUndecided(earlier) || ['accepted', 'declined'].includes(earlier.status))) return [earlier, false]
    const copy = copies.add(edit, isHeld)
    sender.add(copy)
    return [copy, true]
  }
}
