// Each splitter's parts join back into the text, and none cuts inside a grapheme. Intl.Segmenter would promise the
// same, but takes longer than a frame on a long prompt, so it is kept for the scripts that need its dictionaries.

/** Characters that attach to what follows them (UAX #29, Prepend). */
const PREPEND = String.raw`[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e\u{110bd}\u{110cd}\u{111c2}\u{111c3}\u{113d1}\u{1193f}\u{11941}\u{11a3a}\u{11a84}-\u{11a89}\u{11d46}\u{11f02}]`
const EXTEND = String.raw`\p{M}\p{Gr_Ext}\p{EMod}\u200b-\u200d\u180e\u0e33\u0eb3`
const ATOM = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_${EXTEND}]*|[ \t]+|\p{RI}{2}|[\u2800-\u28ff]+|\r(?!\n)|[^\r\n]`
const ATTACHED = String.raw`[${EXTEND}]|(?<=\u200d)\p{ExtPict}|(?<=${PREPEND})(?:${ATOM})`
const WORD = new RegExp(String.raw`\r?\n|(?:${ATOM})(?:${ATTACHED})*`, 'gu')
const ASCII_WORD = /\r?\n|\w+|[ \t]+|[^]/g
const BEYOND_ASCII = /[\u0080-\uffff]/
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u
const PLAIN_CJK = /^[\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\w]+$/
const CLINGS_TO_PREVIOUS = new RegExp(`^[${EXTEND}]`, 'u')

let segmenters: { word: Intl.Segmenter; grapheme: Intl.Segmenter } | undefined

function dictionaryWords(run: string): string[] {
  segmenters ??= { word: new Intl.Segmenter('und', { granularity: 'word' }), grapheme: new Intl.Segmenter('und') }
  const graphemes = segmenters.grapheme.segment(run)
  const words: string[] = []
  for (const { segment, index } of segmenters.word.segment(run)) {
    const startsWord = graphemes.containing(index)?.index === index && !CLINGS_TO_PREVIOUS.test(segment)
    if (startsWord || index === 0) words.push(segment)
    else words[words.length - 1] += segment
  }
  return words
}

/** Words, runs of spaces, line ends, and each other grapheme. Without the dictionary, each ideograph is a word. */
export function splitWords(text: string, byDictionary = true): string[] {
  if (!BEYOND_ASCII.test(text)) return text.match(ASCII_WORD) ?? []
  const runs = text.match(WORD) ?? []
  if (!UNSPACED.test(text)) return runs
  const words: string[] = []
  for (const run of runs) {
    if (!UNSPACED.test(run)) words.push(run)
    else if (byDictionary) words.push(...dictionaryWords(run))
    else if (PLAIN_CJK.test(run)) for (const word of run.match(/\w+|./g)!) words.push(word)
    else words.push(run)
  }
  return words
}

const IDEOGRAPHIC = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}`
const COUNTED_WORD = new RegExp(
  String.raw`[${IDEOGRAPHIC}\p{ExtPict}]|[\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]{1,4}|(?:(?![${IDEOGRAPHIC}])[\p{L}\p{N}\p{M}_])+`,
  'gu',
)

/** The words that are counted and compared. Where a script has no spaces, an ideograph or a few letters stand for one. */
export const wordsOf = (text: string): string[] => text.match(BEYOND_ASCII.test(text) ? COUNTED_WORD : /\w+/g) ?? []

/** Whether a line can be broken at this character without a space. */
export const isUnspaced = (character: string): boolean =>
  UNSPACED.test(character) || /[\u3000-\u30ff\uff00-\uffef]/.test(character)

/** Lines, each with its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []
