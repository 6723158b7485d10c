import { diffArrays } from 'diff'
import { groupSentences, isWord, splitLines, splitWords } from './diff-tokens'

export type Piece = { kind: 'same' | 'removed' | 'added'; text: string }
/** `before` and `after` number the line that begins in this row, if one does. Pieces keep their line ends. */
export type DiffRow = { kind: Piece['kind'] | 'changed'; before: number | null; after: number | null; pieces: Piece[] }
/** `isCoarse`: so much changed that some of it was compared by sentence or line, and not by word. */
export type Diff = { rows: DiffRow[]; addedWords: number; removedWords: number; isCoarse: boolean }

/** Tokens that both texts share, or tokens that take the place of others. */
export type Stretch = { isSame: boolean; before: string[]; after: string[] }

/** Myers' search costs about the square of the edits. Counting them, unlike a timeout, gives every computer one diff. */
const WORK_PER_TEXT = 400_000
const EDITS_ALWAYS_AFFORDED = 12
/** With less than this share in common, matching words are chance, and marking them would only shred the passage. */
const LEAST_IN_COMMON = 0.3

/** In UTF-16 units of changed text. Beyond it, looking up Chinese, Japanese and Thai words would take several frames. */
const DICTIONARY_LIMIT = 4000
/** In words. A longer passage is first narrowed down to the sentences that differ. */
const LONG_PASSAGE = 4000

export class Aligner {
  #work: number
  gaveUp = false

  constructor(work = WORK_PER_TEXT) {
    this.#work = work
  }

  /** Null when the search would take more than half of the work that is left. */
  align(before: string[], after: string[]): Stretch[] | null {
    // The library sets aside tokens that only one side has, so those edits are free.
    const free = countMissing(before, new Set(after)) + countMissing(after, new Set(before))
    const afforded = Math.max(EDITS_ALWAYS_AFFORDED, Math.floor(Math.sqrt(Math.max(0, this.#work) / 2)))
    const changes = diffArrays(before, after, { maxEditLength: free + afforded })
    const edits = changes?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), -free)
    this.#work -= (edits ?? afforded) ** 2
    if (!changes) return null

    const stretches: Stretch[] = []
    for (const { added, removed, value } of changes) {
      const last = stretches.at(-1)
      const side = added ? 'after' : 'before'
      if (!added && !removed) stretches.push({ isSame: true, before: value, after: value })
      else if (last?.isSame === false) last[side] = last[side].concat(value)
      else stretches.push({ isSame: false, before: [], after: [], [side]: value })
    }
    return stretches
  }

  /** As `align`, but where that gives up, all between the common start and the common end counts as replaced. */
  alignRoughly(before: string[], after: string[]): Stretch[] {
    const aligned = this.align(before, after)
    if (aligned) return aligned
    this.gaveUp = true
    const shorter = Math.min(before.length, after.length)
    let [start, end] = [0, 0]
    while (start < shorter && before[start] === after[start]) start++
    while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
    const same = (tokens: string[]): Stretch[] =>
      tokens.length ? [{ isSame: true, before: tokens, after: tokens }] : []
    return [
      ...same(before.slice(0, start)),
      {
        isSame: false,
        before: before.slice(start, before.length - end),
        after: after.slice(start, after.length - end),
      },
      ...same(before.slice(before.length - end)),
    ]
  }
}

const countMissing = (tokens: string[], others: Set<string>): number =>
  tokens.reduce((count, token) => count + Number(!others.has(token)), 0)
const countWords = (words: string[]): number => words.reduce((count, word) => count + Number(isWord(word)), 0)

/** Null when the two passages have too little in common. */
function ifRelated(stretches: Stretch[]): Stretch[] | null {
  const weight = (words: string[]): number => words.reduce((sum, word) => sum + (word === ' ' ? 0 : word.length), 0)
  let [shared, removed, added] = [0, 0, 0]
  for (const { isSame, before, after } of stretches) {
    if (isSame) shared += before.join('').trim() ? weight(before) : 0
    else [removed, added] = [removed + weight(before), added + weight(after)]
  }
  return shared >= LEAST_IN_COMMON * (shared + Math.min(removed, added)) ? stretches : null
}

function compareBySentence(words: Stretch, aligner: Aligner): Stretch[] {
  const compare = (before: string[], after: string[]): Stretch[] => {
    const aligned = aligner.align(before, after)
    aligner.gaveUp ||= !aligned
    return (aligned && ifRelated(aligned)) ?? [{ isSame: false, before, after }]
  }
  const [old, next] = [groupSentences(words.before), groupSentences(words.after)]
  const texts = (sentences: string[][]): string[] => sentences.map((sentence) => sentence.join(''))
  let [oldAt, nextAt] = [0, 0]
  return aligner.alignRoughly(texts(old), texts(next)).flatMap((stretch) => {
    const before = old.slice(oldAt, (oldAt += stretch.before.length))
    const after = next.slice(nextAt, (nextAt += stretch.after.length))
    if (stretch.isSame) return [stretch]
    if (before.length !== after.length) return compare(before.flat(), after.flat())
    return before.flatMap((sentence, i) => compare(sentence, after[i]!))
  })
}

function compareWords(words: Stretch, aligner: Aligner): Stretch[] | null {
  if (words.before.length === 0 || words.after.length === 0) return null
  const isShort = words.before.length + words.after.length <= LONG_PASSAGE
  return ifRelated((isShort && aligner.align(words.before, words.after)) || compareBySentence(words, aligner))
}

/** A lone space between two changes joins them, so that a replaced phrase reads as a phrase. */
function toPieces(stretches: Stretch[]): Piece[] {
  const pieces: Piece[] = []
  let [removed, added] = ['', '']
  const flush = (): void => {
    if (removed) pieces.push({ kind: 'removed', text: removed })
    if (added) pieces.push({ kind: 'added', text: added })
    removed = added = ''
  }
  stretches.forEach(({ isSame, before, after }, i) => {
    const text = before.join('')
    const isBridge = text === ' ' && (removed + added).trim() !== '' && stretches[i + 1]?.isSame === false
    if (isSame && !isBridge) {
      flush()
      pieces.push({ kind: 'same', text })
    } else {
      removed += text
      added += after.join('')
    }
  })
  flush()
  return pieces
}

/** Breaks a passage at its line ends. One line end that replaces another stays in the same row. */
function breakIntoRows(pieces: Piece[]): Piece[][] {
  const parts = pieces.flatMap(({ kind, text }) => splitLines(text).map((line) => ({ kind, text: line })))
  const rows: Piece[][] = [[]]
  parts.forEach((part, i) => {
    rows.at(-1)!.push(part)
    const next = parts[i + 1]
    const isReplaced = part.kind === 'removed' && next?.kind === 'added' && /^\r?\n$/.test(next.text)
    if (next && part.text.endsWith('\n') && !isReplaced) rows.push([])
  })
  return parts.length > 0 ? rows : []
}

function numberRows(rows: Piece[][]): DiffRow[] {
  const counter = (skipped: Piece['kind']): ((pieces: Piece[]) => number | null) => {
    let [line, isAtStart] = [0, true]
    return (pieces) => {
      const last = pieces.findLast(({ kind }) => kind !== skipped)
      if (!last) return null
      const number = isAtStart ? ++line : null
      isAtStart = last.text.endsWith('\n')
      return number
    }
  }
  const [before, after] = [counter('added'), counter('removed')]
  return rows.map((pieces) => {
    const { kind } = pieces[0]!
    const isOneKind = pieces.every((piece) => piece.kind === kind)
    return { kind: isOneKind ? kind : 'changed', before: before(pieces), after: after(pieces), pieces }
  })
}

/** Compares by line, then by word within each changed passage, so that rewrapping a paragraph hides no change in it. */
export function diffTexts(before: string, after: string): Diff {
  const aligner = new Aligner()
  const passages: Piece[][] = []
  let [addedWords, removedWords] = [0, 0]
  const byLine = aligner.alignRoughly(splitLines(before), splitLines(after))
  const changed = byLine.flatMap((lines) => (lines.isSame ? [] : [lines.before.join(''), lines.after.join('')]))
  const byDictionary = changed.join('').length <= DICTIONARY_LIMIT
  for (const lines of byLine) {
    const [old, next] = [lines.before.join(''), lines.after.join('')]
    if (lines.isSame) {
      passages.push([{ kind: 'same', text: old }])
      continue
    }
    const words = { isSame: false, before: splitWords(old, byDictionary), after: splitWords(next, byDictionary) }
    const related = compareWords(words, aligner)
    if (related) passages.push(toPieces(related))
    else passages.push([{ kind: 'removed', text: old }], [{ kind: 'added', text: next }])
    for (const stretch of related ?? [words]) {
      if (stretch.isSame) continue
      removedWords += countWords(stretch.before)
      addedWords += countWords(stretch.after)
    }
  }
  return { rows: numberRows(passages.flatMap(breakIntoRows)), addedWords, removedWords, isCoarse: aligner.gaveUp }
}

/** A text on its own, in the rows of a diff. */
export const plainRows = (text: string): DiffRow[] => numberRows(breakIntoRows([{ kind: 'same', text }]))
