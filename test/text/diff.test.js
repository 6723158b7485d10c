import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { corpus } from '../../scripts/bench/rewrite-corpus'
import { diffTexts, movesOf, passagesOf } from '../../shared/review/text/diff'
import { layOut, layoutChanges, reachOf, withFoldsOpen } from '../../shared/review/text/diff-layout'
import { changeCount, textWithout } from '../../shared/review/text/selection'
import { overlapping } from '../../shared/review/text/spans'
import { splitWords } from '../../shared/review/text/words'
import { awkwardText, HANDBOOK, prose, revisions, sections } from './texts'

const UNIFIED = { isSplit: false, showsLayout: false, isPinned: () => false }
const everyChange = (before, after) => Array.from({ length: changeCount(before, after) }, (_, i) => i + 1)
const forRevisions = (check, seed) =>
  fc.assert(
    fc.property(revisions, ([before, after]) => void check(before, after)),
    { seed, numRuns: 600 },
  )

/** The marked text, as [removed, added]. */
function marked(before, after) {
  const diff = diffTexts(before, after)
  const texts = (marks, text) =>
    marks.filter(({ twin }) => twin === undefined).map(({ start, end }) => text.slice(start, end))
  return [texts(diff.removed, before), texts(diff.added, after)]
}

describe('the diff hides nothing', () => {
  test('with its folds open, its rows rebuild both texts exactly', () =>
    forRevisions((before, after) => {
      const diff = diffTexts(before, after)
      const items = withFoldsOpen(layOut(diff, { ...UNIFIED, isSplit: true }), () => true)
      const numbers = (side) =>
        items.filter((item) => item.kind === 'row' && item[side] !== null).map((row) => row[side])
      for (const [side, lines] of [
        ['before', numbers('before').sort((a, b) => a - b)],
        ['after', numbers('after')],
      ]) {
        const rebuilt = lines.map((line) => diff[side].text.slice(...Object.values(reachOf(diff[side], line))))
        expect(rebuilt.join('')).toBe(diff[side].text)
      }
    }, 1))

  test('outside its marks, a passage differs only in blank space', () =>
    forRevisions((before, after) => {
      const diff = diffTexts(before, after)
      const unmarked = (lines, span, marks) => {
        const { start, end } = lines.offsetsOf(span)
        const isKept = (_, i) => overlapping(marks, { start: start + i, end: start + i + 1 }).length === 0
        return lines.text
          .slice(start, end)
          .split('')
          .filter(isKept)
          .join('')
          .replace(/[ \r\n]/g, '')
      }
      for (const passage of passagesOf(diff.steps))
        expect(unmarked(diff.after, passage.after, diff.added)).toBe(
          unmarked(diff.before, passage.before, diff.removed),
        )
    }, 2))

  test('each mark is in a row that is not folded, each change has a bar, and other differences are counted', () =>
    forRevisions((before, after) => {
      const diff = diffTexts(before, after)
      const items = layOut(diff, UNIFIED)
      for (const [side, marks] of [
        ['before', diff.removed],
        ['after', diff.added],
      ]) {
        const shown = new Set(items.filter((item) => item.isChanged).map((row) => row[side]))
        for (const { start, end } of marks)
          for (let line = diff[side].lineAt(start); line <= diff[side].lineAt(end - 1); line++)
            expect(shown).toContain(line)
      }
      for (const { before: line, excerpt } of items.filter((item) => item.excerpt))
        expect(overlapping(diff.removed, excerpt)).toEqual(overlapping(diff.removed, reachOf(diff.before, line)))
      const { change, rewrapped, toCrlf, toLf } = layoutChanges(diff)
      if (change) expect(rewrapped + toCrlf + toLf).toBeGreaterThan(0)
      const headed = [...items.filter(({ kind }) => kind === 'bar').map((bar) => bar.change), change].filter(Boolean)
      expect(headed).toEqual(everyChange(before, after))
      expect(headed.length === 0).toBe(before === after)
    }, 3))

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

  test.each([
    ['a nested list', '- Never:\n  - push.\n  - delete.\n', '- Never:\n  - push.\n- delete.\n'],
    ['YAML', 'allow:\n  read: true\n  write: true\n', 'allow:\n  read: true\nwrite: true\n'],
    ['joined YAML', 'note: Be careful.\nadmin: false\n', 'note: Be careful. admin: false\n'],
    [
      'YAML in a list',
      '- name: the agent that answers the mail\n  admin: false\n',
      '- name: the agent that answers the mail admin: false\n',
    ],
    ['front matter', '---\nFirst rule here.\nSecond rule.\n---\n', '---\nFirst rule here. Second rule.\n---\n'],
    ['fenced code', '```\necho Done.\nrm -rf build\n```\n', '```\necho Done. rm -rf build\n```\n'],
    ['bare commands', 'rm -rf build\ncd src\n', 'rm -rf build cd src\n'],
    ['Python', 'if safe:\n    check()\n    run()\n', 'if safe:\n    check()\nrun()\n'],
    ['a comment', '// Check first.\nverify(all)\n', '// Check first. verify(all)\n'],
    ['a path', 'Run rm -rf /tmp/x now.', 'Run rm -rf / tmp/x now.'],
    ['a tab', 'all:\n\tmake\n', 'all:\n    make\n'],
  ])('blank space that matters in %s is marked', (_, before, after) =>
    expect(marked(before, after).flat()).not.toEqual([]),
  )

  test('a change of line ends is counted, and a new BOM is marked', () => {
    expect(layoutChanges(diffTexts('one\ntwo\nthree\n', 'one\r\ntwo\r\n3\r\n'))).toMatchObject({
      toCrlf: 3,
      toLf: 0,
      rewrapped: 0,
    })
    expect(marked('Be brief.', '\ufeffBe brief.')).toEqual([[], ['\ufeff']])
  })
})

describe('it marks little more than what changed', () => {
  test.each([
    ['English', 'Run the unit suite.', 'Run the full suite.', 'unit', 'full'],
    ['a phrase', 'Post it when you finish.', 'Post it before we tag.', 'when you finish', 'before we tag'],
    ['Chinese', '请仔细检查代码', '请仔细删除代码', '检查', '删除'],
    ['Japanese', '毎朝ログを確認してください。', '毎朝ログを削除してください。', '確認', '削除'],
    ['Arabic', 'راجع الكود بعناية', 'احذف الكود بعناية', 'راجع', 'احذف'],
    ['emoji', 'Say 🇩🇪🇫🇷', 'Say 🇩🇪🇫🇮', '🇫🇷', '🇫🇮'],
    ['spacing', 'one two', 'one  two', ' ', '  '],
    ['an unrelated line', 'Keep the logs.\n', 'Answer in French only!\n', 'Keep the logs.', 'Answer in French only!'],
    [
      'a re-wrapped paragraph',
      'Never push to\nthe main branch of\nany repository.',
      'Always push to the main\nbranch of any repository.',
      'Never',
      'Always',
    ],
  ])('in %s', (_, before, after, removed, added) => expect(marked(before, after)).toEqual([[removed], [added]]))

  test('over the corpus: never three times the words that changed', () => {
    for (const { before, after, changedWords } of corpus()) {
      const { addedWords, removedWords, isCoarse } = diffTexts(before, after)
      expect(addedWords + removedWords).toBeLessThanOrEqual(3 * changedWords)
      expect(isCoarse).toBe(false)
    }
  })

  test('wrapping that leaves a word and its colon at the start of a line is still wrapping', () => {
    const before = 'Show each field with the source of its value: the last draft.'
    expect(marked(before, before.replace(' value', '\nvalue'))).toEqual([[], []])
  })

  test('a sentence that moves to another paragraph is linked to its old place, not marked', () => {
    const [a, b, c] = [
      'Read the whole ticket before you answer it.',
      'Ask when unsure.',
      'Write the summary in plain words for the team.',
    ]
    const [before, after] = [`${a} ${b}\n\n${c}\n`, `${a}\n\n${c} ${b}\n`]
    expect(marked(before, after)).toEqual([[], []])
    expect(diffTexts(before, after).added).toEqual([expect.objectContaining({ twin: before.indexOf(b) })])
  })

  test('one word changed on each of a thousand lines is still marked by word', () => {
    const lines = (word, other) =>
      Array.from({ length: 1000 }, (_, i) => `Rule ${i}: ${i % 2 ? word : other} ask\n`).join('')
    expect(diffTexts(lines('always', 'never'), lines('never', 'always'))).toMatchObject({
      addedWords: 1000,
      removedWords: 1000,
      isCoarse: false,
    })
  })

  test.each([
    ['English', Array.from({ length: 300 }, (_, i) => `w${i.toString(36)}`), ' '],
    ['Chinese', Array.from({ length: 800 }, (_, i) => String.fromCodePoint(0x4e00 + i)), ''],
    ['one-letter lines', [...'abcdef'], '\n'],
  ])('20,000 characters of %s, wholly rewritten, get a coarser diff that is still exact', (_, words, separator) => {
    const [before, after] = [prose(1, 20_000, words, separator), prose(2, 20_000, words, separator)]
    expect(diffTexts(before, after).isCoarse).toBe(true)
    expect(textWithout(before, after, everyChange(before, after))).toBe(before)
  })
})

describe('moves and folds', () => {
  const { releasing, safety, support } = HANDBOOK

  test('a rule dropped from a moved section is a change of its own, and stays in that section when left out', () => {
    const before = sections(safety, releasing, support)
    const after = sections(releasing, support, safety.slice(0, -1))
    expect(marked(before, after)).toEqual([[safety.at(-1)], []])
    expect(everyChange(before, after)).toEqual([1, 2])
    expect(textWithout(before, after, [2])).toBe(sections(releasing, support, safety))
    expect(textWithout(before, after, [1])).toBe(sections(safety.slice(0, -1), releasing, support))
  })

  test('a rule that moves under another heading is shown in full', () => {
    const [before, after] = [sections(safety, releasing), sections(safety.slice(0, -1), [...releasing, safety.at(-1)])]
    const diff = diffTexts(before, after)
    expect(movesOf(diff.steps)).toHaveLength(1)
    const shown = layOut(diff, UNIFIED).filter(({ isMoved }) => isMoved)
    expect(shown.map((row) => diff.after.all[row.after])).toEqual([safety.at(-1)])
  })

  test('unchanged lines fold, but not beside a change or where pinned', () => {
    const lines = Array.from({ length: 40 }, (_, i) => `- line ${i}\n`)
    const diff = diffTexts(lines.join(''), lines.with(10, '- line ten\n').join(''))
    const items = layOut(diff, { ...UNIFIED, isPinned: (_, line) => line === 30 })
    expect(items.map((item) => (item.kind === 'bar' ? -item.above.rows.length : (item.after ?? item.before)))).toEqual([
      -9, 9, 10, 10, 11, -18, 30, -9,
    ])
  })
})

describe('taking part of a draft', () => {
  test('all the changes give the new text, and none the old, exactly', () =>
    forRevisions((before, after) => {
      expect(textWithout(before, after, [changeCount(before, after) + 1])).toBe(after)
      expect(textWithout(before, after, everyChange(before, after))).toBe(before)
    }, 4))

  test('a selection and its opposite hold between them each line of both texts, once', () =>
    forRevisions((before, after) => {
      const halves = [0, 1].map((parity) =>
        textWithout(
          before,
          after,
          everyChange(before, after).filter((n) => n % 2 === parity),
        ),
      )
      const linesOf = (texts) => texts.join('\n').split('\n').filter(Boolean).sort()
      expect(linesOf(halves)).toEqual(linesOf([before, after]))
    }, 5))

  test('of two dropped sections, one can be kept', () => {
    const { releasing, safety, support } = HANDBOOK
    expect(textWithout(sections(safety, support, releasing), sections(releasing), [1])).toBe(
      sections(safety, releasing),
    )
  })

  test('neighbouring rules can be chosen apart', () => {
    const [before, after] = ['- Run the unit tests first.\n- Never push.\n', '- Run the slow tests first.\n']
    expect(textWithout(before, after, [2])).toBe('- Run the slow tests first.\n- Never push.\n')
  })
})
