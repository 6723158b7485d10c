import { diffLines, passagesOf, type Diff, type Passage } from './diff'
import { Lines } from './lines'
import { overlapping, type Span } from './spans'
import type { Mark } from './marks'

/** Neighbouring lines that were last changed by one version. `line` counts from 1. */
export type BlameBlock = { version: string; line: number; lines: string[] }

const isSpace = (code: number): boolean => code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09

/** The offsets in `within` of the characters that are neither blank nor marked. */
function keptOffsets(text: string, within: Span, marks: Mark[]): number[] {
  const offsets: number[] = []
  let at = within.start
  for (const { start, end } of [...overlapping(marks, within), { start: within.end, end: within.end }]) {
    for (; at < start; at++) if (!isSpace(text.charCodeAt(at))) offsets.push(at)
    at = end
  }
  return offsets
}

/**
 * The lines of the last text, each with the version that last changed its words. Moving or re-wrapping them is no
 * change, which is why the version is kept for each character and not for each line. Versions come oldest first.
 */
export class Blame {
  readonly #versions: string[] = []
  #lines = new Lines('')
  /** For each character, and for the end of the text, an index in `#versions`. */
  #origins = new Uint32Array(1)

  add(version: string, text: string): void {
    const diff = diffLines(this.#lines, new Lines(text))
    const origins = new Uint32Array(text.length + 1).fill(this.#versions.push(version) - 1)
    for (const passage of passagesOf(diff.steps)) this.#carryOver(diff, passage, origins)
    for (const { start, end, twin } of diff.added)
      if (twin !== undefined) origins.fill(this.#origins[twin]!, start, end)
    this.#lines = diff.after
    this.#origins = origins
  }

  #carryOver(diff: Diff, passage: Passage, origins: Uint32Array): void {
    const [from, to] = [diff.before.offsetsOf(passage.before), diff.after.offsetsOf(passage.after)]
    if (passage.kind === 'same') return origins.set(this.#origins.subarray(from.start, from.end + 1), to.start)
    if (passage.kind === 'layout') origins.fill(this.#origins[from.start]!, to.start, to.end + 1)
    const [old, next] = [
      keptOffsets(diff.before.text, from, diff.removed),
      keptOffsets(diff.after.text, to, diff.added),
    ]
    const newest = this.#versions.length - 1
    next.forEach((offset, i) => (origins[offset] = this.#origins[old[i]!]!))
    // Taking a word out, or changing an indent, changes a line too: the character after the place answers for it.
    const answerFor = (marks: Mark[], kept: number[]): void => {
      for (const { end } of marks.filter(({ twin }) => twin === undefined)) {
        const offset = next[kept.findIndex((each) => each >= end)] ?? next.at(-1)
        if (offset !== undefined) origins[offset] = newest
      }
    }
    answerFor(overlapping(diff.removed, from), old)
    answerFor(
      overlapping(diff.added, to).filter(({ start, end }) => !diff.after.text.slice(start, end).trim()),
      next,
    )
  }

  blocks(): BlameBlock[] {
    const { text, all } = this.#lines
    const blocks: BlameBlock[] = []
    all.slice(0, all.at(-1) === '' ? -1 : undefined).forEach((line, i) => {
      const offsets = this.#lines.offsetsOf({ start: i, end: i + 1 })
      const written = keptOffsets(text, offsets, [])
      const origin = (written.length > 0 ? written : [offsets.start]).reduce(
        (most, at) => Math.max(most, this.#origins[at]!),
        0,
      )
      const version = this.#versions[origin]!
      if (blocks.at(-1)?.version !== version) blocks.push({ version, line: i + 1, lines: [] })
      blocks.at(-1)!.lines.push(line.replace(/\r$/, ''))
    })
    return blocks
  }
}
