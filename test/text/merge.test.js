import fc from 'fast-check'
import { expect, test } from 'vitest'
import { containsEdit, mergeTexts } from '../../shared/review/text/merge'
import { HANDBOOK, revisions, sections } from './texts'

const { safety, releasing, support } = HANDBOOK
const base = sections(safety, releasing, support)
const replacing = (old, next) => (text) => text.replace(old, next)

test.each([
  ['different lines', replacing('fifty', 'ninety'), replacing('snapshot', 'backup')],
  ['neighbouring lines', replacing('fifty', 'ninety'), replacing('a week', 'a month')],
  ['different words of one line', replacing('unit', 'slow'), replacing('stop', 'ask')],
  ['a new rule and a dropped one', (text) => `${text}- Say thanks.\n`, replacing(`${safety.at(-1)}\n`, '')],
  ['an edit in a section that moved', replacing('snapshot', 'backup'), () => sections(releasing, support, safety)],
  [
    'a rule dropped from a section that moved',
    replacing(`${safety[2]}\n`, ''),
    () => sections(releasing, support, safety),
  ],
  ['an edit and new line ends', replacing('fifty', 'ninety'), (text) => text.replaceAll('\n', '\r\n')],
])('%s merge, whichever came first', (_, edit, other) => {
  expect(mergeTexts(base, edit(base), other(base)).text).toBe(edit(other(base)))
  expect(mergeTexts(base, other(base), edit(base)).text).toBe(edit(other(base)))
})

test('two changes to one word are a conflict of whole lines, and the rest still merges', () => {
  const { parts, text } = mergeTexts('a\nPay fifty.\nb\nc\n', 'a\nPay ten.\nb\nc\n', 'a\nPay ninety.\nb\nd\n')
  expect(text).toBeNull()
  expect(parts).toEqual(['a\n', { base: 'Pay fifty.\n', current: 'Pay ten.\n', proposed: 'Pay ninety.\n' }, 'b\nd\n'])
})

test('editing a rule that the other side dropped is a conflict', () =>
  expect(mergeTexts(base, base.replace(`${safety[2]}\n`, ''), base.replace('snapshot', 'backup')).text).toBeNull())

test('a text of repeated lines gives an answer, not a wait', () => {
  const blank = 'x\n'.repeat(30_000)
  expect(mergeTexts(blank, `a\n${blank}`, `${blank}b\n`).parts).not.toEqual([])
})

test('a merge without conflicts loses no new line of either side', () => {
  const check = ([before, after], at) => {
    const lines = before.split('\n')
    const current = lines.toSpliced(at % (lines.length + 1), 0, 'ZZ').join('\n')
    const { text } = mergeTexts(before, current, after)
    if (text === null) return
    const squeezed = (each) => each.replace(/\s/g, '')
    expect(text).toContain('ZZ')
    expect(squeezed(text.replace('ZZ', ''))).toBe(squeezed(after))
  }
  fc.assert(fc.property(revisions, fc.nat(), check), { seed: 6, numRuns: 600 })
})

test.each([
  ['the same edit and another', 'a b\nc d\n', 'a B\nc d\n', 'a B\nc D\n', true],
  [
    'a line added after the added line',
    'Be brief.\n',
    'Be brief.\nCite it.\n',
    'Be brief.\nCite it.\nSay thanks.\n',
    true,
  ],
  ['a rule dropped with its neighbour', 'One.\nTwo.\nThree.\n', 'One.\nThree.\n', 'One.\n', true],
  ['another edit only', 'a b\nc d\n', 'a B\nc d\n', 'a b\nc D\n', false],
  ['another line in its place', 'Be brief.\n', 'Be brief.\nCite it.\n', 'Be brief.\nSay thanks.\n', false],
  ['the dropped rule kept', 'One.\nTwo.\n', 'One.\n', 'One.\nTwo.\nThree.\n', false],
  ['an indent not made', '- a\n- b\n', '- a\n  - b\n', '- a\n- b\n- c\n', false],
  ['an indent not made, beside words that are', '- a\n- b\n', '- a\n  - b\n- c\n', '- a\n- b\n- c\n- d\n', false],
  ['a move not made', base, sections(releasing, support, safety), `${base}- More.\n`, false],
])('whether a text contains an edit: %s', (_, original, edited, other, expected) =>
  expect(containsEdit(original, edited, other)).toBe(expected),
)
