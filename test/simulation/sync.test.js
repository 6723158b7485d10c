// SIMULATION_RUNS and SIMULATION_SEED choose how many schedules run, and which. SIMULATION_PATH replays a failure.
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { useFakeClocks } from './clocks'
import { expectAgreedSettings, expectDecisionsKept, expectNothingUndone, expectTrueQueues } from './expectations'
import { schedules } from './schedules'
import { World } from './world'

const RUNS = Number(process.env.SIMULATION_RUNS ?? 300)
const SEED = Number(process.env.SIMULATION_SEED ?? 44300)

test(
  'two consoles end with the true queue, keep every decision, and agree with History and the agents',
  { timeout: RUNS * 5000 },
  async () => {
    const tally = {}
    const holds = async (schedule) => {
      const restoreClocks = useFakeClocks(Date.UTC(2027, 0, 1))
      const world = new World(schedule)
      try {
        for (const each of world.consoles) await each.open()
        for (const { name, ...details } of schedule.steps) await world[name](details)
        await world.heal()
        expectTrueQueues(world)
        expectDecisionsKept(world, tally)
        await expectAgreedSettings(world)
        await expectNothingUndone(world)
      } finally {
        for (const each of world.consoles) await each.dispose()
        restoreClocks()
        vi.restoreAllMocks()
      }
    }
    const path = process.env.SIMULATION_PATH
    await fc.assert(fc.asyncProperty(schedules, holds), { numRuns: RUNS, seed: SEED, path, endOnFailure: true })
    console.log(`${RUNS} schedules; decisions:`, tally)
    const outcomes = [
      'verdict sent',
      'verdict dropped',
      'verdict outdated',
      'verdict undone',
      'change sent',
      'revocation sent',
    ]
    expect(Object.keys(tally)).toEqual(expect.arrayContaining(outcomes))
  },
)
