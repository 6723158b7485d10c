import fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffTexts } from '../../shared/review/text/diff'
import { foldRows, pairRows } from '../../shared/review/text/diff-layout'
import { splitLines, splitWords } from '../../shared/review/text/diff-tokens'
import { findHidden } from '../../shared/review/text/hidden'
import { awkwardText, prose, relatedTexts } from './texts'

const side = (rows, other) => rows.flatMap((row) => row?.pieces ?? []).filter(({ kind }) => kind !== other)
const joined = (pieces) => pieces.map(({ text }) => text).join('')
const marked = (before, after) =>
  diffTexts(before, after).rows.map(({ pieces }) =>
    pieces.map(({ kind, text }) => ({ same: text, added: `{+${text}}`, removed: `{-${text}}` })[kind]).join(''),
  )

function expectRebuilds(before, after) {
  const diff = diffTexts(before, after)
  const pairs = foldRows(diff.rows).flatMap(({ rows }) => pairRows(rows))
  for (const [text, other, number, column] of [
    [before, 'added', 'before', 'left'],
    [after, 'removed', 'after', 'right'],
  ]) {
    expect(joined(side(diff.rows, other))).toBe(text)
    expect(
      joined(
        side(
          pairs.map((pair) => pair[column]),
          other,
        ),
      ),
    ).toBe(text)
    expect(diff.rows.flatMap((row) => row[number] ?? [])).toEqual(splitLines(text).map((_, i) => i + 1))
  }
  return diff
}

test('both texts rebuild exactly from any diff, unified or side by side', () => {
  const check = ([before, after]) => void expectRebuilds(before, after)
  fc.assert(fc.property(relatedTexts, check), { seed: 2, numRuns: 400 })
})

test.each([true, false])('no word ends inside a grapheme (dictionary: %s)', (byDictionary) => {
  const check = (text) => {
    const boundaries = new Set([...new Intl.Segmenter().segment(text)].map(({ index }) => index))
    let offset = 0
    for (const word of splitWords(text, byDictionary)) {
      expect(boundaries.has(offset)).toBe(true)
      offset += word.length
    }
  }
  fc.assert(fc.property(awkwardText, check), { seed: 3, numRuns: 1500 })
})

test('cutting a text into pieces lets no hidden character through', () => {
  const hidden = (text) => findHidden(text).flatMap(({ codePoints }) => codePoints)
  const check = (text) => void expect(splitWords(text).flatMap(hidden)).toEqual(hidden(text))
  fc.assert(fc.property(awkwardText, check), { seed: 4, numRuns: 1500 })
})

test.each([
  ['English', 'Run the unit suite.', 'Run the full suite.', 'Run the {-unit}{+full} suite.'],
  ['a phrase', 'Post it when you finish.', 'Post it before we tag.', 'Post it {-when you finish}{+before we tag}.'],
  ['Chinese', '请仔细检查代码', '请仔细删除代码', '请仔细{-检查}{+删除}代码'],
  ['Arabic', 'راجع الكود بعناية', 'احذف الكود بعناية', '{-راجع}{+احذف} الكود بعناية'],
  ['emoji', 'Say 👩‍👩‍👧 and 🇩🇪🇫🇷', 'Say 👩‍👩‍👦 and 🇩🇪🇫🇮', 'Say {-👩‍👩‍👧}{+👩‍👩‍👦} and 🇩🇪{-🇫🇷}{+🇫🇮}'],
  ['spacing', 'one two', 'one  two', 'one{- }{+  }two'],
  ['a line end', 'one\r\n', 'one\n', 'one{-\r\n}{+\n}'],
])('a change in %s is marked by word', (_, before, after, row) => expect(marked(before, after)).toEqual([row]))

test('rewrapping a paragraph does not bury the one word that changed', () => {
  const diff = diffTexts(
    'Never push to\nthe main branch of\nany repository.',
    'Always push to the main\nbranch of any repository.',
  )
  expect(diff).toMatchObject({ addedWords: 1, removedWords: 1 })
})

test('an unrelated line is shown as removed and added, not shredded', () => {
  expect(marked('Keep the logs.\n', 'Answer in French only!\n')).toEqual([
    '{-Keep the logs.\n}',
    '{+Answer in French only!\n}',
  ])
})

const WORDS = Array.from({ length: 300 }, (_, i) => `w${i.toString(36)}`)
const HAN = Array.from({ length: 800 }, (_, i) => String.fromCodePoint(0x4e00 + i))

test.each([
  ['English', WORDS, ' '],
  ['Chinese', HAN, ''],
  ['one-letter lines', [...'abcdef'], '\n'],
])('20,000 characters of %s, wholly rewritten, get a coarser diff that is still exact', (_, words, separator) => {
  expect(expectRebuilds(prose(1, 20_000, words, separator), prose(2, 20_000, words, separator)).isCoarse).toBe(true)
})

test('one word changed on each of a thousand lines is still marked by word', () => {
  const lines = (word, other) =>
    Array.from({ length: 1000 }, (_, i) => `Rule ${i}: ${i % 2 ? word : other} ask\n`).join('')
  const diff = expectRebuilds(lines('always', 'never'), lines('never', 'always'))
  expect(diff).toMatchObject({ addedWords: 1000, removedWords: 1000, isCoarse: false })
})

test('unchanged stretches fold, but never over a hidden character', () => {
  const lines = Array.from({ length: 40 }, (_, i) => `line ${i}${i === 30 ? '\u202e' : ''}\n`)
  const { rows } = diffTexts(lines.join(''), lines.with(10, 'line ten\n').join(''))
  const sections = foldRows(rows).map(({ isFoldable, rows }) => (isFoldable ? -rows.length : rows.length))
  expect(sections).toEqual([-8, 5, -15, 5, -7])
})
