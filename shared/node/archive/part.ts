import { diffArrays } from 'diff'
import { grouped } from '../../protocol/base/text'
import { PART_SIZE } from '../../protocol/archive/format'
import type { DamagedLine, EventLine } from './lines'

export type Fault = { line: number; cause: string }

/** Compares the lines that follow a part's record with the ids that it lists. */
export class Part {
  readonly #listed: Set<string>
  readonly #lineOf = new Map<string, number>()
  /** The lines that stand for a listed event, or may. A damaged line whose id is not listed has none here. */
  readonly #seen: { id: string | null; line: number }[] = []
  #faults: Fault[] = []
  #unlisted: EventLine[] = []

  constructor(ids: string[]) {
    this.#listed = new Set(ids)
  }

  get backlog(): number {
    return this.#faults.length + this.#unlisted.length
  }

  add(found: EventLine | DamagedLine): void {
    const { id = '', line } = found
    const earlier = this.#lineOf.get(id)
    if (found.is === 'damaged') this.note({ line, cause: found.cause })
    if (this.#listed.has(id) && earlier === undefined) {
      this.#lineOf.set(id, line)
      this.#seen.push({ id, line })
    } else if (found.is === 'damaged') {
      if (this.#seen.length < 2 * PART_SIZE) this.#seen.push({ id: null, line })
    } else if (earlier === undefined) this.#unlisted.push(found)
    else this.note({ line, cause: `the line was added: it repeats line ${grouped(earlier)}` })
  }

  note(fault: Fault): void {
    this.#faults.push(fault)
  }

  /** The record that listed the strangers is gone, so one fault covers them all. */
  noteLostRecord(nextLine: number): void {
    const line = this.#unlisted[0]?.line ?? nextLine
    const uncovered =
      this.#unlisted.length > 0 ? `lines ${grouped(line)} to ${grouped(this.#unlisted.at(-1)!.line)}` : ''
    this.#unlisted = []
    const cause = uncovered
      ? `the owner's record that lists ${uncovered} was removed or altered`
      : 'a whole part of the archive was removed before this line'
    this.note({ line, cause })
  }

  /** Notes the listed events that moved or never came. Without `nextLine` the file ended, which explains the last ones. */
  finish(nextLine?: number): void {
    const listed = [...this.#listed]
    const seen = this.#seen
    if (seen.length === listed.length && seen.every(({ id }, i) => id === listed[i])) return
    let position = 0
    let gap = { missing: [] as string[], damaged: 0 }
    const closeGap = (line: number | undefined): void => {
      // A line too damaged to name its event is taken for the event that is missing there.
      for (const id of gap.missing.slice(gap.damaged))
        if (line) this.note({ line, cause: `event ${id} was removed: it belongs before this line` })
      gap = { missing: [], damaged: 0 }
    }
    const seenIds = seen.map(({ id }) => id ?? '')
    for (const { added, removed, value } of diffArrays(listed, seenIds)) {
      if (removed) gap.missing.push(...value.filter((id) => !this.#lineOf.has(id)))
      else if (!added) closeGap(seen[position]!.line)
      else
        for (const { id, line } of seen.slice(position, position + value.length))
          if (id === null) gap.damaged++
          else this.note({ line, cause: 'the line was moved: the owner listed it in another place' })
      if (!removed) position += value.length
    }
    closeGap(nextLine)
  }

  takeFaults(): Fault[] {
    const added = this.#unlisted.splice(0).map(({ id, line }) => ({
      line,
      cause: `the line was added: the owner did not list event ${id} here`,
    }))
    return [...this.#faults.splice(0), ...added].sort((a, b) => a.line - b.line)
  }
}
