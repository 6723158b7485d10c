// Marks the words that differ between a passage and what it became.
import { groupBy } from '../../protocol/base/collections'
import type { Aligner, Match } from './align'
import type { Lines } from './lines'
import type { Sentence } from './sentences'
import { lengthOf, overlapping, type Span } from './spans'
import { splitWords } from './words'

/** Text that only one side has here. With `twin`, a sentence that the other text has unchanged, at that offset. */
export type Mark = Span & { twin?: number }
export type Marks = { removed: Mark[]; added: Mark[] }
/** One side of a passage: its offsets in the text, and the sentences in it. */
export type Stretch = { lines: Lines; offsets: Span; sentences: Sentence[] }

type Token = Mark & { text: string }

/** With less than this share in common, matching words are chance, and marking them would only shred the passage. */
const LEAST_IN_COMMON = 0.3
/** Shorter sentences, such as "Yes.", recur by chance. */
const SHORTEST_TRAVELLER = 12

/** Finds the sentences that occur once among the changed passages of each text, and gives each its twin's offset. */
export function findTwins(before: Sentence[], after: Sentence[]): Map<Sentence, number> {
  const twins = new Map<Sentence, number>()
  const inAfter = groupBy(after, ({ text }) => text)
  for (const [text, [sentence, repeat]] of groupBy(before, ({ text }) => text)) {
    const [twin, another] = inAfter.get(text) ?? []
    if (!sentence || !twin || repeat || another || text.length < SHORTEST_TRAVELLER) continue
    twins.set(sentence, twin.start).set(twin, sentence.start)
  }
  return twins
}

export type Comparison = { aligner: Aligner; twins: Map<Sentence, number>; byDictionary: boolean }

/** All but blank space. A sentence with a twin is one token, so that it is kept or moved whole. */
function tokensOf({ lines, offsets, sentences }: Stretch, { twins, byDictionary }: Comparison): Token[] {
  const tokens: Token[] = []
  let at = offsets.start
  const addWordsUpTo = (end: number): void => {
    for (const text of splitWords(lines.text.slice(at, end), byDictionary)) {
      if (text !== ' ' && !/^[ \t\r\n]+$/.test(text)) tokens.push({ text, start: at, end: at + text.length })
      at += text.length
    }
  }
  for (const sentence of sentences) {
    const twin = twins.get(sentence)
    if (twin === undefined) continue
    addWordsUpTo(sentence.start)
    tokens.push({ text: sentence.text, start: at, end: (at = sentence.end), twin })
  }
  addWordsUpTo(offsets.end)
  return tokens
}

/** Past the aligner's budget, unchanged sentences still match, and each stretch between them is tried alone. */
function matchTokens(old: Token[], next: Token[], aligner: Aligner): Match[] {
  const texts = (tokens: Token[]): string[] => tokens.map(({ text }) => text)
  const whole = aligner.tryToMatch(texts(old), texts(next))
  if (whole) return whole
  const twinIndex = new Map(next.map(({ start }, j) => [start, j]))
  const matches: Match[] = []
  let [i, j] = [0, 0]
  const matchUpTo = (oldEnd: number, nextEnd: number): void => {
    for (const [a, b] of aligner.match(texts(old.slice(i, oldEnd)), texts(next.slice(j, nextEnd))))
      matches.push([i + a, j + b])
    ;[i, j] = [oldEnd, nextEnd]
  }
  old.forEach(({ twin }, at) => {
    const other = twin === undefined ? -1 : (twinIndex.get(twin) ?? -1)
    if (other >= j) matchUpTo(at + 1, other + 1)
  })
  matchUpTo(old.length, next.length)
  return matches
}

function areRelated(old: Token[], next: Token[], matches: Match[]): boolean {
  const weight = (tokens: Token[]): number => tokens.reduce((sum, token) => sum + lengthOf(token), 0)
  const shared = matches.map(([i]) => old[i]!)
  const hasWords =
    shared.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) || shared.length === Math.min(old.length, next.length)
  return hasWords && weight(shared) >= LEAST_IN_COMMON * Math.min(weight(old), weight(next))
}

/** Adds a changed stretch, with the sentences in it that only moved set apart. */
function mark(marks: Mark[], changed: Span, tokens: Token[], text: string): void {
  const travellers = overlapping(tokens, changed).filter(({ twin }) => twin !== undefined)
  let from = changed.start
  const markUpTo = (end: number): void => {
    const isSeparator = travellers.length > 0 && /^ ?(?:\r?\n *)?$/.test(text.slice(from, end))
    if (from < end && !isSeparator) marks.push({ start: from, end })
  }
  for (const { start, end, twin } of travellers) {
    markUpTo(start)
    marks.push({ start, end, twin: twin! })
    from = end
  }
  markUpTo(changed.end)
}

/** Appends to `marks`. Blank space is marked too, unless it differs only by wrapping. */
export function markPassage(before: Stretch, after: Stretch, comparison: Comparison, marks: Marks): void {
  const isOneSided = lengthOf(before.offsets) === 0 || lengthOf(after.offsets) === 0
  const needsTokens =
    !isOneSided || [...before.sentences, ...after.sentences].some((each) => comparison.twins.has(each))
  const [old, next] = needsTokens ? [tokensOf(before, comparison), tokensOf(after, comparison)] : [[], []]
  const found = matchTokens(old, next, comparison.aligner)
  const matches = areRelated(old, next, found) ? found : []

  let [i, j] = [-1, -1]
  for (const [oldAt, nextAt] of [...matches, [old.length, next.length] as Match]) {
    const removed = { start: old[i]?.end ?? before.offsets.start, end: old[oldAt]?.start ?? before.offsets.end }
    const added = { start: next[j]?.end ?? after.offsets.start, end: next[nextAt]?.start ?? after.offsets.end }
    const [hasOld, hasNext] = [oldAt > i + 1, nextAt > j + 1]
    const isSameGap = (oldGap: Span, nextGap: Span): boolean =>
      before.lines.meaningOfGap(oldGap) === after.lines.meaningOfGap(nextGap)
    const oldLead = { start: removed.start, end: hasOld ? old[i + 1]!.start : removed.end }
    const nextLead = { start: added.start, end: hasNext ? next[j + 1]!.start : added.end }
    if (isSameGap(oldLead, nextLead)) [removed.start, added.start] = [oldLead.end, nextLead.end]
    const oldTail = { start: hasOld ? old[oldAt - 1]!.end : removed.start, end: removed.end }
    const nextTail = { start: hasNext ? next[nextAt - 1]!.end : added.start, end: added.end }
    if (isSameGap(oldTail, nextTail)) [removed.end, added.end] = [oldTail.start, nextTail.start]
    if (removed.start < removed.end) mark(marks.removed, removed, old, before.lines.text)
    if (added.start < added.end) mark(marks.added, added, next, after.lines.text)
    ;[i, j] = [oldAt, nextAt]
  }
}
