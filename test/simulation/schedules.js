import fc from 'fast-check'

const either = fc.constantFrom(0, 1)
const who = fc.constantFrom([0], [1], [0, 1])
const setting = fc.constantFrom('model', 'provider', 'systemPrompt', 'file:AGENTS.md')
const step = (name, weight, fields) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) })

const steps = fc.oneof(
  step('send', 16, {
    agent: either,
    isAboutOther: fc.constantFrom(false, false, false, true),
    to: who,
    backdate: fc.constantFrom(0, 0, 0, 30, 895, -600),
    setting,
    burst: fc.constantFrom(1, 1, 1, 5),
  }),
  step('decide', 16, {
    who,
    row: fc.nat(5),
    verdict: fc.constantFrom('accepted', 'accepted', 'declined', 'superseded'),
  }),
  step('wait', 22, { seconds: fc.constantFrom(0.2, 2, 5.2, 5.6, 12, 40, 1000) }),
  step('change', 4, { who, agent: either, setting }),
  step('restore', 2, { who, agent: either, version: fc.nat(5) }),
  step('revoke', 1, { who, agent: either, isSure: fc.boolean() }),
  step('acceptWithOldRelease', 2, { agent: either, relay: either, aheadSeconds: fc.constantFrom(0, 600, -600) }),
  step('editInBuzz', 2, {}),
  step('undo', 2, { who: either }),
  step('withdraw', 2, { row: fc.nat(20) }),
  step('restart', 5, { who: either, awaySeconds: fc.constantFrom(0, 20, 2000) }),
  step('setClock', 4, { who: either, offsetSeconds: fc.constantFrom(0, 45, -45, 600, -600, 86_400, -86_400) }),
  step('outage', 4, { relay: either, seconds: fc.constantFrom(0, 10, 790, 1200) }),
  step('silence', 2, { relay: either }),
  step('stall', 2, { relay: either, seconds: fc.constantFrom(30, 790) }),
  step('throttle', 2, { relay: either, seconds: fc.constantFrom(3, 60) }),
)

export const schedules = fc.record({
  dice: fc.integer(),
  trouble: fc.constantFrom(0, 0.05, 0.2),
  pageCap: fc.constantFrom(3, 1000),
  canCount: fc.boolean(),
  ignoresSignInTime: fc.boolean(),
  hasBuzzRecords: fc.boolean(),
  steps: fc.array(steps, { minLength: 8, maxLength: 30, size: 'max' }),
})
