import { expect, test } from 'vitest'
import { corpus, rewrite } from '../../scripts/bench/rewrite-corpus'
import { isLargeDeletion, removedSentences, wordCounts } from '../../shared/review/text/sentences'
import { HANDBOOK, sections } from './texts'

const { safety, releasing, support } = HANDBOOK
const handbook = sections(safety, releasing, support)
const long = rewrite(1, 'English', 14).before

test('every sentence that a rewrite in the corpus drops is listed, and few others', () => {
  let [listedCount, droppedCount] = [0, 0]
  for (const { before, after, dropped } of corpus()) {
    const listed = removedSentences(before, after).dropped.map(({ text }) => text)
    expect(listed).toEqual(expect.arrayContaining(dropped))
    listedCount += listed.length
    droppedCount += dropped.length
  }
  expect(listedCount).toBeLessThan(1.1 * droppedCount)
})

test('a dropped sentence comes with its line, and a reworded one is listed apart', () => {
  const after = sections(releasing, safety.slice(0, -1), support).replace('unit tests', 'slow tests')
  expect(removedSentences(handbook, after)).toMatchObject({
    dropped: [{ line: 4, text: 'Never send customer data to another host.' }],
    reworded: [{ line: 8 }],
  })
  expect(wordCounts(handbook, after)).toEqual({ added: 1, removed: 8 })
})

test('a new rule that only resembles the dropped one does not stand in for it', () => {
  const [before, after] = [
    'Never send the weekly report to another host.',
    'Always send the weekly report to the team.',
  ]
  expect(removedSentences(`${before}\n`, `${after}\n`).dropped).toMatchObject([{ text: before }])
})

test('a long rule is dropped, not reworded, when only its closing phrases survive in its neighbour', () => {
  const before = 'Do not restart our unread log file with a short note as soon as it arrives.'
  const after = 'You should cancel each large survey with a short note as soon as it arrives.'
  expect(removedSentences(before, after).dropped).toMatchObject([{ text: before }])
})

test('short sentences that change in place count only the words that differ', () => {
  const before = 'Use two spaces.\nBe brief.\nTag from main, and sign the tag.'
  expect(wordCounts(before, 'Use tabs.\nBe brief.\nTag from main.')).toEqual({ added: 1, removed: 6 })
  expect(wordCounts(before, 'Ask me first.\nBe brief.\nNever push to the trunk.')).toEqual({ added: 8, removed: 10 })
})

test('a repeated sentence is not gone while one copy is left', () =>
  expect(removedSentences('Be brief.\nCite it.\nBe brief.', 'Be brief.\nCite it.').dropped).toEqual([]))

test.each([
  ['a prompt replaced by one line', long, 'Keep the rest as it is.'],
  ['a prompt replaced by a longer one in the same style', long, rewrite(2, 'English', 20).before],
  ['a third of a prompt', long, long.slice(long.length / 3)],
  ['a few short rules', handbook, 'Be helpful.'],
  ['an emptied text', handbook, ''],
  ['Chinese', rewrite(1, 'Chinese').before, '请保持礼貌。'],
])('a large deletion: %s', (_, before, after) => expect(isLargeDeletion(before, after)).toBe(true))

test.each([
  ['a reworded sentence', 'Guard the ledger.', 'Watch over our books!'],
  ['two reworded sentences', 'You are Ada. Guard the quartz ledger.', 'Be brief.'],
  ['two reworded sentences under a heading', '# Ada\n\nYou are Ada. Guard the quartz ledger.', 'Be brief.'],
  ['moving and re-wrapping', handbook, sections(support, releasing, safety).replaceAll(' the ', '\n  the ')],
  ['new line ends', long, long.replaceAll('\n', '\r\n')],
  ['a first text', '', long],
])('no large deletion: %s', (_, before, after) => expect(isLargeDeletion(before, after)).toBe(false))

test('no rewrite in the corpus is a large deletion', () =>
  expect(corpus().filter(({ before, after }) => isLargeDeletion(before, after))).toEqual([]))
