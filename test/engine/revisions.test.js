import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FIELDS } from '../../shared/protocol/drafts/fields'
import { skeleton } from '../../shared/review/text/lookalike'
import { containsEdit } from '../../shared/review/text/merge'
import { keepsEdit } from '../../shared/review/drafts/keeps-edit'
import { stackRevisions, subjectOf } from '../../shared/review/drafts/revisions'

const drafts = fc
  .array(
    fc.record({
      agent: fc.constantFrom('a', 'b'),
      sentAt: fc.nat(5),
      channelId: fc.constantFrom('one', 'two'),
      agentName: fc.constantFrom('Fern', ' fern', 'Moss'),
      fields: fc.subarray([...FIELDS], { minLength: 1, maxLength: 3 }),
    }),
    { maxLength: 40 },
  )
  .map((all) =>
    all.map(({ agent, sentAt, channelId, agentName, fields }, index) => {
      const request = { action: 'update', agentName, ...Object.fromEntries(fields.map((field) => [field, 'value'])) }
      return {
        id: `${index}`,
        agent,
        sentAt,
        writtenAtMs: 0,
        datedAt: sentAt,
        payload: { requestId: `${index}`, timestamp: '', channelId, request },
      }
    }),
  )

const stacksOf = (all) =>
  [...Map.groupBy(all, subjectOf).values()]
    .flatMap((same) => stackRevisions(same))
    .sort((a, b) => a.newest.id - b.newest.id)

test('stacking loses no draft and no proposed field, in whatever order drafts arrive', () => {
  const holds = (all) => {
    const stacks = stacksOf(all)
    expect(stacksOf(all.toReversed())).toEqual(stacks)
    expect(
      stacks
        .flatMap(({ newest, older }) => [newest, ...older])
        .map(({ id }) => id)
        .sort(),
    ).toEqual(all.map(({ id }) => id).sort())
    const subject = ({ agent, payload }) => [agent, payload.channelId, payload.request.agentName.trim().toLowerCase()]
    for (const { newest, older } of stacks)
      for (const draft of older) {
        expect(subject(draft)).toEqual(subject(newest))
        expect(draft.sentAt).toBeLessThanOrEqual(newest.sentAt)
        expect(Object.keys(newest.payload.request)).toEqual(expect.arrayContaining(Object.keys(draft.payload.request)))
      }
  }
  fc.assert(fc.property(drafts, holds), { seed: 10, numRuns: 300 })
})

test('names that pass for each other share a skeleton, and names that differ do not', () => {
  for (const twin of ['Rеlease bоt', 'release-bot', 'ReIease b0t', 'Ｒelease bot', 'Release\u200b bot', 'Réléase bot'])
    expect(skeleton(twin)).toBe(skeleton('Release bot'))
  const distinct = [
    'Agent 1',
    'Agent 2',
    'Agent 11',
    'Ada',
    'Ava',
    '助手一',
    '助手二',
    'किला',
    'कील',
    '🌱',
    '🌲',
    '!!',
    '??',
  ]
  expect(new Set(distinct.map(skeleton)).size).toBe(distinct.length)
})

const RULES = ['Prune in winter.', 'Water the young trees.', 'Never spray in bloom.', 'Ask before felling.', 'Log it.']
const steps = fc.array(fc.tuple(fc.constantFrom('add', 'drop', 'extend'), fc.nat(4)), { maxLength: 3 })
const edit = (text, changes, word) =>
  changes
    .reduce((lines, [how, at], i) => {
      if (how === 'add') return lines.toSpliced(at, 0, `Mind ${word}${i}.`)
      return how === 'drop'
        ? lines.toSpliced(at, 1)
        : lines.map((line, n) => (n === at ? `${line} Or ${word}${i}.` : line))
    }, text.split('\n'))
    .join('\n')

test('the quick answers to whether an edit is kept are those of the full comparison', () => {
  const agree = (first, second, isOnTop) => {
    const base = RULES.join('\n')
    const edited = edit(base, first, 'pears')
    const other = edit(isOnTop ? edited : base, second, 'plums')
    expect(keepsEdit(base, edited, other)).toBe(containsEdit(base, edited, other))
  }
  fc.assert(fc.property(steps, steps, fc.boolean(), agree), { seed: 26, numRuns: 2000 })
})
