import fc from 'fast-check'
import { expect, test } from 'vitest'
import { acceptanceOf, foldConfiguration } from '../../shared/protocol/settings/settings'
import { disagree, draftState, mayWithdraw, standing } from '../../shared/protocol/drafts/lifecycle'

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
  ]
  for (const order of [answers, answers.toReversed()]) expect(standing(order).id).toBe('b')
  const yes = { status: 'accepted', agentPubkey: 'a' }
  expect(disagree([yes, { ...yes, reason: 'Again' }])).toBe(false)
  for (const other of [{ status: 'declined' }, { ...yes, agentPubkey: 'b' }, { ...yes, applied: { model: 'small' } }])
    expect(disagree([yes, other])).toBe(true)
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
      const answered = decisions.map(({ request, arrival, ...payload }, i) => {
        const answer = {
          created_at: Math.floor(i / 3),
          payload: { ...payload, timestamp: new Date(i + 1).toISOString() },
        }
        return { arrival, acceptance: acceptanceOf({ id: `${9 - i}`, request }, answer) }
      })
      const arrived = answered.sort((a, b) => a.arrival - b.arrival).flatMap(({ acceptance }) => acceptance ?? [])
      const values = Object.entries(foldConfiguration('me', arrived)).map(([field, { value }]) => [field, value])
      const mine = decisions.filter(({ status, agentPubkey }) => status === 'accepted' && agentPubkey === 'me')
      expect(Object.fromEntries(values)).toEqual(Object.assign({}, ...mine.map((each) => each.applied ?? each.request)))
    }),
    { seed: 5, numRuns: 300 },
  )
})
