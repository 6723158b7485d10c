import type { BlameBlock } from '../../api/history'
import { Aligner } from './diff'
import { splitLines } from './diff-tokens'

type Owned = { text: string; version: string }

/** Blame is read as a record of fact, so it searches much further for matching lines than a diff on screen does. */
const WORK_PER_VERSION = 20_000_000

const linesOf = (text: string): string[] => splitLines(text).map((line) => line.replace(/\r?\n$/, ''))

/** The lines of the last text, each with the version since which it has stood unchanged. Versions come oldest first. */
export class Blame {
  #lines: Owned[] = []

  add(version: string, text: string): void {
    const earlier = this.#lines
    const before = earlier.map((line) => line.text)
    let position = 0
    this.#lines = new Aligner(WORK_PER_VERSION).alignRoughly(before, linesOf(text)).flatMap((stretch) => {
      const kept = earlier.slice(position, (position += stretch.before.length))
      return stretch.isSame ? kept : stretch.after.map((line) => ({ text: line, version }))
    })
  }

  blocks(): BlameBlock[] {
    const blocks: BlameBlock[] = []
    this.#lines.forEach(({ text, version }, i) => {
      const last = blocks.at(-1)
      if (last?.version === version) last.lines.push(text)
      else blocks.push({ version, line: i + 1, lines: [text] })
    })
    return blocks
  }
}
