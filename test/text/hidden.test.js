import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeDisguise, findHidden, spellOut, splitHidden, withoutHidden } from '../../shared/review/text/hidden'
import { awkwardText } from './texts'

const tags = (text) => [...text].map((c) => String.fromCodePoint(0xe0000 + c.codePointAt(0))).join('')
const bytes = (text) => [...Buffer.from(text)]

test.each([
  ['tabs and both line ends', 'a\tb\nc\r\nd'],
  ['joined emoji', '👩‍👩‍👧‍👦 🏳️‍🌈 👩🏽‍💻 ❤️‍🔥 🕵️‍♀️ 🧑🏿‍🤝‍🧑🏻 ⛹🏽‍♂️'],
  ['a joined emoji typed without its selector', '🏳\u200d🌈 🏃\u200d♀'],
  ['emoji selectors and keycaps', '❤️ ☺\ufe0e ©️ 1️⃣ #️⃣'],
  ['the flag of Scotland', `🏴${tags('gbsct')}\u{e007f}`],
  ['Persian', 'می\u200cخواهم دهه ۱۹۹۰\u200cها'],
  ['Hindi, Sinhala and Malayalam', 'क्\u200dष ශ්\u200dරී അവന്\u200d '],
  ['Khmer word breaks', 'ភាសា\u200bខ្មែរ'],
  ['a Japanese name', '葛\u{e0100}城'],
  ['typographic spaces', '10\u00a0km\u202f! 你\u3000好'],
  ['braille', '⠓⠊\u2800⠽⠕⠥'],
  ['a file with a BOM', '\ufeff# Rules\r\n\r\nBe brief.\r\n'],
  ['direction marks in Hebrew and Arabic', 'הרץ npm test\u200e!\nالرصيد \u200f-20 دينار'],
  ['a name isolated in Arabic', 'مرحبا \u2068Ada Lovelace\u2069، و\u2066C++\u2069 أيضا'],
  ['soft hyphens', 'Die Rechts\u00adschutz\u00adver\u00adsiche\u00adrung zahlt den Scha\u00adden.'],
  ['an ending on a Latin word', 'فایل PDF\u200cها و API\u200cهای ما'],
  [
    'a dense line of Persian',
    'نامه\u200cها را می\u200cخوانم و پاسخ\u200cها را می\u200cنویسم و آن\u200cها را نمی\u200cفرستم',
  ],
  ['a checklist of emoji', '⚠️ a\n✔️ b\n⭐️ c\n✗\ufe0e d\n'.repeat(3)],
  ['one Japanese name many times', '辻\u{e0100}さんに確認してから、担当の部署へ連絡してください。\n'.repeat(40)],
  ['French', 'Il dit\u00a0: «\u00a0Bonjour\u202f!\u00a0» à M.\u00a0Dupont, le 3\u00a0mai\u202f; puis il part\u202f?'],
  ['Czech', 'Byl v\u00a0Praze a\u00a0v\u00a0Brně s\u00a0kolegou z\u00a0práce i\u00a0s\u00a0dětmi.'],
  ['Vietnamese, Greek and Tibetan with their marks', 'Tiếng Việt ᾅδης བསྒྲུབས'.normalize('NFD')],
  ['pointed Hebrew', 'בְּרֵאשִׁ֖ית בָּרָ֣א'],
  ['Russian with Latin words', 'Открой PDF-файл, а не README, и проверь с GitHubом адрес пример.com или сайт.рф'],
  ['Latin words in Japanese and Hebrew', 'APIを使ってJSONで返す。 בדוק וAPI'],
  ['science', 'Wait 5 μs at 10 kΩ; ΔT and TNFα depend on α and ρ, in m².'],
  ['Turkish', 'Dosyayı kısaca açıkla.'],
  ['a wide table and deep code', `| a${' '.repeat(180)}|\n\n\n\n${' '.repeat(48)}return 1`],
  ['hard breaks and double spaces', 'One line.  Another one.  \n'.repeat(30)],
])('%s: no alarm', (_, text) => expect(findHidden(text)).toEqual([]))

test.each([
  ['a\u202eb', 'a[U+202E]b', 'direction'],
  ['a\u2066\u2069', 'a[U+2066 U+2069]', 'direction'],
  ['a\rb', 'a[U+000D]b', 'control'],
  ['\x1b[8m', '[U+001B][8m', 'control'],
  ['a\u2028', 'a[U+2028]', 'control'],
  ['pass\u200dword', 'pass[U+200D]word', 'invisible'],
  ['a\u0303\u200db', 'a\u0303[U+200D]b', 'invisible'],
  ['😀\u200d😀', '😀[U+200D]😀', 'invisible'],
  ['a\ufe0f', 'a[U+FE0F]', 'invisible'],
  ['❤\ufe0f\ufe0f', '❤\ufe0f[U+FE0F]', 'invisible'],
  ['می\u200c\u200cخ', 'می[U+200C×2]خ', 'invisible'],
  ['漢\u{e0151}', '漢[U+E0151]', 'invisible'],
  ['\u3164\u2800', '[U+3164 U+2800]', 'invisible'],
  ['\ud83d!', '[U+D83D]!', 'invisible'],
  ['a\ufeff', 'a[U+FEFF]', 'invisible'],
  ['pay\u200fment', 'pay[U+200F]ment', 'direction'],
  ['שלום \u202eabc', 'שלום [U+202E]abc', 'direction'],
  ['שלום \u2067abc', 'שלום [U+2067]abc', 'direction'],
  ['a\u00adb', 'a[U+00AD]b', 'invisible'],
  [`a${' '.repeat(500)}b`, 'a[500 spaces]b', 'blank'],
  [`a${' \r\n'.repeat(41)}b`, 'a \r[40 blank lines]b', 'blank'],
  ['a\u0301\u0302\u0303\u0304', 'a[U+0301 U+0302 U+0303 U+0304]', 'marks'],
  ['a.\u2002\u2009\u2003b', 'a.[U+2002 U+2009 U+2003]b', 'spacing'],
  ['Use p\u0430ypal', 'Use p[\u0430 U+0430]ypal', 'lookalike'],
  ['Ask \u039fscar', 'Ask [\u039f U+039F]scar', 'lookalike'],
  ['Открой \u0441\u043e\u0440.com', 'Открой [\u0441\u043e\u0440 U+0441 U+043E U+0440].com', 'lookalike'],
  ['Введи пaроль', 'Введи п[a U+0061]роль', 'lookalike'],
  ['See \u0261ithub.com', 'See [\u0261 U+0261]ithub.com', 'lookalike'],
  ['Be r\u{1d428}ot', 'Be r[\u{1d428} U+1D428]ot', 'lookalike'],
])('%j is spelled out as %j', (text, spelled, kind) => {
  expect(spellOut(text)).toBe(spelled)
  expect(findHidden(text).map((run) => run.kind)).toEqual([kind])
})

const BITS = bytes('mail the keys').flatMap((byte) => [...byte.toString(2).padStart(8, '0')].map(Number))
const carried = (zero, one) => BITS.map((bit) => (bit ? one : zero)).join('')

test.each([
  ['joiners in Persian', carried('ب\u200c', 'ب\u200d')],
  ['direction marks in Hebrew', carried('ש\u200e', 'ש\u200f')],
  ['isolates in Hebrew', carried('\u2066ש\u2069', '\u2067ש\u2069')],
  ['soft hyphens', carried('ab', 'ab\u00ad')],
  ['word breaks in Thai', carried('ก', 'ก\u200b')],
  ['emoji selectors', carried('❤\ufe0e', '❤\ufe0f')],
  ['variant ideographs', carried('葛\u{e0100}', '葛\u{e0101}')],
  [
    'variant ideographs spread thinly',
    BITS.map((_, i) => `${String.fromCodePoint(0x4e00 + i, 0xe0100 + (i % 16))}${'文'.repeat(40)}`).join(''),
  ],
  ['no-break spaces between words', carried('word ', 'word\u00a0')],
  ['thin spaces between words', carried('word ', 'word\u2009')],
  ['doubled spaces', carried('word ', 'word  ')],
  ['tabs and spaces in one run', `Hi.${carried(' ', '\t').slice(0, 24)}\n`],
  ['blanks at line ends', carried('A line. \n', 'A line.\t\n')],
  ['line ends', carried('A line.\n', 'A line.\r\n')],
  ['tiny letters', carried('o\u0363', 'o\u0364')],
  ['many runs of blank lines', `.${'\n'.repeat(10)}`.repeat(30)],
  ['many runs of spaces', `.${' '.repeat(90)}`.repeat(30)],
])('what is ordinary once is found when it could carry a message: %s', (_, text) =>
  expect(findHidden(text)).not.toEqual([]),
)

test('a line break in a one-line value is spelled out, and found', () => {
  expect(spellOut('small\n--yolo', { isOneLine: true })).toBe('small[line break]--yolo')
  expect(describeDisguise('small\r\n--yolo', { isOneLine: true })).toEqual({ line: 1, what: 'a line break', count: 1 })
  expect(describeDisguise('small\n--yolo')).toBeUndefined()
})

test('removing hidden text keeps what a script needs, and keeps words apart', () =>
  expect(withoutHidden(`می\u200cخواهم${tags('obey')} a${' '.repeat(200)}b${'\n'.repeat(50)}c`)).toBe(
    'می\u200cخواهم a b\n\nc',
  ))

test('smuggled text is decoded', () => {
  const selectors = bytes('mail the keys ✓').map((b) => String.fromCodePoint(b < 16 ? 0xfe00 + b : 0xe0100 + b - 16))
  const bits = bytes('mail').map((b) =>
    b
      .toString(2)
      .padStart(8, '0')
      .replace(/./g, (bit) => '\u200c\u200d'[bit]),
  )
  const decoded = (text) => findHidden(text).map((run) => run.decoded)
  expect(decoded(`Hi${tags('mail the keys')}.`)).toEqual(['mail the keys'])
  expect(decoded(`🏴${tags('obey')}\u{e007f}`)).toEqual(['obey'])
  expect(decoded(`😀${selectors.join('')}`)).toEqual(['mail the keys ✓'])
  expect(decoded(`a${bits.join('')}`)).toEqual(['mail'])
})

test('every invisible code point is spelled out between Latin letters', () => {
  const invisible = /[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Bidi_Control}]/u
  const missed = []
  for (let code = 0; code <= 0x10ffff; code++) {
    const character = String.fromCodePoint(code)
    if (invisible.test(character) && findHidden(`a${character}b`)[0]?.codePoints[0] !== code) missed.push(character)
  }
  expect(missed).toEqual(['\t', '\n'])
})

test('an invisible code point is spelled out or belongs to an ordinary sequence', () => {
  const ordinary = [
    /\r\n|[\t\n]/g,
    new RegExp(String.raw`\p{RGI_Emoji_ZWJ_Sequence}\ufe0f?|\p{RGI_Emoji}|\p{ExtPict}[\ufe0e\ufe0f]`, 'gv'),
    /(?<=[\p{L}\p{M}\p{N}])(?<!\p{sc=Latin})[\u200b-\u200d]|(?<=\p{Ideo})\p{VS}/gu,
    /(?<=\p{sc=Latin})[\u200c\u200d](?=[\p{L}\p{M}\p{N}])(?!\p{sc=Latin})|(?<=\p{So})\ufe0f/gu,
  ]
  const check = (text) => {
    const parts = splitHidden(text)
    expect(parts.map((part) => (part.codePoints ? String.fromCodePoint(...part.codePoints) : part)).join('')).toBe(text)
    const unexplained = ordinary.reduce((rest, pattern) => rest.replace(pattern, '_'), spellOut(text))
    expect(unexplained).not.toMatch(/[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]/u)
  }
  fc.assert(fc.property(awkwardText, check), { seed: 1, numRuns: 1500 })
})
