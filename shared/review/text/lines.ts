// Reads a text's layout: which line breaks are only wrapping, and so could fall elsewhere with the same meaning.
// When in doubt a break is not wrapping, since all that follows from that is that a change to it is shown.
import { firstPassing, indicesIn, type Span } from './spans'
import { isUnspaced } from './words'

const LIST_MARKER = /^ *(?:[-*+•]|\d{1,3}[.)]) +/
const FENCE = /^\s*(`{3,}|~{3,})/
const HEADING = /^\ufeff?#{1,6} +(.*)/
/** Headings, quotes, tables, tags, rules, comments and shell prompts. */
const NOT_PROSE = /^\s*(?:[#>|<{}$]|\/[/*]|--(?!\w)|==)|^ *\t/
/** A key with its value, or an option. A wrapped sentence can also leave such a word at the start of a line. */
const KEY = /^\s*(?:- +)?(?:[a-z_][\w.-]*(?::(?:\s|$)| ?=)|--\w)/
const ENDS_MID_SENTENCE = /[\p{L},`)]\r?$/u
const ENDS_HARD = /(?:[\\{}]| {2}|\);)\r?$/
const HAS_SENTENCE = /[\p{L}\p{N}][)"'”’*`]*[.!?](?:\s|$)|[。！？؟।]|\p{L} \p{L}+:\r?$/u
const ENDS_SENTENCE = /[.!?:。！？؟।][)"'”’」*]*\s*$/
/** Without the shape of a sentence, a line this long is still taken for prose if it is made of plain words. */
const PLAIN_WORDS = /^[\p{L}\p{M}\p{N} ,'’]{40,}\r?$/u

/** Nobody wraps text narrower than this. */
const SHORTEST_WRAPPED = 30

const indentOf = (line: string): number => line.search(/[^ ]|$/)
export const isBlank = (text: string): boolean => !/[^ \t\r\n]/.test(text)

const isMidSentence = (line: string): boolean =>
  line.length >= SHORTEST_WRAPPED && ENDS_MID_SENTENCE.test(line) && !KEY.test(line)

/** Whether each line is in a fenced block or in front matter. */
function verbatimLines(lines: string[]): boolean[] {
  let fence = /^\ufeff?---\r?$/.test(lines[0]!) ? '---' : undefined
  return lines.map((line, i) => {
    if (fence === undefined) return (fence = FENCE.exec(line)?.[1]) !== undefined
    if (i > 0 && line.trim().startsWith(fence)) fence = undefined
    return true
  })
}

/** The index of the line after the paragraph or list item that begins at `first`. */
function paragraphEnd(lines: string[], first: number, isProse: (line: number) => boolean): number {
  const marker = LIST_MARKER.exec(lines[first]!)?.[0]
  const indent = indentOf(lines[first]!)
  let end = first + 1
  if (!isProse(first) || (!marker && (indent >= 4 || KEY.test(lines[first]!)))) return end
  const continues = (previous: string, line: string): boolean =>
    !LIST_MARKER.test(line) &&
    !ENDS_HARD.test(previous) &&
    [marker?.length ?? indent, 0].includes(indentOf(line)) &&
    (!KEY.test(line) || isMidSentence(previous))
  while (end < lines.length && isProse(end) && continues(lines[end - 1]!, lines[end]!)) end++
  return end
}

/** Bare commands and lists of names are laid out like a paragraph too. */
const readsAsProse = (paragraph: string[]): boolean =>
  LIST_MARKER.test(paragraph[0]!) || paragraph.some((line) => HAS_SENTENCE.test(line) || PLAIN_WORDS.test(line))

/** A text split at each "\n". A "\r" stays on its line, and a final line break is followed by one empty line. */
export class Lines {
  readonly text: string
  readonly all: string[]
  /** Runs of lines that are moved or changed as one: a wrapped rule or paragraph, or else a single line. */
  readonly blocks: Span[] = []
  readonly #starts: number[] = []
  readonly #isWrapped: Uint8Array
  readonly #isVerbatim: boolean[]
  #headings: number[] | undefined

  constructor(text: string) {
    this.text = text
    const all = (this.all = text.split('\n'))
    let offset = 0
    for (const line of all) {
      this.#starts.push(offset)
      offset += line.length + 1
    }
    this.#starts.push(offset)
    this.#isWrapped = new Uint8Array(all.length)
    this.#isVerbatim = verbatimLines(all)
    const isProse = (i: number): boolean => !this.#isVerbatim[i] && !isBlank(all[i]!) && !NOT_PROSE.test(all[i]!)
    for (let first = 0, end; first < all.length; first = end) {
      end = paragraphEnd(all, first, isProse)
      if (end > first + 1 && readsAsProse(all.slice(first, end))) this.#addParagraph(first, end)
      else for (let i = first; i < end; i++) this.blocks.push({ start: i, end: i + 1 })
    }
  }

  /** A paragraph may also be a list of rules without bullets, so it is cut wherever a line may have been ended on purpose. */
  #addParagraph(first: number, end: number): void {
    this.#isWrapped.fill(1, first + 1, end)
    const width = this.all.slice(first, end).reduce((most, line) => Math.max(most, line.length), SHORTEST_WRAPPED)
    this.blocks.push({ start: first, end: first + 1 })
    for (let i = first + 1; i < end; i++) {
      const [previous, line] = [this.all[i - 1]!, this.all[i]!]
      const wasFull = previous.length + line.search(/\S\s|$/) >= width * 0.8
      const runsOn = indentOf(line) > 0 || (!ENDS_SENTENCE.test(previous) && (wasFull || !/^\p{Lu}/u.test(line)))
      if (runsOn) this.blocks.at(-1)!.end++
      else this.blocks.push({ start: i, end: i + 1 })
    }
  }

  /** The offsets of these lines, without the last one's "\n". */
  offsetsOf({ start, end }: Span): Span {
    return { start: this.#starts[start]!, end: Math.max(this.#starts[start]!, this.#starts[end]! - 1) }
  }

  textOf(lines: Span): string {
    const { start, end } = this.offsetsOf(lines)
    return this.text.slice(start, end)
  }

  lineAt(offset: number): number {
    return firstPassing(this.all.length, (i) => this.#starts[i]! > offset) - 1
  }

  continuesParagraph(line: number): boolean {
    return this.#isWrapped[line] === 1
  }

  /** What blank space means: wrapping stands for one space, or for none where the script has none, and CRLF for LF. */
  meaningOfGap({ start, end }: Span): string {
    const gap = this.text.slice(start, end)
    if (!gap.includes('\n')) return gap
    if (!/^ ?\r?\n *$/.test(gap) || !this.continuesParagraph(this.lineAt(end))) return gap.replaceAll('\r\n', '\n')
    return isUnspaced(this.text[start - 1] ?? '') && isUnspaced(this.text[end] ?? '') ? '' : ' '
  }

  /** A stretch of the text as it would be without wrapping, and with LF line ends. */
  unwrapped({ start, end }: Span): string {
    const text = this.text.slice(start, this.text[end] === '\n' && this.text[end - 1] === '\r' ? end - 1 : end)
    if (!text.includes('\n')) return text
    return text.replace(/ ?\r?\n */g, (gap, at: number) =>
      this.meaningOfGap({ start: start + at, end: start + at + gap.length }),
    )
  }

  /** The title, if this line is a Markdown heading. */
  headingOn(line: number): string | undefined {
    return this.#isVerbatim[line] ? undefined : HEADING.exec(this.all[line] ?? '')?.[1]
  }

  headingsIn(lines: Span): number {
    return indicesIn(lines).filter((line) => this.headingOn(line) !== undefined).length
  }

  /** The title of the section that holds this line. */
  sectionOf(line: number): string | undefined {
    const headings = (this.#headings ??= this.all.flatMap((_, i) => (this.headingOn(i) === undefined ? [] : i)))
    const nearest = headings[firstPassing(headings.length, (i) => headings[i]! > line) - 1]
    return nearest === undefined ? undefined : this.headingOn(nearest)
  }

  /** The offsets of each sentence in a block, without a list's marker. */
  sentencesIn(block: Span): Span[] {
    const text = this.textOf(block)
    const base = this.#starts[block.start]!
    const sentences: Span[] = []
    let from = LIST_MARKER.exec(text)?.[0].length ?? 0
    const cutAt = (to: number): void => {
      const piece = text.slice(from, to)
      const start = base + to - piece.trimStart().length
      if (piece.trim()) sentences.push({ start, end: start + piece.trim().length })
      from = to
    }
    for (const { 0: ending, index } of text.matchAll(SENTENCE_END)) if (index >= from) cutAt(index + ending.length)
    cutAt(text.length)
    return sentences
  }
}

const SENTENCE_END = /[.!?](?<!\b(?:e\.g|i\.e|vs)\.)[)"'”’*]*(?=\s)|[。！？؟।]+[」）”]*/g
