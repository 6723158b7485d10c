import { describeHidden, findHidden } from '../../../../shared/review/text/hidden'

const BEYOND_ASCII = /[\u0080-\uffff]/
/** Accents, Hebrew and Arabic vowel points, and what is invisible: nobody types these into a search box. */
const UNTYPED = /[\u0300-\u036f]|[\u05b0-\u05bc]|[\u064b-\u065f]|\p{DI}/gu
const EXCERPT = { before: 16, length: 120 }

function fold(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text
  const folded = text.normalize('NFKD').replace(UNTYPED, '').replace(/[‘’]/g, "'").normalize('NFC')
  // Handing back the same string, where it is the same, spares a second copy of each prompt.
  return folded === text ? text : folded
}

/** The text as a search sees it. What was hidden in it can be found too, by its code point or by what it spells. */
export const searchable = (text: string): string => [fold(text), ...findHidden(text).map(describeHidden)].join('\n')

/** A pattern for each word or quoted phrase. Case and accents are ignored, and nothing typed is syntax but the quotes. */
export function parseSearch(typed: string): RegExp[] {
  const terms = [...fold(typed).matchAll(/["“”]([^"“”]*)["“”]?|\S+/g)].map(([word, phrase = word]) => phrase.trim())
  const literal = (term: string): string => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+')
  return [...new Set(terms)].filter(Boolean).map((term) => new RegExp(literal(term), 'i'))
}

/** The words around the first match. `seen` is `searchable(text)`. */
export function excerptOf(text: string, seen: string, terms: RegExp[]): string | null {
  const index = terms.map((term) => seen.search(term)).find((found) => found >= 0)
  if (index === undefined) return null
  // Offsets carry over to the text as written only while folding left its length alone.
  const source = text.length === seen.length ? text : seen
  const lineStart = source.lastIndexOf('\n', index) + 1
  const from = Math.max(lineStart, index - EXCERPT.before)
  const start = from === lineStart ? from : from + Math.max(0, source.slice(from, index).search(/(?<=\s)/))
  const words = source.slice(start, start + EXCERPT.length).replace(/^\p{Cs}|\p{Cs}$/gu, '')
  return (start > 0 ? '…' : '') + words.replace(/\s+/g, ' ')
}
