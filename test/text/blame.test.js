import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Blame } from '../../shared/review/text/blame'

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
