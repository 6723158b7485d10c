import { folded } from '../../components/search'

/** What the palette matches against. Both texts are in the form that `folded` gives. */
export type Searchable = {
  name: string
  /** The name, and any other words that should find it. */
  words: string
  /** It signs something, so a word that only happens to be in its name must not put it under Enter. */
  decides?: boolean
}

/** Fewer letters than this could as well be the start of an agent's name. */
const LETTERS_TO_DECIDE = 3

/** Lower is closer. */
const RANK = { whole: 0, start: 1, verb: 2, wordStarts: 3, anywhere: 4, deciding: 5 }

function rankOf({ name, words, decides }: Searchable, query: string, terms: string[]): number | undefined {
  if (query === '') return decides ? RANK.deciding : RANK.start
  if (decides) {
    if (query.length < LETTERS_TO_DECIDE || !name.startsWith(query)) return undefined
    // "sup" may be on its way to "Tech support", so only the whole verb outranks that.
    return name.startsWith(`${terms[0]} `) || name === query ? RANK.verb : RANK.deciding
  }
  if (name.startsWith(query)) return name === query ? RANK.whole : RANK.start
  if (!terms.every((term) => words.includes(term))) return undefined
  return terms.every((term) => words.startsWith(term) || words.includes(` ${term}`)) ? RANK.wordStarts : RANK.anywhere
}

export type Found<Item> = { items: Item[]; total: number; bestRank: number }

/** The `most` closest matches, in their first order where equally close. One pass, however long the list. */
export function search<Item extends Searchable>(items: readonly Item[], typed: string, most: number): Found<Item> {
  const query = folded(typed)
  const terms = query.split(' ')
  const byRank = Object.values(RANK).map((): Item[] => [])
  for (const item of items) {
    const rank = rankOf(item, query, terms)
    if (rank !== undefined) byRank[rank]?.push(item)
  }
  const all = byRank.flat()
  return { items: all.slice(0, most), total: all.length, bestRank: byRank.findIndex((each) => each.length > 0) }
}
