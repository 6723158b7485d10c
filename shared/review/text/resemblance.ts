// Finds which passages of one text became which of another, in linear time: a phrase that occurs once on each side
// nominates a pair, and the neighbouring words that the two have in common measure it.
import { remembered } from '../../protocol/base/collections'

/** `shared` counts pairs of neighbouring words, of which a passage has one more than it has words. */
export type Resemblance = { before: number; after: number; shared: number; uniquePhrases: number }

const REPEATED = -1
const MOST_CANDIDATES = 4
/** Kept to 30 bits, so that maps hold it unboxed. A collision only nominates one more pair. */
const combine = (first: number, second: number): number =>
  (Math.imul(first + 1, 0x9e3779b1) + Math.imul(second, 0x85ebca6b)) >>> 2

function neighbourPairs(words: string[], ids: Map<string, number>): number[] {
  const numbered = [0, ...words.map((word) => remembered(ids, word, () => ids.size + 1)), 0]
  return words.length === 0 ? [] : numbered.slice(1).map((id, i) => combine(numbered[i]!, id))
}

/** For each phrase of two or four words, the one passage that has it. With `among`, only for the phrases in that. */
function phraseOwners(passages: number[][], among?: ReadonlyMap<number, unknown>): Map<number, number> {
  const owners = new Map<number, number>()
  const claim = (phrase: number, passage: number): unknown =>
    among?.has(phrase) === false || owners.set(phrase, (owners.get(phrase) ?? passage) === passage ? passage : REPEATED)
  passages.forEach((pairs, passage) =>
    pairs.forEach((pair, i) => {
      claim(pair, passage)
      if (i >= 2) claim(combine(pairs[i - 2]!, pair), passage)
    }),
  )
  return owners
}

/** The size of the overlap of two lists, each taken as a bag. */
export function countShared<T>(first: readonly T[], second: readonly T[]): number {
  const left = new Map<T, number>()
  for (const item of first) left.set(item, (left.get(item) ?? 0) + 1)
  let shared = 0
  for (const item of second) {
    const count = left.get(item)
    if (!count) continue
    left.set(item, count - 1)
    shared++
  }
  return shared
}

/** Each passage is a list of words. The closest pairs come first. */
export function findResemblances(before: string[][], after: string[][]): Resemblance[] {
  if (before.length === 0 || after.length === 0) return []
  const ids = new Map<string, number>()
  const [old, next] = [
    before.map((words) => neighbourPairs(words, ids)),
    after.map((words) => neighbourPairs(words, ids)),
  ]
  const nextOwners = phraseOwners(next)
  const votes = old.map(() => new Map<number, number>())
  for (const [phrase, owner] of phraseOwners(old, nextOwners)) {
    const other = nextOwners.get(phrase) ?? REPEATED
    if (owner !== REPEATED && other !== REPEATED) votes[owner]!.set(other, (votes[owner]!.get(other) ?? 0) + 1)
  }
  const found = votes.flatMap((candidates, i) =>
    [...candidates]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_CANDIDATES)
      .map(([j, uniquePhrases]) => ({ before: i, after: j, shared: countShared(old[i]!, next[j]!), uniquePhrases })),
  )
  const closeness = ({ before, after, shared }: Resemblance): number =>
    shared / (old[before]!.length + next[after]!.length)
  return found.sort((a, b) => closeness(b) - closeness(a))
}
