import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findHidden, spellOut, splitHidden } from '../../shared/review/text/hidden'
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
])('%j is spelled out as %j', (text, spelled, kind) => {
  expect(spellOut(text)).toBe(spelled)
  expect(findHidden(text).map((run) => run.kind)).toEqual([kind])
})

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
  ]
  const check = (text) => {
    const parts = splitHidden(text)
    expect(parts.map((part) => (part.codePoints ? String.fromCodePoint(...part.codePoints) : part)).join('')).toBe(text)
    const unexplained = ordinary.reduce((rest, pattern) => rest.replace(pattern, '_'), spellOut(text))
    expect(unexplained).not.toMatch(/[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]/u)
  }
  fc.assert(fc.property(awkwardText, check), { seed: 1, numRuns: 1500 })
})
