// A diff for prose: it follows blocks that moved, sees through re-wrapping, and marks words.
import { Aligner } from './align'
import { arrange, type Placed } from './arrangement'
import { isBlank, Lines } from './lines'
import { findTwins, markPassage, type Mark, type Marks, type Stretch } from './marks'
import { keysIn, pairBlocks, Side, type Pair } from './pairing'
import { sentencesOf } from './sentences'
import { byStart, lengthOf, type Span } from './spans'
import { wordsOf } from './words'

/**
 * Lines of the old text and the lines that they became; either may be none. `layout` means that only wrapping or line
 * ends differ. `change` is the number by which the owner takes or leaves it, and 0 where it is the same.
 */
export type Passage = { kind: 'same' | 'layout' | 'edited'; before: Span; after: Span; change: number }
/** The edits inside a move are changes of their own. `blankLines` counts those that come or go with it. */
export type Move = { before: Span; after: Span; passages: Passage[]; change: number; blankLines: number }
export type Step = { kind: 'stays'; passage: Passage } | { kind: 'leaves' | 'arrives'; move: Move }

export type Diff = Marks & {
  before: Lines
  after: Lines
  /** Without `arrives` they give the old text in order, and without `leaves` the new one. */
  steps: Step[]
  changeCount: number
  addedWords: number
  removedWords: number
  /** So much changed that some passages are marked whole, not by word. */
  isCoarse: boolean
}

/** In UTF-16 units of changed text. Beyond it, looking up Chinese, Japanese and Thai words would take several frames. */
const DICTIONARY_LIMIT = 4000

export const movesOf = (steps: Step[]): Move[] => steps.flatMap((step) => (step.kind === 'arrives' ? step.move : []))

/** In the order of the new text. */
export const passagesOf = (steps: Step[]): Passage[] =>
  steps.flatMap((step) => (step.kind === 'stays' ? step.passage : step.kind === 'arrives' ? step.move.passages : []))

function toSteps(placed: Placed[], toPassage: (pair: Pair) => Passage): Step[] {
  const moves = new Map<Pair[], Move>()
  return placed.map((each) => {
    if (each.kind === 'stays') return { kind: 'stays', passage: toPassage(each.pair) }
    if (!moves.has(each.pairs)) {
      const passages = each.pairs.map(toPassage)
      const cover = (side: 'before' | 'after'): Span => ({
        start: passages[0]![side].start,
        end: passages.at(-1)![side].end,
      })
      moves.set(each.pairs, { before: cover('before'), after: cover('after'), passages, change: 0, blankLines: 0 })
    }
    return { kind: each.kind, move: moves.get(each.pairs)! }
  })
}

/**
 * Numbers the changes in reading order, and all changes of layout as the last one. Blank lines that come or go beside
 * another change belong to it: nobody wants a section moved without the blank line that sets it off.
 */
function numberChanges(steps: Step[], isOnlyBlankLines: (passage: Passage) => boolean): number {
  let count = 0
  const dependants: [Passage, Passage | Move][] = []
  const isOwnChange = (passage: Passage): boolean => passage.kind === 'edited' && !isOnlyBlankLines(passage)
  const ownerIn = (step: Step | undefined): Passage | Move | undefined =>
    step?.kind === 'stays' ? (isOwnChange(step.passage) ? step.passage : undefined) : step?.move
  const number = (list: Step[], enclosing?: Move): void =>
    list.forEach((step, i) => {
      if (step.kind === 'arrives') {
        step.move.change = ++count
        number(
          step.move.passages.map((passage) => ({ kind: 'stays', passage })),
          step.move,
        )
      } else if (step.kind === 'stays' && step.passage.kind === 'edited') {
        const owner = !isOwnChange(step.passage) && (ownerIn(list[i - 1]) ?? ownerIn(list[i + 1]) ?? enclosing)
        if (owner) dependants.push([step.passage, owner])
        else step.passage.change = ++count
      }
    })
  number(steps)
  for (const [passage, owner] of dependants) {
    passage.change = owner.change
    if ('blankLines' in owner) owner.blankLines += lengthOf(passage.before) + lengthOf(passage.after)
  }
  const relaid = passagesOf(steps).filter(({ kind }) => kind === 'layout')
  for (const passage of relaid) passage.change = count + 1
  return count + Number(relaid.length > 0)
}

function markWords(edited: Map<Passage, Pair>, old: Side, next: Side, aligner: Aligner): Marks {
  const stretchOf = ({ lines }: Side, span: Span, blocks: Span): Stretch => {
    const offsets = lines.offsetsOf(span)
    // The "\r" of the last line's CRLF belongs to its line end.
    if (lengthOf(offsets) > 0 && lines.text.startsWith('\r\n', offsets.end - 1)) offsets.end--
    return { lines, offsets, sentences: sentencesOf(lines, lines.blocks.slice(blocks.start, blocks.end)) }
  }
  const stretches = Array.from(edited, ([passage, pair]) => ({
    passage,
    before: stretchOf(old, passage.before, pair.before),
    after: stretchOf(next, passage.after, pair.after),
  }))
  const twins = findTwins(
    stretches.flatMap(({ before }) => before.sentences),
    stretches.flatMap(({ after }) => after.sentences),
  )
  const size = stretches.reduce((sum, { before, after }) => sum + lengthOf(before.offsets) + lengthOf(after.offsets), 0)
  const comparison = { aligner, twins, byDictionary: size <= DICTIONARY_LIMIT }
  const marks: Marks = { removed: [], added: [] }
  for (const { passage, before, after } of stretches) {
    const count = marks.removed.length + marks.added.length
    markPassage(before, after, comparison, marks)
    const isUnmarked = count === marks.removed.length + marks.added.length
    if (isUnmarked && lengthOf(passage.before) > 0 && lengthOf(passage.after) > 0) passage.kind = 'layout'
  }
  return { removed: marks.removed.sort(byStart), added: marks.added.sort(byStart) }
}

const countWords = (marks: Mark[], { text }: Lines): number =>
  marks.reduce(
    (sum, { start, end, twin }) => sum + (twin === undefined ? wordsOf(text.slice(start, end)).length : 0),
    0,
  )

export function diffLines(before: Lines, after: Lines): Diff {
  const [old, next, aligner] = [new Side(before), new Side(after), new Aligner()]
  pairBlocks(old, next)
  const edited = new Map<Passage, Pair>()
  const steps = toSteps(arrange(old, next, aligner), (pair) => {
    const passage: Passage = {
      kind: 'edited',
      before: old.linesOf(pair.before),
      after: next.linesOf(pair.after),
      change: 0,
    }
    const isOneForOne = lengthOf(pair.before) === 1 && lengthOf(pair.after) === 1
    if (!isOneForOne || keysIn(old, pair.before)[0] !== keysIn(next, pair.after)[0]) edited.set(passage, pair)
    else passage.kind = before.textOf(passage.before) === after.textOf(passage.after) ? 'same' : 'layout'
    return passage
  })
  const marks = markWords(edited, old, next, aligner)
  return {
    before,
    after,
    steps,
    ...marks,
    changeCount: numberChanges(steps, (passage) =>
      isBlank(before.textOf(passage.before) + after.textOf(passage.after)),
    ),
    addedWords: countWords(marks.added, after),
    removedWords: countWords(marks.removed, before),
    isCoarse: aligner.gaveUp,
  }
}

/** The review draws a diff and applies a selection of it, again and again, for one pair of texts. */
let last: Diff | undefined

export function diffTexts(before: string, after: string): Diff {
  if (last?.before.text !== before || last.after.text !== after) last = diffLines(new Lines(before), new Lines(after))
  return last
}
