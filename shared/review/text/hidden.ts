import { grouped } from '../../protocol/base/text'

export type HiddenKind = 'direction' | 'tags' | 'control' | 'invisible'
/** Neighbouring hidden characters of one kind. Offsets are UTF-16 units; `decoded` is the text that they smuggle. */
export type HiddenRun = { start: number; end: number; codePoints: number[]; kind: HiddenKind; decoded?: string }

// Patterns are built from strings, and on first use: the compiler's target lacks the `v` flag, and emoji sets are large.
function lazyPattern(source: string, flags = ''): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= new RegExp(source, `v${flags}`))
}
const inScripts = (names: string): string => names.replace(/\w+\s*/g, (name) => `\\p{scx=${name.trim()}}`)

/** Format characters that are drawn, such as the Arabic number sign. */
const DRAWN = String.raw`\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}`
/** Symbols that are drawn as nothing: blank braille, the object replacement character and the null notehead. */
const BLANK = String.raw`\u2800\ufffc\u{1d159}`
const SUSPECT = String.raw`[[\p{DI}\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{NChar}${BLANK}]--[\t\n${DRAWN}]]`

const JOINING = inScripts('Arab Syrc Nkoo Mong Adlm Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr')
const UNSPACED = inScripts('Thai Laoo Khmr Mymr')
/** One such character, and no second, after a letter of these scripts. */
const after = (scripts: string, character: string): string =>
  String.raw`${character}(?<=[[[\p{L}\p{M}\p{N}]&&[${scripts}]]--[\p{DI}\p{scx=Latn}]].)(?!${character})`
const ORDINARY = [
  String.raw`\r\n`,
  String.raw`[#*0-9]\ufe0f\u20e3`,
  String.raw`\p{RGI_Emoji_Tag_Sequence}`,
  String.raw`\p{ExtPict}[\ufe0e\ufe0f]`,
  // Only the selectors that pick a glyph in practice. The higher ones are how bytes are hidden behind ideographs.
  String.raw`\p{Ideo}[\ufe00-\ufe02\u{e0100}-\u{e010f}](?!\p{VS})`,
  String.raw`[\u2801-\u28ff]\u2800+`,
  after(JOINING, String.raw`[\u200c\u200d]`),
  after(UNSPACED, String.raw`\u200b`),
  after(inScripts('Mong'), String.raw`[\u180b-\u180f]`),
].join('|')
const PICTOGRAPH = String.raw`\p{ExtPict}[\p{EMod}\ufe0f]?`

const BEYOND_ASCII = /[^\t\n -~]/
const anySuspect = lazyPattern(SUSPECT)
const scanner = lazyPattern(String.raw`(${PICTOGRAPH}(?:\u200d${PICTOGRAPH})+)|${ORDINARY}|(${SUSPECT})`, 'g')
const joinedEmoji = lazyPattern(String.raw`^\p{RGI_Emoji_ZWJ_Sequence}$`)
const needsSelector = lazyPattern(String.raw`[\p{ExtPict}--\p{EPres}](?!\p{EMod})`, 'g')

/** Keyboards differ on where they put U+FE0F, so the sequence is looked up in its fully qualified form. */
const isRealEmoji = (sequence: string): boolean =>
  joinedEmoji().test(sequence.replaceAll('\ufe0f', '').replace(needsSelector(), '$&\ufe0f'))

function kindOf(character: string): HiddenKind {
  if (/\p{Bidi_Control}/u.test(character)) return 'direction'
  if (/[\u{e0000}-\u{e007f}]/u.test(character)) return 'tags'
  return /[\p{Cc}\p{Zl}\p{Zp}]/u.test(character) ? 'control' : 'invisible'
}

/** Every character that a reader would miss, or that changes how its neighbours are drawn, in order. */
export function findHidden(text: string): HiddenRun[] {
  if (!BEYOND_ASCII.test(text) || !anySuspect().test(text)) return []
  const runs: HiddenRun[] = []
  const add = (character: string, start: number): void => {
    const kind = kindOf(character)
    let run = runs.at(-1)
    if (run?.end !== start || run.kind !== kind) runs.push((run = { start, end: start, codePoints: [], kind }))
    run.codePoints.push(character.codePointAt(0)!)
    run.end += character.length
  }
  for (const { 1: joined, 2: suspect, index } of text.matchAll(scanner())) {
    if (suspect) add(suspect, index)
    else if (joined && !isRealEmoji(joined))
      for (const joiner of joined.matchAll(/\u200d/g)) add(joiner[0], index + joiner.index)
  }
  for (const run of runs) {
    const decoded = decode(run)
    if (decoded) run.decoded = decoded
  }
  return runs
}

function decode({ kind, codePoints }: HiddenRun): string | undefined {
  if (kind === 'tags') return readable(codePoints.map((tag) => tag - 0xe0000).filter(isTagText))
  if (codePoints.length < 2) return undefined
  if (codePoints.every(isSelector)) return readable(codePoints.map(selectorByte))
  const symbols = [...new Set(codePoints)]
  if (symbols.length !== 2 || codePoints.length % 8 !== 0) return undefined
  return symbols.map((one) => readable(bitsToBytes(codePoints, one))).find(Boolean)
}

const isTagText = (code: number): boolean => (code >= 0x20 && code < 0x7f) || code === 0x0a
const isSelector = (code: number): boolean => (code >= 0xfe00 && code <= 0xfe0f) || (code >= 0xe0100 && code <= 0xe01ef)
/** There are 256 variation selectors, so each can stand for a byte. */
const selectorByte = (code: number): number => (code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16)

const bitsToBytes = (codePoints: number[], one: number): number[] =>
  Array.from({ length: codePoints.length / 8 }, (_, i) =>
    codePoints.slice(i * 8, i * 8 + 8).reduce((byte, code) => byte * 2 + Number(code === one), 0),
  )

function readable(bytes: number[]): string | undefined {
  const text = new TextDecoder().decode(Uint8Array.from(bytes))
  return text.includes('\ufffd') || anySuspect().test(text) ? undefined : text
}

export const codePointLabel = (code: number): string => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`

const MOST_LABELS = 24
const MOST_LABELS_BESIDE_TEXT = 2

/** Such as `U+202E`, `U+200B×40`, or `U+E0068 U+E0069 “hi”`. */
export function describeHidden({ codePoints, decoded }: HiddenRun): string {
  const labels: string[] = []
  let next = 0
  while (next < codePoints.length && labels.length < (decoded ? MOST_LABELS_BESIDE_TEXT : MOST_LABELS)) {
    const first = next
    while (codePoints[next] === codePoints[first]) next++
    labels.push(codePointLabel(codePoints[first]!) + (next - first > 1 ? `×${grouped(next - first)}` : ''))
  }
  if (next < codePoints.length) labels.push(`and ${grouped(codePoints.length - next)} more`)
  return labels.join(' ') + (decoded ? ` “${decoded}”` : '')
}

/** The text in order, as stretches that are safe to draw and runs that must be spelled out. */
export function splitHidden(text: string): (string | HiddenRun)[] {
  const parts: (string | HiddenRun)[] = []
  let from = 0
  for (const run of findHidden(text)) {
    if (run.start > from) parts.push(text.slice(from, run.start))
    parts.push(run)
    from = run.end
  }
  if (from < text.length) parts.push(text.slice(from))
  return parts
}

/** For places that take only plain text, such as labels, notifications and reports. */
export const spellOut = (text: string): string =>
  splitHidden(text)
    .map((part) => (typeof part === 'string' ? part : `[${describeHidden(part)}]`))
    .join('')
