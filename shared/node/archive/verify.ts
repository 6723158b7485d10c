import { DRAFT_KINDS } from '../../protocol/drafts/envelope'
import { grouped } from '../../protocol/base/text'
import type { JobRunner } from '../threads/worker-pool'
import { ARCHIVE_VERSION, LINE_LIMIT_BYTES, PART_SIZE } from '../../protocol/archive/format'
import {
  BLOCK_BYTES,
  LineTooLong,
  wholeLines,
  type CheckedBlock,
  type CheckedLine,
  type EventLine,
  type RecordLine,
} from './lines'
import { Part, type Fault } from './part'

export type { Fault }

export type Summary = {
  /** Null when no record in the file is validly signed. */
  owner: string | null
  exportedAt: number | null
  /** The closing record's id, which commits to the whole archive. */
  fingerprint: string | null
  events: number
  byKind: Map<number, number>
  agents: Set<string>
  /** The times of the first and last draft or resolution. */
  period: { from: number; to: number } | null
  faults: number
}

export type VerifyListener = { onFault(fault: Fault): void; onProgress?(bytesChecked: number, summary: Summary): void }

/** Faults wait for the end of their part, to be told in order, unless this many pile up. */
const MOST_WAITING = 4 * PART_SIZE
/** A file with no signed event in its first stretch of this size is not read further. */
const FIRST_EVENT_WITHIN_BYTES = 1024 * 1024
const NOT_AN_ARCHIVE =
  'this is not a Countersign archive: an archive has one signed event on each line, and begins with its owner’s record'

/** Follows the chain of records, holding one part at a time. */
class Audit {
  readonly summary: Summary = {
    owner: null,
    exportedAt: null,
    fingerprint: null,
    events: 0,
    byKind: new Map(),
    agents: new Set(),
    period: null,
    faults: 0,
  }
  /** Nothing further in the file could be judged. */
  isOver = false
  #part = new Part([])
  #previous: RecordLine | undefined
  #listed = 0
  #isChainWhole = true
  #looksLikeArchive = false
  #firstLine: number | undefined
  #lastLine = 1

  constructor(readonly onFault: VerifyListener['onFault']) {}

  add(found: CheckedLine): void {
    const { line } = found
    const { owner, fingerprint } = this.summary
    this.#firstLine ??= line
    this.#lastLine = line
    this.#looksLikeArchive ||= found.is === 'record' || (found.is === 'damaged' && found.isRecord === true)
    if (fingerprint) this.#report({ line, cause: 'the line was added: it comes after the closing record' })
    else if (found.is === 'record') this.#addRecord(found)
    else if (found.is === 'event') this.#addEvent(found)
    else if (found.is === 'damaged') this.#part.add(found)
    else if (owner) this.#part.note({ line, cause: 'the line was added: it is a record of another archive format' })
    else {
      const cause = `the archive has format version ${found.version}, and this Countersign reads only version ${ARCHIVE_VERSION}; update Countersign`
      return this.stop({ line, cause })
    }
    if (this.#part.backlog < MOST_WAITING) return
    if (this.#looksLikeArchive) this.#flush()
    else this.finish()
  }

  /** Ends the check early for a file that is plainly something else. */
  noteBytesChecked(bytes: number): void {
    const hasSigned = this.#looksLikeArchive || this.summary.events > 0
    if (!hasSigned && this.#firstLine !== undefined && bytes > FIRST_EVENT_WITHIN_BYTES) this.finish()
  }

  stop(fault: Fault): void {
    if (this.#looksLikeArchive) this.#flush()
    this.#report(fault)
    this.isOver = true
  }

  finish(): void {
    if (this.isOver || this.summary.fingerprint) return
    if (this.#firstLine === undefined) return this.stop({ line: 1, cause: 'the file is empty' })
    if (!this.#looksLikeArchive) return this.stop({ line: this.#firstLine, cause: NOT_AN_ARCHIVE })
    this.#part.finish()
    const cause = 'the archive is cut short: it ends here without a valid closing record'
    this.stop({ line: this.#lastLine, cause })
  }

  #addEvent(found: EventLine): void {
    const { summary } = this
    if (found.owner && summary.owner && found.owner !== summary.owner)
      return this.#part.add({ ...found, is: 'damaged', cause: "the event belongs to another owner's history" })
    this.#part.add(found)
    summary.events++
    summary.byKind.set(found.kind, (summary.byKind.get(found.kind) ?? 0) + 1)
    if (found.agent) summary.agents.add(found.agent)
    if (!DRAFT_KINDS.includes(found.kind)) return
    const { from, to } = summary.period ?? { from: found.at, to: found.at }
    summary.period = { from: Math.min(from, found.at), to: Math.max(to, found.at) }
  }

  #addRecord(found: RecordLine): void {
    const { line, record } = found
    const expected = (this.#previous?.record.number ?? 0) + 1
    const refuse = (why: string): void => this.#part.note({ line, cause: `the line was added: ${why}` })
    if (found.owner !== (this.summary.owner ??= found.owner))
      return refuse("this record is not signed by the archive's owner")
    if (record.number < expected) return refuse('this record repeats an earlier one, or is out of place')
    if (record.number === expected && record.previous !== (this.#previous?.id ?? null))
      return refuse('this record comes from another archive')
    if (record.number > expected) {
      this.#isChainWhole = false
      this.#part.noteLostRecord(line)
    }
    this.#part.finish(line)
    this.#flush()
    this.#previous = found
    if (record.type === 'part') {
      this.#part = new Part(record.ids)
      this.#listed += record.ids.length
      return
    }
    if (this.#isChainWhole && record.events !== this.#listed)
      this.#report({
        line,
        cause: `the closing record counts ${grouped(record.events)} events, but ${grouped(this.#listed)} are listed`,
      })
    this.summary.exportedAt = found.at
    this.summary.fingerprint = found.id
  }

  #flush(): void {
    for (const fault of this.#part.takeFaults()) this.#report(fault)
  }

  #report(fault: Fault): void {
    this.summary.faults++
    this.onFault(fault)
  }
}

/** Checks an archive without a key. It is intact when the summary counts no fault. `runner` runs `checkBlock`. */
export async function verifyArchive(
  chunks: AsyncIterable<Uint8Array>,
  runner: Omit<JobRunner<Uint8Array, CheckedBlock>, 'release'>,
  { onFault, onProgress }: VerifyListener,
): Promise<Summary> {
  const audit = new Audit(onFault)
  const underWay: Promise<CheckedBlock>[] = []
  let [linesBefore, bytesChecked] = [0, 0]

  async function settleUntil(count: number): Promise<void> {
    while (underWay.length > count && !audit.isOver) {
      const { lines, lineEnds, bytes } = await underWay.shift()!
      for (const found of lines) {
        found.line += linesBefore
        if (!audit.isOver) audit.add(found)
      }
      linesBefore += lineEnds
      bytesChecked += bytes
      audit.noteBytesChecked(bytesChecked)
      onProgress?.(bytesChecked, audit.summary)
    }
  }

  try {
    for await (const block of wholeLines(chunks)) {
      const answer = runner.run(block)
      // Answers still under way when the check stops early are dropped, failed or not.
      answer.catch(() => {})
      underWay.push(answer)
      // A block is as long as its longest line, so long ones go one at a time, which keeps memory flat.
      await settleUntil(block.length > 4 * BLOCK_BYTES ? 0 : runner.capacity)
      if (audit.isOver) break
    }
    await settleUntil(0)
    audit.finish()
  } catch (error) {
    if (!(error instanceof LineTooLong)) throw error
    await settleUntil(0)
    const cause = `the line is over the limit of ${LINE_LIMIT_BYTES / 2 ** 20} MiB, so the rest of the file was not checked`
    if (!audit.isOver) audit.stop({ line: linesBefore + 1, cause })
  }
  return audit.summary
}
