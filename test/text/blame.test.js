import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Blame } from '../../shared/review/text/blame'
import { HANDBOOK, revisions, sections } from './texts'

function blame(texts) {
  const tracker = new Blame()
  texts.forEach((text, i) => tracker.add(String(i), text))
  return tracker.blocks()
}

test('each line is put down to the version that brought it, whatever the line ends', () => {
  expect(blame(['one\ntwo\nthree', 'one\r\n2\r\nthree\r\nfour', 'zero\none\n2\nthree\nfour\n'])).toEqual([
    { version: '2', line: 1, lines: ['zero'] },
    { version: '0', line: 2, lines: ['one'] },
    { version: '1', line: 3, lines: ['2'] },
    { version: '0', line: 4, lines: ['three'] },
    { version: '1', line: 5, lines: ['four'] },
  ])
})

test('blame gives the last text, and each line has been there ever since its version', () => {
  const versions = fc.array(fc.array(fc.constantFrom(...'abcdef'), { minLength: 1 }), { minLength: 1 })
  const check = (all) => {
    const blocks = blame(all.map((lines) => lines.join('\n')))
    expect(blocks.flatMap(({ lines }) => lines)).toEqual(all.at(-1))
    for (const { version, lines } of blocks)
      for (const later of all.slice(Number(version))) expect(later).toEqual(expect.arrayContaining(lines))
  }
  fc.assert(fc.property(versions, check), { seed: 7 })
})

test('any revision is blamed line for line', () => {
  const check = (texts) => {
    const lines = texts[1].replace(/\r$/gm, (cr, at) => (/\n|^$/.test(texts[1][at + 1] ?? '') ? '' : cr)).split('\n')
    expect(blame(texts).flatMap((block) => block.lines)).toEqual(
      texts[1].endsWith('\n') || !texts[1] ? lines.slice(0, -1) : lines,
    )
  }
  fc.assert(fc.property(revisions, check), { seed: 8, numRuns: 300 })
})

const versionOf = (blocks, words) => blocks.find(({ lines }) => lines.some((line) => line.includes(words))).version

test('moving and re-wrapping leave each line with the version that wrote it', () => {
  const { safety, releasing, support } = HANDBOOK
  const rewrapped = sections(support, releasing, safety).replaceAll(' the ', '\n  the ')
  const blocks = blame([sections(safety, releasing), sections(safety, releasing, support), rewrapped])
  expect(['Never send', 'the unit tests', 'the customer wrote'].map((words) => versionOf(blocks, words))).toEqual([
    '0',
    '0',
    '1',
  ])
  expect(
    blocks
      .filter(({ version }) => version === '2')
      .flatMap(({ lines }) => lines)
      .join(''),
  ).toBe('')
})

test('in a wrapped paragraph, only the line that gained or lost a word changes hands', () => {
  const blocks = blame([
    'Read the whole ticket first. Do not\nanswer at night. Sign each reply\nwith your name.',
    'Read the whole ticket first.\nDo answer at night.\nSign each reply with\nyour full name.',
  ])
  expect(['Read', 'night', 'Sign', 'full'].map((words) => versionOf(blocks, words))).toEqual(['0', '1', '0', '1'])
})
