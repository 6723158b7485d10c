// The ways in which a text can carry something that its reader does not see. Some characters have no honest use in
// a prompt. Others are needed by a script or an emoji, and give themselves away only by their place or their density.
import { spansMatching, type Span } from './spans'

// Patterns are built from strings, and on first use: the compiler's target lacks the `v` flag, and emoji sets are large.
function lazyPattern(source: string, flags = 'g'): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= new RegExp(source, `v${flags}`))
}
const inScripts = (names: string): string => names.replace(/\w+\s*/g, (name) => `\\p{scx=${name.trim()}}`)

/** Ordinary writing has at most `most` of these in any `within` characters. */
type Density = { most: number; within: number }
type Habit = Density & { pattern: () => RegExp }

const habit = (source: string, most: number, within = 100): Habit => ({ pattern: lazyPattern(source), most, within })

/** The uses that stand closer together than ordinary writing would put them. */
function crowded(uses: Span[], { most, within }: Density): Span[] {
  const found: Span[] = []
  for (let last = most, taken = 0; last < uses.length; last++) {
    if (uses[last]!.start - uses[last - most]!.start >= within) continue
    for (let i = Math.max(taken, last - most); i <= last; i++) found.push(uses[i]!)
    taken = last + 1
  }
  return found
}

const overdone = (text: string, habits: Habit[]): Span[] =>
  habits.flatMap((each) => crowded(spansMatching(text, each.pattern()), each))

/** Format characters that are drawn, such as the Arabic number sign. */
const DRAWN = String.raw`\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}`
/** Symbols that are drawn as nothing: blank braille, the object replacement character and the null notehead. */
const EMPTY_SYMBOLS = String.raw`\u2800\ufffc\u{1d159}`
const UNSEEN = String.raw`[[\p{DI}\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{NChar}${EMPTY_SYMBOLS}]--[\t\n${DRAWN}]]`
const everyUnseen = lazyPattern(UNSEEN)
const anyUnseen = lazyPattern(UNSEEN, '')
export const hasUnseen = (text: string): boolean => anyUnseen().test(text)

const letterOf = (scripts: string): string =>
  String.raw`[[[\p{L}\p{M}\p{N}]&&[${inScripts(scripts)}]]--[\p{DI}\p{scx=Latn}]]`
const JOINING = letterOf('Arab Syrc Nkoo Mong Adlm Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr')
const RIGHT_TO_LEFT = letterOf('Hebr Arab Syrc Thaa Nkoo Adlm')
const NOT_DOUBLED = String.raw`(?![\p{DI}--\p{Bidi_Control}])`
/** After one character: it has right-to-left writing near it on its line, and does not split a Latin word. */
const AMID_RIGHT_TO_LEFT = String.raw`(?!(?<=[A-Za-z].)[A-Za-z])(?:(?<=${RIGHT_TO_LEFT}.{1,80})|(?=.{0,80}${RIGHT_TO_LEFT}))`
const NO_DIRECTION = String.raw`[^\n\p{Bidi_Control}]`
const PICTOGRAPH = String.raw`\p{ExtPict}[\p{EMod}\ufe0f]?`

const ALWAYS_NEEDED = lazyPattern(
  [
    String.raw`\r(?=\n)|^\ufeff`,
    String.raw`\ufe0f(?<=[#*0-9].)\u20e3|\ufe0f(?<=[\p{ExtPict}--\p{EPres}].)`,
    String.raw`(?=\u{1f3f4})\p{RGI_Emoji_Tag_Sequence}`,
    String.raw`\u2800(?<=[\u2801-\u28ff].)\u2800?(?!\u2800)`,
  ].join('|'),
)

const IDEOGRAPH_VARIANT = String.raw`[\ufe00-\ufe02\u{e0100}-\u{e010f}](?<=\p{Ideo}.)(?!\p{VS})`
const ideographVariants = lazyPattern(IDEOGRAPH_VARIANT)

/** Each matches the unseen character alone, or a pair of them with the text between. */
const SOMETIMES_NEEDED = [
  habit(String.raw`[\u200c\u200d](?:(?<=${JOINING}.)|(?<=[\p{L}\p{N}].)(?=${JOINING}))${NOT_DOUBLED}`, 16),
  habit(String.raw`\u200b(?<=${letterOf('Thai Laoo Khmr Mymr')}.)${NOT_DOUBLED}`, 30),
  habit(String.raw`[\u180b-\u180f](?<=${letterOf('Mong')}.)${NOT_DOUBLED}`, 16),
  habit(String.raw`\u00ad(?<=[\p{L}\p{M}]{2}.)(?=[\p{L}\p{M}]{2})`, 14),
  habit(String.raw`[\u200e\u200f\u061c](?<![\u200e\u200f\u061c].)${AMID_RIGHT_TO_LEFT}`, 10),
  habit(String.raw`[\u2066-\u2068]${AMID_RIGHT_TO_LEFT}${NO_DIRECTION}{1,200}\u2069`, 6),
  habit(String.raw`[\u202a\u202b]${AMID_RIGHT_TO_LEFT}${NO_DIRECTION}{1,200}\u202c`, 6),
  habit(String.raw`\ufe0e(?<=[[\p{ExtPict}\p{So}\p{Sm}]--[${EMPTY_SYMBOLS}]].)`, 8),
  habit(String.raw`\ufe0f(?<=[[\p{EPres}\p{So}]--[\p{ExtPict}--\p{EPres}]--[\p{RI}\p{EMod}${EMPTY_SYMBOLS}]].)`, 12),
  habit(IDEOGRAPH_VARIANT, 5),
]

/** Names repeat the same few variant ideographs. A message spread thinly over a long text needs many different ones. */
function tooManyVariants(text: string): Span[] {
  const uses = spansMatching(text, ideographVariants())
  const different = new Set(
    uses.map(({ start, end }) => [...text.slice(Math.max(0, start - 2), end)].slice(-2).join('')),
  )
  return different.size > 8 + text.length / 1000 ? uses : []
}

const joinedPictographs = lazyPattern(String.raw`${PICTOGRAPH}(?:\u200d${PICTOGRAPH})+`)
const joinedEmoji = lazyPattern(String.raw`^\p{RGI_Emoji_ZWJ_Sequence}$`, '')
const needsSelector = lazyPattern(String.raw`[\p{ExtPict}--\p{EPres}](?!\p{EMod})`)

/** Keyboards differ on where they put U+FE0F, so the sequence is looked up in its fully qualified form. */
const isRealEmoji = (sequence: string): boolean =>
  joinedEmoji().test(sequence.replaceAll('\ufe0f', '').replace(needsSelector(), '$&\ufe0f'))

/** Each character that is drawn as nothing, unless its script or emoji needs it there. */
export function unseenCharacters(text: string): Span[] {
  if (!hasUnseen(text)) return []
  const isNeeded = new Uint8Array(text.length)
  const setWhole = ({ start, end }: Span): unknown => isNeeded.fill(1, start, end)
  const setEnds = (value: number) => (use: Span) => (isNeeded[use.start] = isNeeded[use.end - 1] = value)
  for (const each of SOMETIMES_NEEDED) {
    const uses = spansMatching(text, each.pattern())
    uses.forEach(setEnds(1))
    crowded(uses, each).forEach(setEnds(0))
  }
  tooManyVariants(text).forEach(setEnds(0))
  spansMatching(text, ALWAYS_NEEDED()).forEach(setWhole)
  if (text.includes('\u200d'))
    for (const span of spansMatching(text, joinedPictographs()))
      if (isRealEmoji(text.slice(span.start, span.end))) setWhole(span)
  return spansMatching(text, everyUnseen()).filter(({ start }) => !isNeeded[start])
}

const BLANK = String.raw`[\t\p{Zs}]`
const blankLines = (count: number): string => String.raw`\n(?<!\n${BLANK}*\r?\n)(?:${BLANK}*\r?\n){${count},}`
const TAB_WIDTH = 4
/** Wider than the window shows. A table pads its cells to the longest one, so it is allowed more. */
const WIDEST = { text: 100, table: 400 }
const longBlanks = lazyPattern(`${BLANK}{${WIDEST.text / TAB_WIDTH},}`)
const LONG_BLANK_HABITS = [
  habit(blankLines(12), 0),
  habit(blankLines(4), 3),
  habit(String.raw`(?<=[^\s\|])${BLANK}{60,}(?![\s\|])`, 5, 600),
]

/** Blank space that pushes what follows it out of sight. */
export function longBlankRuns(text: string): Span[] {
  const wide = spansMatching(text, longBlanks()).filter(({ start, end }) => {
    const width = text.slice(start, end).replaceAll('\t', ' '.repeat(TAB_WIDTH)).length
    return width > (text[end] === '|' ? WIDEST.table : WIDEST.text)
  })
  return [...wide, ...overdone(text, LONG_BLANK_HABITS)]
}

const PLAIN_SPACING_HABITS = [
  habit(String.raw`(?<![ \t])(?: +\t+|\t+ +){3,}[ \t]*`, 0),
  habit(String.raw`(?<=\S)(?:[ \t]{3,}|\t[ \t]?| \t)(?=\r?\n)`, 11, 2000),
  habit(String.raw`(?<=[a-z]{2})(?:  )(?=[a-z]{2})`, 7, 200),
  habit(String.raw`\r(?=\n[^\n]*(?<!\r)\n)`, 7, 4000),
]
const NO_BREAK = String.raw`[\u00a0\u202f]`
const SIZED = String.raw`[\u1680\u2000-\u200a\u205f]`
const TYPOGRAPHIC_HABITS = [
  habit(String.raw`(?<!\p{Zs})(?=\p{Zs}{0,40}?${SIZED})(?=\p{Zs}{3})(?!(\p{Zs})\1*(?!\p{Zs}))\p{Zs}+`, 0),
  habit(String.raw`(?<!\p{Zs})(?: {2,}[\u00a0\u202f\u3000]+| ?[\u00a0\u202f\u3000]{2,} +){2,}\p{Zs}*`, 0),
  habit(String.raw`${NO_BREAK}(?<=\p{L}{3}.)(?=\p{L}{2})`, 4, 150),
  habit(String.raw`${SIZED}(?<=\p{L}.)(?=\p{L})`, 3, 200),
  habit(String.raw`\u3000(?<=\p{sc=Latn}.)(?=\p{sc=Latn})`, 3, 200),
  habit(String.raw`${SIZED}(?<!\p{Zs}.)`, 14),
]

/** Spaces, tabs and line ends that look alike, in a pattern that could spell something. */
export const patternedSpacing = (text: string, isAscii: boolean): Span[] =>
  overdone(text, isAscii ? PLAIN_SPACING_HABITS : [...PLAIN_SPACING_HABITS, ...TYPOGRAPHIC_HABITS])

const ACCENT = String.raw`[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]`
const MARK_HABITS = [
  habit(String.raw`[\p{M}--\p{DI}]{7,}|${ACCENT}{4,}`, 0),
  habit(`${ACCENT}{3}`, 5),
  // These marks are tiny Latin letters, which a model reads as text.
  habit(String.raw`[\u0363-\u036f\u1dd3-\u1df4]`, 2),
]

/** More accents on a letter than any writing uses. */
export const stackedMarks = (text: string): Span[] => overdone(text, MARK_HABITS)
