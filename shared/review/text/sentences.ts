// What became of each sentence of a text, wherever it went and however it is wrapped. All of it takes linear time.
import { groupBy } from '../../protocol/base/collections'
import { Lines } from './lines'
import { countShared, findResemblances } from './resemblance'
import type { Span } from './spans'
import { wordsOf } from './words'

/** `line` counts from 1, and `text` is unwrapped. */
export type Sentence = Span & { line: number; text: string }
type Differing = Sentence & {
  words: string[]
  /** The nearest sentences that both texts have. */
  place: { follows?: string; precedes?: string }
  /** The other text has this sentence too, but fewer times. */
  isRepeat: boolean
}

type Fates = {
  /** Sentences that the new text has neither as they were nor reworded. */
  dropped: Differing[]
  reworded: Differing[]
  added: number
  removed: number
}

/**
 * A sentence counts as reworded, not dropped, when a new one has this share of its pairs of neighbouring words. Rules
 * resemble each other, so one in another place has to be much closer. Half of a long sentence can be stock phrases,
 * which an unrelated neighbour has too.
 */
const REWORDED_SHARE = { inItsPlace: 0.5, longInItsPlace: 0.6, elsewhere: 0.8 }
const LONG_SENTENCE_WORDS = 12

function shareNeeded({ place: from, words }: Differing, { place: to }: Differing): number {
  if (from.follows !== to.follows && from.precedes !== to.precedes) return REWORDED_SHARE.elsewhere
  return words.length < LONG_SENTENCE_WORDS ? REWORDED_SHARE.inItsPlace : REWORDED_SHARE.longInItsPlace
}

export const sentencesOf = (lines: Lines, blocks: Span[]): Sentence[] =>
  blocks
    .flatMap((block) => lines.sentencesIn(block))
    .map(({ start, end }) => ({ start, end, line: lines.lineAt(start) + 1, text: lines.unwrapped({ start, end }) }))

function allSentences(text: string): Sentence[] {
  const lines = new Lines(text)
  return sentencesOf(lines, lines.blocks)
}

/** The sentences that are left when each of `others` has taken away one with the same text. */
function differing(sentences: Sentence[], others: Sentence[]): Differing[] {
  const spare = groupBy(others, ({ text }) => text)
  const found: Differing[] = []
  let place: Differing['place'] = {}
  for (const sentence of sentences) {
    if (spare.get(sentence.text)?.pop()) {
      place.precedes = sentence.text
      place = { follows: sentence.text }
    } else found.push({ ...sentence, words: wordsOf(sentence.text), place, isRepeat: spare.has(sentence.text) })
  }
  return found
}

const totalWords = (sentences: Differing[]): number => sentences.reduce((sum, { words }) => sum + words.length, 0)

/**
 * A short sentence has too few phrases to be recognised. But where as many sentences came as went, in one place, each
 * is taken to have become its counterpart if that has half of the shorter one's words, or if nothing else changed.
 */
function wordsKeptInPlace(lost: Differing[], fresh: Differing[], { isOnlyChange }: { isOnlyChange: boolean }): number {
  const byPlace = (sentences: Differing[]) => groupBy(sentences, ({ place }) => (isOnlyChange ? '' : place.follows))
  const arrived = byPlace(fresh)
  let kept = 0
  for (const [place, gone] of byPlace(lost)) {
    const came = arrived.get(place)
    if (came?.length !== gone.length) continue
    for (const [i, { words }] of gone.entries()) {
      const shared = countShared(words, came[i]!.words)
      if (isOnlyChange || 2 * shared >= Math.min(words.length, came[i]!.words.length)) kept += shared
    }
  }
  return kept
}

function traceSentences(before: string, after: string): Fates {
  const [oldSentences, newSentences] = [allSentences(before), allSentences(after)]
  const [old, next] = [differing(oldSentences, newSentences), differing(newSentences, oldSentences)]
  const room = next.map(({ words }) => words.length + 1)
  const reworded = new Set<Differing>()
  let keptWords = 0
  for (const match of findResemblances(
    old.map(({ words }) => words),
    next.map(({ words }) => words),
  )) {
    const [sentence, successor] = [old[match.before]!, next[match.after]!]
    const share = shareNeeded(sentence, successor)
    // One new sentence can stand for two old ones only if it is long enough to hold both.
    const isClose = match.shared >= share * (sentence.words.length + 1) && match.shared <= room[match.after]!
    if (!isClose || reworded.has(sentence)) continue
    reworded.add(sentence)
    const kept = Math.min(countShared(sentence.words, successor.words), room[match.after]!)
    room[match.after]! -= kept
    keptWords += kept
  }
  const lost = old.filter((sentence) => !reworded.has(sentence))
  const fresh = next.filter(({ words }, i) => room[i] === words.length + 1)
  keptWords += wordsKeptInPlace(lost, fresh, { isOnlyChange: old.length === 1 && next.length === 1 })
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
  const isGone = ({ isRepeat }: Differing): boolean => !isRepeat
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
