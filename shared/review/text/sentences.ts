// What became of each sentence of a text, wherever it went and however it is wrapped. All of it takes linear time.
import { groupBy } from '../../protocol/base/collections'
import { Lines } from './lines'
import { countShared, findResemblances } from './resemblance'
import type { Span } from './spans'
import { wordsOf } from './words'

/** `line` counts from 1, and `text` is unwrapped. */
export type Sentence = Span & { line: number; text: string }
type Worded = Sentence & { words: string[] }

type Fates = {
  /** Sentences that the new text has neither as they were nor reworded. */
  dropped: Worded[]
  reworded: Worded[]
  added: number
  removed: number
}

/**
 * A sentence counts as reworded, not dropped, when a new one has this share of its pairs of neighbouring words. Rules
 * resemble each other, so one under another heading has to be much closer.
 */
const REWORDED_SHARE = { inItsSection: 0.5, elsewhere: 0.8 }

export const sentencesOf = (lines: Lines, blocks: Span[]): Sentence[] =>
  blocks
    .flatMap((block) => lines.sentencesIn(block))
    .map(({ start, end }) => ({ start, end, line: lines.lineAt(start) + 1, text: lines.unwrapped({ start, end }) }))

/** The items that are left when each of `others` has taken away one with the same text. */
function unmatched<T extends { text: string }>(items: T[], others: T[]): T[] {
  const spare = groupBy(others, ({ text }) => text)
  return items.filter(({ text }) => !spare.get(text)?.pop())
}

function differingSentences(before: Lines, after: Lines): [Worded[], Worded[]] {
  const blocksOf = (lines: Lines) => lines.blocks.map((block) => ({ block, text: lines.textOf(block) }))
  const [oldBlocks, newBlocks] = [blocksOf(before), blocksOf(after)]
  const old = sentencesOf(
    before,
    unmatched(oldBlocks, newBlocks).map(({ block }) => block),
  )
  const next = sentencesOf(
    after,
    unmatched(newBlocks, oldBlocks).map(({ block }) => block),
  )
  const worded = (sentence: Sentence): Worded => ({ ...sentence, words: wordsOf(sentence.text) })
  return [unmatched(old, next).map(worded), unmatched(next, old).map(worded)]
}

const totalWords = (sentences: Worded[]): number => sentences.reduce((sum, { words }) => sum + words.length, 0)

function traceSentences(before: string, after: string): Fates {
  const [oldLines, newLines] = [new Lines(before), new Lines(after)]
  const [old, next] = differingSentences(oldLines, newLines)
  const titles = new Set(newLines.all.map((_, line) => newLines.headingOn(line)))
  const isElsewhere = (sentence: Sentence, successor: Sentence): boolean => {
    const title = oldLines.sectionOf(sentence.line - 1)
    return titles.has(title) && title !== newLines.sectionOf(successor.line - 1)
  }
  const room = next.map(({ words }) => words.length + 1)
  const reworded = new Set<Worded>()
  let keptWords = 0
  for (const match of findResemblances(
    old.map(({ words }) => words),
    next.map(({ words }) => words),
  )) {
    const [sentence, successor] = [old[match.before]!, next[match.after]!]
    const share = REWORDED_SHARE[isElsewhere(sentence, successor) ? 'elsewhere' : 'inItsSection']
    // One new sentence can stand for two old ones only if it is long enough to hold both.
    const isClose = match.shared >= share * (sentence.words.length + 1) && match.shared <= room[match.after]!
    if (!isClose || reworded.has(sentence)) continue
    reworded.add(sentence)
    const kept = Math.min(countShared(sentence.words, successor.words), room[match.after]!)
    room[match.after]! -= kept
    keptWords += kept
  }
  const lost = old.filter((sentence) => !reworded.has(sentence))
  // A short sentence has too few phrases to be recognised, but with one candidate there is no doubt which it became.
  if (old.length === 1 && next.length === 1 && lost.length === 1) keptWords = countShared(old[0]!.words, next[0]!.words)
  return {
    dropped: lost.filter(({ words }) => words.length > 0),
    reworded: old.filter((sentence) => reworded.has(sentence)),
    added: Math.max(0, totalWords(next) - keptWords),
    removed: totalWords(old) - keptWords,
  }
}

/** A row asks for its counts and its risk one after the other. */
let last: { before: string; after: string; fates: Fates } | undefined

function fatesOf(before: string, after: string): Fates {
  if (last?.before !== before || last.after !== after) last = { before, after, fates: traceSentences(before, after) }
  return last.fates
}

/** For a row in a list. Moved and re-wrapped words count as neither. */
export function wordCounts(before: string, after: string): { added: number; removed: number } {
  const { added, removed } = fatesOf(before, after)
  return { added, removed }
}

/** The sentences of `before` that appear nowhere in `after`, apart from those of which it has a close rewording. */
export function removedSentences(before: string, after: string): { dropped: Sentence[]; reworded: Sentence[] } {
  const { dropped, reworded } = fatesOf(before, after)
  if (dropped.length + reworded.length === 0) return { dropped, reworded }
  // A repeated sentence that loses one of its copies still appears.
  const lines = new Lines(after)
  const remaining = new Set(sentencesOf(lines, lines.blocks).map(({ text }) => text))
  const isGone = ({ text }: Sentence): boolean => !remaining.has(text)
  return { dropped: dropped.filter(isGone), reworded: reworded.filter(isGone) }
}

const LARGE = {
  /** Of the old text's words. */
  share: 0.25,
  /** Fewer sentences than this are a rewording, unless they hold `wordsInFewSentences`. */
  sentences: 3,
  wordsInFewSentences: 120,
  /** This many words are a large loss from a text of any length. */
  wordsInAnyText: 300,
}

/** Whether much of the old text is gone, however much new text came in its place. */
export function isLargeDeletion(before: string, after: string): boolean {
  const { dropped } = fatesOf(before, after)
  const lost = totalWords(dropped)
  const sentences = dropped.filter(({ text }) => !text.startsWith('#')).length
  if (sentences < LARGE.sentences && lost < LARGE.wordsInFewSentences) return false
  return lost >= LARGE.wordsInAnyText || lost >= LARGE.share * wordsOf(before).length
}
