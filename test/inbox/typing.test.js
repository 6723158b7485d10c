import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  afterAct,
  afterKey,
  AT_REST,
  LONGEST_WORD,
  PAUSE_MS,
  SLOW_WORD_GAP_MS,
  WORD_GAP_MS,
} from '../../renderer/decisions/typing'

const KINDS = { move: 'jkxJK', triage: 'adszD', instant: 'ro/?123456', command: 'emncvf*' }
const DECIDING = 'adsD'
/** These put the focus in a field, where the guard no longer sees what is typed. */
const INTO_A_FIELD = 'ren/'
const kindOf = (key) => Object.keys(KINDS).find((kind) => KINDS[kind].includes(key)) ?? 'text'

/** Types at an inbox whose decisions are sent `PAUSE_MS` after they were made or last postponed. */
function typeAtInbox(keys, gapBefore) {
  let typing = AT_REST
  let nowMs = 0
  let waiting = null
  let isInField = false
  const ran = []
  const decisions = []
  function run(key, atMs) {
    ran.push(key)
    isInField ||= INTO_A_FIELD.includes(key)
    if (!DECIDING.includes(key)) return
    decisions.push({ key, sendsAtMs: atMs + PAUSE_MS, stands: true })
    typing = afterAct(typing, decisions.at(-1))
  }

  for (const [index, key] of [...keys].entries()) {
    const gapMs = gapBefore(index)
    if (waiting && gapMs >= WORD_GAP_MS) run(waiting, nowMs + WORD_GAP_MS)
    waiting = null
    nowMs += gapMs
    const ruling = afterKey(typing, isInField ? 'field' : kindOf(key), nowMs)
    typing = ruling.next
    const isUnsent = (decision) => nowMs < decision.sendsAtMs
    for (const decision of ruling.takeBack.filter(isUnsent)) decision.stands = false
    for (const { act } of typing.acts) if (isUnsent(act)) act.sendsAtMs = nowMs + PAUSE_MS
    if (ruling.key === 'wait') waiting = key
    if (ruling.key === 'run' && !isInField) run(key, nowMs)
  }
  if (waiting) run(waiting, nowMs + WORD_GAP_MS)
  const signed = decisions.filter(({ stands }) => stands).map(({ key }) => key)
  return { ran: ran.join(''), signed: signed.join('') }
}

// Mostly shortcuts, so that words such as "add" and "dear" are common.
const letter = fc.constantFrom(...'aaadddsssDzjkxermno*thi,.')
const word = fc.string({ unit: letter, minLength: 1, maxLength: LONGEST_WORD })
const prose = fc.array(word, { minLength: 2, maxLength: 8 }).map((words) => words.join(' '))
const gaps = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 1, maxLength: 20 })
const inTurn = (list) => (index) => list[index % list.length]
const RUNS = { seed: 8, numRuns: 3000 }

test('random prose decides nothing, at any speed and in any rhythm', () => {
  const rhythm = fc.oneof(gaps(0, 400), gaps(0, SLOW_WORD_GAP_MS - 1), gaps(900, 1500))
  fc.assert(
    fc.property(prose, rhythm, (text, gapsMs) => typeAtInbox(text, inTurn(gapsMs)).signed === ''),
    RUNS,
  )
})

test('quick prose runs no shortcut that changes anything, even for a moment', () => {
  fc.assert(
    fc.property(prose, gaps(0, WORD_GAP_MS - 1), (text, gapsMs) => {
      const { ran } = typeAtInbox(text, inTurn(gapsMs))
      return [...ran].every((key) => ['move', 'instant'].includes(kindOf(key)))
    }),
    RUNS,
  )
})

test.each([
  ['and for step two you can add a dash', 140],
  ['sad to say, that was a bad idea', 1200],
  ['addressed to whom', 2400],
  ['as a', 4900],
  ['sad', 200],
])('"%s" with %i ms between keys decides nothing', (text, gapMs) => {
  expect(typeAtInbox(text, () => gapMs).signed).toBe('')
})

test('a last letter that comes after a hesitation is still prose', () => {
  expect(typeAtInbox('good idea', (index) => (index === 8 ? PAUSE_MS - 1 : 100)).ran).toBe('')
})

test('single keys decide, one draft each, however many follow', () => {
  const triage = fc.string({ unit: fc.constantFrom(...'adsjk'), maxLength: 60 })
  fc.assert(
    fc.property(triage, gaps(WORD_GAP_MS, 20_000), (keys, gapsMs) => {
      expect(typeAtInbox(keys, inTurn(gapsMs)).signed).toBe(keys.replace(/[jk]/g, ''))
    }),
    RUNS,
  )
})

test('the list can be walked and selected at any speed', () => {
  expect(typeAtInbox('jjxjxk', () => 20).ran).toBe('jjxjxk')
})

test('a stray character takes back one word of decisions at most', () => {
  const { signed } = typeAtInbox(`${'a'.repeat(40)}q`, () => 1000)
  expect(signed).toHaveLength(40 - LONGEST_WORD - 1)
})

test('shortcuts work again after a pause or a click, and what a click decided is never taken back', () => {
  expect(typeAtInbox('what d', (index) => (index === 5 ? PAUSE_MS : 100)).signed).toBe('d')
  const clicked = afterKey(afterKey(AT_REST, 'text', 0).next, 'gesture', 10).next
  expect(afterKey(clicked, 'triage', 20).key).toBe('wait')
  expect(afterKey(afterAct(clicked, 'accept'), 'text', 20).takeBack).toEqual([])
})
