import fc from 'fast-check'
import { expect, test } from 'vitest'
import { acceptanceOf, disagree, standing } from '../../shared/protocol/settings/acceptance'
import {
  fold,
  foldSettings,
  gapOver,
  knownValues,
  noSettings,
  settingsDigest,
} from '../../shared/protocol/settings/fold'
import { draftState, mayWithdraw } from '../../shared/protocol/drafts/lifecycle'

const update = (fields) => ({ action: 'update', agentName: 'Ada', ...fields })

test('an answer outranks a reused id, which outranks withdrawal, which outranks expiry', () => {
  const facts = { isAnswered: true, isRequestIdAnswered: true, isDeleted: true, expiresAt: 100 }
  const states = [draftState(facts, 100)]
  for (const change of [
    { isAnswered: false },
    { isRequestIdAnswered: false },
    { isDeleted: false },
    { expiresAt: 101 },
  ])
    states.push(draftState(Object.assign(facts, change), 100))
  expect(states).toEqual(['resolved', 'reused-id', 'withdrawn', 'expired', 'pending'])
  expect(['o', 'a', 'x'].map((key) => mayWithdraw(key, { owner: 'o', agent: 'a' }))).toEqual([true, true, false])
})

test('the earliest answer stands, the lowest id breaking a tie, and a repeat is no conflict', () => {
  const answers = [
    { id: 'a', created_at: 2 },
    { id: 'c', created_at: 1 },
    { id: 'b', created_at: 1 },
  ].map((answer) => ({ ...answer, payload: {} }))
  for (const order of [answers, answers.toReversed()]) expect(standing(order).id).toBe('b')
  const yes = { status: 'accepted', agentPubkey: 'a' }
  const signed = (...payloads) => payloads.map((payload, i) => ({ id: `${i}`, created_at: i, payload }))
  expect(disagree(signed(yes, { ...yes, reason: 'Again' }))).toBe(false)
  expect(disagree(signed(yes, { ...yes, applied: { model: 'small' }, first: { id: '0', at: 0 } }))).toBe(false)
  for (const other of [{ status: 'declined' }, { ...yes, agentPubkey: 'b' }, { ...yes, applied: { model: 'small' } }])
    expect(disagree(signed(yes, other))).toBe(true)
})

test('each field holds the last value accepted for that agent, in whatever order the answers arrive', () => {
  const request = fc.record(
    { model: fc.string({ minLength: 1 }), runtime: fc.string({ minLength: 1 }) },
    { requiredKeys: [] },
  )
  const decision = fc.record({
    request,
    applied: fc.option(request, { nil: undefined, freq: 2 }),
    status: fc.constantFrom('accepted', 'accepted', 'declined', 'superseded'),
    agentPubkey: fc.constantFrom('me', 'me', 'other'),
    arrival: fc.nat(),
  })
  fc.assert(
    fc.property(fc.array(decision, { maxLength: 9 }), (decisions) => {
      // Three decisions share each second, so only the payload's time can order them.
      const answered = decisions.map(({ request, applied, arrival, ...payload }, i) => {
        const answer = {
          created_at: Math.floor(i / 3),
          payload: { ...payload, applied: applied && update(applied), timestamp: new Date(i + 1).toISOString() },
        }
        return { arrival, acceptance: acceptanceOf(`${9 - i}`, [answer], update(request)) }
      })
      const arrived = answered.sort((a, b) => a.arrival - b.arrival).flatMap(({ acceptance }) => acceptance ?? [])
      const mine = decisions.filter(({ status, agentPubkey }) => status === 'accepted' && agentPubkey === 'me')
      expect(knownValues(foldSettings('me', arrived))).toEqual(
        Object.assign({}, ...mine.map((each) => each.applied ?? each.request)),
      )
    }),
    { seed: 5, numRuns: 300 },
  )
})

const accepting = (id, created_at, payload) => ({
  id,
  created_at,
  payload: { status: 'accepted', agentPubkey: 'me', ...payload },
})

test('an order outranks any clock, and a copy that is signed again keeps its place', () => {
  const fast = acceptanceOf('a', [accepting('1', 1600)], update({ model: 'fast clock' }))
  const next = acceptanceOf('b', [accepting('2', 1000, { order: fast.order + 1 })], update({ model: 'next' }))
  const copy = acceptanceOf(
    'a',
    [accepting('3', 9000, { first: { id: '1', at: 1600 } })],
    update({ model: 'fast clock' }),
  )
  expect(copy).toEqual(fast)
  expect(knownValues(foldSettings('me', [next, copy]))).toEqual({ model: 'next' })
})

test('settings, gaps and their digest do not depend on the order of arrival, or on repeats', () => {
  const file = fc.record({
    action: fc.constant('file'),
    path: fc.constantFrom('a', 'b'),
    content: fc.option(fc.string()),
  })
  const fields = fc.record({ model: fc.string(), runtime: fc.string() }, { requiredKeys: [] }).map(update)
  const acceptance = fc.record({
    order: fc.nat(4),
    decidedAtMs: fc.nat(2),
    request: fc.oneof(file, fields, fc.constant(null)),
  })
  const arrivals = fc
    .array(acceptance, { maxLength: 10 })
    .map((all) => all.map((each, i) => ({ ...each, id: `${i}`, at: 0, agent: 'me' })))
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray([...all, ...all], { minLength: all.length * 2 })))
  const holds = ([all, shuffled]) => {
    const [one, other] = [foldSettings('me', all), foldSettings('me', shuffled)]
    expect([other, settingsDigest(other)]).toEqual([one, settingsDigest(one)])
  }
  fc.assert(fc.property(arrivals, holds), { seed: 6, numRuns: 300 })
})

test('an acceptance that cannot be read leaves earlier fields unknown, until its draft is found', () => {
  const rank = (order) => ({ id: `${order}`, order, decidedAtMs: 0, at: 0, agent: 'me' })
  const settings = noSettings()
  fold(settings, { ...rank(1), request: update({ model: 'old', runtime: 'old' }) })
  fold(settings, { ...rank(2), request: null })
  fold(settings, { ...rank(3), request: update({ runtime: 'new' }) })
  expect([knownValues(settings), gapOver(settings, 'model').id]).toEqual([{ runtime: 'new' }, '2'])
  fold(settings, { ...rank(2), request: update({ provider: 'found' }) })
  expect(knownValues(settings)).toEqual({ model: 'old', runtime: 'new', provider: 'found' })
})
