// Letters that pass for others, by the table of confusable characters in Unicode's UTS #39.
import confusables from 'unhomoglyph/data.json' with { type: 'json' }
import type { Span } from './spans'

const prototypeOf = (character: string): string => (confusables as Record<string, string>)[character] ?? character
const prototypesOf = (text: string): string => Array.from(text, prototypeOf).join('')

const UNNOTICED = /[\u0300-\u036f]|[\p{Default_Ignorable_Code_Point}\p{White_Space}\p{P}]/gu
/** The table takes Cyrillic в, к, м, н and т to these small capitals, which in a name pass for the plain letters. */
const SMALL_CAPITALS: Record<string, string> = { ʙ: 'b', ĸ: 'k', ʍ: 'm', ʜ: 'h', ᴛ: 't' }

/** Two names with one skeleton are easily taken for each other. Names that differ by a real letter or digit are not. */
export function skeleton(name: string): string {
  const letters = prototypesOf(name.normalize('NFKD').replace(UNNOTICED, '')).replace(UNNOTICED, '').toLowerCase()
  const plain = letters.replace(/[ʙĸʍʜᴛ]/g, (small) => SMALL_CAPITALS[small]!)
  // The table keeps i apart from I and l, but case is ignored here, so all three must meet.
  return plain.replaceAll('i', 'l').replaceAll('rn', 'm').replaceAll('vv', 'w') || name
}

type Letter = Span & { character: string }

const LATIN = /\p{sc=Latn}/u
const CASED_SCRIPTS = [/\p{sc=Cyrl}/u, /\p{sc=Grek}/u, /\p{sc=Armn}/u, /\p{sc=Cher}/u, /\p{sc=Copt}/u]
/** Only a word with such a letter can imitate another, so the rest of a Chinese or Hebrew text costs little. */
const HAS_ALPHABET = new RegExp([LATIN, ...CASED_SCRIPTS].map(({ source }) => source).join('|'), 'u')
/** Full-width and mathematical letters: a second alphabet of Latin. */
const STYLED = /[\uff21-\uff3a\uff41-\uff5a\u{1d400}-\u{1d6a3}]/u
const MAY_MIX = /(?![\p{sc=Latn}0-9])[\p{L}\p{Nd}]|[\u0131\u0250-\u02af\u1d00-\u1d7f\uff21-\uff5a]/u
/** Words, with the punctuation that joins them into a host name, a path or an e-mail address. */
const JOINED_WORDS = /[\p{L}\p{M}\p{Nd}]+(?:(?:[.@/_-]|:\/\/)[\p{L}\p{M}\p{Nd}]+)*/gu
const WORD = /[\p{L}\p{M}\p{Nd}]+/gu
const ADDRESS = /:\/\/|@|\.\p{L}{2}/u
/** A Greek letter on an abbreviation, as in TNFα. */
const SCIENTIFIC = /^(?:[A-Z\d]{2,}[α-ω]\d*|[α-ω][A-Z\d]+)$/u

/** The Latin letters that have a twin in Cyrillic or Greek. */
const HAVE_TWINS = 'ABCEHIJKMNOPSTXYZaceijopsvxy'

const isLatin = (character: string): boolean => LATIN.test(character) && !STYLED.test(character)
const passesForLatin = (character: string): boolean =>
  /^[A-Za-z]+\p{M}*$/u.test(prototypesOf(character.normalize('NFKD')))
/** Among Latin letters, a small capital goes unnoticed too. */
const blendsIn = (character: string): boolean => passesForLatin(character) || prototypeOf(character) in SMALL_CAPITALS
const scriptOf = (character: string): RegExp | undefined => CASED_SCRIPTS.find((script) => script.test(character))

/** The scripts in which the text has a letter that could not be taken for Latin. */
function scriptsReallyUsed(text: string): Set<RegExp | undefined> {
  const scripts = new Set<RegExp | undefined>()
  for (const character of new Set(text))
    if (!scripts.has(scriptOf(character)) && !passesForLatin(character)) scripts.add(scriptOf(character))
  return scripts
}

type Surroundings = { isInAddress: boolean; scripts: Set<RegExp | undefined> }

/** A word without one Latin letter that reads as a Latin word. */
function isWholeImitation(letters: Letter[], { isInAddress, scripts }: Surroundings): boolean {
  const script = scriptOf(letters[0]!.character)
  if (!script || !letters.every(({ character }) => passesForLatin(character))) return false
  const isMathSymbol = letters.length === 1 && /\p{sc=Grek}/u.test(letters[0]!.character)
  return !isMathSymbol && (isInAddress || !scripts.has(script))
}

function impostorsIn(word: string, letters: Letter[], surroundings: Surroundings): Letter[] {
  const latin = letters.filter(({ character }) => isLatin(character))
  const others = letters.filter(({ character }) => !isLatin(character))
  if (latin.length === 0) return isWholeImitation(letters, surroundings) ? letters : []
  if (others.length === 0) {
    const isPhonetic = ({ character }: Letter): boolean => character > 'z' && /^[a-z]$/i.test(prototypeOf(character))
    return surroundings.isInAddress ? latin.filter(isPhonetic) : []
  }
  const isInside = ({ start }: Letter): boolean => latin[0]!.start < start && start < latin.at(-1)!.start
  const cased = others.filter(({ character }) => scriptOf(character) || STYLED.test(character))
  // Hebrew, Arabic and the scripts of Asia put their own prefixes and endings straight onto a Latin word.
  if (cased.length === 0) {
    const isImpostor = others.every(({ character }) => passesForLatin(character))
    return isImpostor ? others.filter((letter) => surroundings.isInAddress || isInside(letter)) : []
  }
  const isTwoParts = latin.at(-1)!.start < cased[0]!.start || cased.at(-1)!.start < latin[0]!.start
  const isCompound = isTwoParts && latin.length > 1 && cased.length > 1
  const isBorrowed = isCompound && surroundings.scripts.has(scriptOf(cased[0]!.character))
  if (!surroundings.isInAddress && (isBorrowed || SCIENTIFIC.test(word))) return []
  const imitations = cased.filter(({ character }) => blendsIn(character))
  const isLatinTheGuest = latin.length < cased.length && latin.every(({ character }) => HAVE_TWINS.includes(character))
  if (isLatinTheGuest) return latin
  return imitations.length === cased.length || surroundings.isInAddress ? imitations : imitations.filter(isInside)
}

/** Letters from another script that a reader would take for letters of the word or address that they are in. */
export function findLookalikes(text: string): Span[] {
  if (!MAY_MIX.test(text) || !/[A-Za-z]/.test(text)) return []
  const scripts = scriptsReallyUsed(text)
  const found: Span[] = []
  for (const { 0: joined, index } of text.matchAll(JOINED_WORDS)) {
    if (!MAY_MIX.test(joined)) continue
    const surroundings = { isInAddress: ADDRESS.test(joined) && /[a-z]/i.test(joined), scripts }
    for (const { 0: word, index: within } of joined.matchAll(WORD)) {
      if (!HAS_ALPHABET.test(word)) continue
      const letters = Array.from(word.matchAll(/(?![0-9])[\p{L}\p{Nd}]/gu), ({ 0: character, index: at }) => {
        const start = index + within + at
        return { character, start, end: start + character.length }
      })
      if (letters.length > 0)
        for (const { start, end } of impostorsIn(word, letters, surroundings)) found.push({ start, end })
    }
  }
  return found
}
