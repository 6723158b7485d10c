import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  choiceOf,
  isUntouched,
  selectionOf,
  UNTOUCHED,
  withEdit,
  withIncluded,
  withSelection,
} from '../../renderer/review/work'
import { changeCount, textWithout } from '../../shared/review/text/selection'

const BEFORE = ['Be brief.', 'Cite sources.', 'Run the tests.', 'Ask first.', 'Keep backups.'].join('\n\n')
const SENT = BEFORE.replace('brief', 'kind').replace('the tests', 'no tests').replace('backups', 'nothing')
const changeAgainst = (value) => ({ key: 'systemPrompt', sent: SENT, current: { value, source: { id: value } } })
const pick = (work, change, leftOut) => withSelection(work, 'update', change, { ...selectionOf(work, change), leftOut })

test('after any picks, edits and changes of the current text, the diff on screen gives the text that is signed', () => {
  const step = fc.oneof(
    fc.record({ toggle: fc.integer({ min: 1, max: 3 }) }),
    fc.record({ include: fc.boolean() }),
    fc.record({ type: fc.constantFrom(SENT, `${SENT}\n\nSmile.`, BEFORE.replace('Ask', 'Act')) }),
    fc.record({ current: fc.constantFrom(BEFORE, `Hello.\n\n${BEFORE}`) }),
  )
  const holds = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    let [work, change] = [UNTOUCHED, changeAgainst(BEFORE)]
    for (const { toggle, include, type, current } of steps) {
      const { before, after, leftOut } = selectionOf(work, change)
      const toggled = leftOut.includes(toggle) ? leftOut.filter((each) => each !== toggle) : [...leftOut, toggle]
      if (toggle <= changeCount(before, after)) work = pick(work, change, toggled)
      if (include !== undefined) work = withIncluded(work, change.key, include)
      if (type) work = withEdit(work, change, type)
      if (current) change = changeAgainst(current)
      work = JSON.parse(JSON.stringify(work))

      const shown = selectionOf(work, change)
      const choice = choiceOf('id', work)
      const signed = choice.leftOut.length > 0 ? change.current.value : (choice.edits.systemPrompt ?? SENT)
      expect(textWithout(shown.before, shown.after, shown.leftOut)).toBe(signed)
    }
  })
  fc.assert(holds, { seed: 16, numRuns: 300 })
})

test('a change that was left out stays out when the current text changes', () => {
  const work = pick(UNTOUCHED, changeAgainst(BEFORE), [2])
  const { after } = selectionOf(work, changeAgainst(`Hello.\n\n${BEFORE}`))
  expect(after).toContain('Run the tests.')
})

test('leaving out every change leaves out the setting, and including them again leaves nothing to save', () => {
  const change = changeAgainst(BEFORE)
  const none = pick(UNTOUCHED, change, [1, 2, 3])
  expect(choiceOf('id', none)).toEqual({ id: 'id', edits: {}, leftOut: ['systemPrompt'] })
  expect(isUntouched(pick(none, change, []))).toBe(true)
})
