// SIMULATION_RUNS and SIMULATION_SEED choose how many schedules run, and which.
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { identityOf } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { TestConsole } from '../support/engine'
import { newAgent } from '../support/people'
import { SimulatedRelay, simulatedNetwork } from './network'

const RUNS = Number(process.env.SIMULATION_RUNS ?? 300)
const SEED = Number(process.env.SIMULATION_SEED ?? 44300)

// Event ids set the order within a second, so keys, request ids and nonces are all fixed by the schedule.
const identity = (byte) => identityOf(new Uint8Array(32).fill(byte))
const owner = identity(1)
const agents = [2, 3].map((byte) => newAgent(owner, { identity: identity(byte) }))

const either = fc.constantFrom(0, 1)
const step = (name, weight, fields) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) })
const steps = fc.oneof(
  step('send', 8, {
    agent: either,
    to: fc.constantFrom([0], [1], [0, 1]),
    backdate: fc.constantFrom(0, 0, 30, 895),
    field: fc.constantFrom('model', 'provider', 'systemPrompt'),
    burst: fc.constantFrom(1, 1, 1, 5),
  }),
  step('decide', 8, {
    who: fc.constantFrom([0], [1], [0, 1]),
    row: fc.nat(5),
    verdict: fc.constantFrom('accepted', 'declined', 'superseded'),
  }),
  step('wait', 10, { seconds: fc.constantFrom(0.2, 2, 5.2, 5.6, 12, 40, 1000) }),
  step('undo', 1, { who: either }),
  step('withdraw', 1, { row: fc.nat(20) }),
  step('restart', 3, { who: either, awaySeconds: fc.constantFrom(0, 20, 2000) }),
  step('outage', 2, { relay: either, seconds: fc.constantFrom(0, 10, 1200) }),
  step('silence', 1, { relay: either }),
  step('throttle', 1, { relay: either, seconds: fc.constantFrom(3, 60) }),
)
const schedules = fc.record({
  dice: fc.integer(),
  trouble: fc.constantFrom(0, 0.05, 0.2),
  pageCap: fc.constantFrom(3, 1000),
  canCount: fc.boolean(),
  steps: fc.array(steps, { minLength: 8, maxLength: 30, size: 'max' }),
})

function seededRandom(seed) {
  let state = seed >>> 0
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

class World {
  /** Each has `event`, `agent`, the relays that hold it, and `isWithdrawn`. */
  drafts = []
  /** Decisions that a console said were saved, and that were not undone. */
  promised = []
  closedUntil = [0, 0]

  constructor({ dice, trouble, pageCap, canCount }) {
    const random = seededRandom(dice)
    vi.spyOn(Math, 'random').mockImplementation(random)
    const nonces = seededRandom(~dice)
    vi.spyOn(crypto, 'getRandomValues').mockImplementation((bytes) => {
      for (const index of bytes.keys()) bytes[index] = nonces() * 256
      return bytes
    })
    this.relays = ['ws://one.test', 'ws://two.test'].map((url) =>
      Object.assign(new SimulatedRelay(url, random), { trouble, pageCap, canCount }),
    )
    const network = simulatedNetwork(this.relays, random)
    this.consoles = [0, 1].map(
      () =>
        new TestConsole(
          owner,
          this.relays.map(({ url }) => url),
          network,
        ),
    )
  }

  send({ agent, to, backdate, field, burst }) {
    for (let i = 0; i < burst; i++) {
      const request = { agentName: `Agent ${'AB'[agent]}`, [field]: `value ${this.drafts.length}` }
      const event = agents[agent].draft(request, {
        at: nowSeconds() - backdate,
        channelId: `channel ${i}`,
        requestId: `request ${this.drafts.length}`,
        extraTags: [agents[agent].authTag],
      })
      const relays = to.map((index) => this.relays[index])
      this.drafts.push({ event, agent: agents[agent], relays })
      for (const relay of relays) relay.deliver(event)
    }
  }

  async decide({ who, row, verdict }) {
    for (const index of who.filter((each) => !this.closedUntil[each])) {
      const { rows } = this.consoles[index].latest.queue
      if (rows.length === 0) continue
      const decided = await this.consoles[index].decide(rows[row % rows.length], verdict, {
        reason: `console ${index}`,
      })
      if (!decided.ok) continue
      for (const view of this.consoles[index].latest.decisions.filter(({ batch }) => batch === decided.value.batch))
        this.promised = [
          ...this.promised.filter((old) => old.who !== index || old.draftId !== view.draftId),
          { ...view, who: index },
        ]
    }
  }

  async undo({ who }) {
    const last = this.promised.findLast((decision) => decision.who === who)
    if (!last || this.closedUntil[who]) return
    const undone = await this.consoles[who].call('undo', { batch: last.batch })
    for (const decision of this.promised)
      if (undone.ok && decision.who === who && undone.value.includes(decision.draftId)) decision.isUndone = true
  }

  withdraw({ row }) {
    const draft = this.drafts[row % this.drafts.length]
    if (!draft) return
    draft.isWithdrawn = true
    const deletion = draft.agent.withdraw(draft.event)
    for (const relay of draft.relays) relay.deliver(deletion)
  }

  async restart({ who, awaySeconds }) {
    if (!this.closedUntil[who]) await this.consoles[who].close()
    this.closedUntil[who] = Date.now() + awaySeconds * 1000
    await this.wait({ seconds: 0 })
  }

  outage({ relay, seconds }) {
    this.relays[relay].downUntil = Date.now() + seconds * 1000
    this.relays[relay].cutAll()
  }

  silence({ relay }) {
    for (const client of this.relays[relay].clients) client.isSilent = true
  }

  throttle({ relay, seconds }) {
    this.relays[relay].throttledUntil = Date.now() + seconds * 1000
  }

  async wait({ seconds }) {
    await vi.advanceTimersByTimeAsync(seconds * 1000)
    for (const [who, until] of this.closedUntil.entries()) {
      if (!until || until > Date.now()) continue
      this.closedUntil[who] = 0
      await this.consoles[who].open()
    }
  }

  /** No restart and no reconnection is forced: the consoles have to recover by themselves. */
  async heal() {
    for (const relay of this.relays) relay.heal()
    this.closedUntil = this.closedUntil.map((until) => until && 1)
    await this.wait({ seconds: 0 })
    await this.wait({ seconds: 1100 })
    for (let i = 0; i < 20 && this.consoles.some(({ latest }) => latest.sync.phase !== 'up-to-date'); i++)
      await this.wait({ seconds: 1 })
  }

  /** The answers on one relay, with what they say. */
  answers({ event, agent }, relay) {
    return relay.answersTo(event).map((answer) => ({ ...agent.open(answer), storedAt: relay.storedAt.get(answer.id) }))
  }
}

const decidedAt = (view) => new Date(view.undoUntilMs - 5000).toISOString()

function expectTheTruth(world, tally) {
  const { drafts, relays, consoles, promised } = world
  const allAnswers = (draft) => relays.flatMap((relay) => world.answers(draft, relay))
  const pending = drafts
    .filter((draft) => !draft.isWithdrawn && allAnswers(draft).length === 0)
    .map(({ event }) => event.id)
  for (const each of consoles) {
    expect(each.crashes).toEqual([])
    expect([each.latest.sync.phase, each.pendingIds()]).toEqual(['up-to-date', pending.sort()])
    const told = each.valuesOf('arrivals').reduce((sum, { count }) => sum + count, 0)
    expect(told).toBeLessThanOrEqual(drafts.length)
  }

  for (const decision of promised) {
    const draft = drafts.find(({ event }) => event.id === decision.draftId)
    const isTwin = (other) =>
      other !== decision && other.draftId === decision.draftId && decidedAt(other) === decidedAt(decision)
    const isOurs = ({ timestamp, reason }) =>
      timestamp === decidedAt(decision) &&
      (decision.isStacked ? !reason.startsWith('console') : reason === `console ${decision.who}`)
    // Two consoles that supersede one revision in the same millisecond send the same words.
    const mayBeTheirs = decision.isStacked && promised.some(isTwin)
    const ours = allAnswers(draft).filter(isOurs)
    const state = decision.isUndone ? 'undone' : consoles[decision.who].decisionOn(draft.event)?.state
    tally[state] = (tally[state] ?? 0) + 1

    if (state === 'sent') expect(ours.length).toBeGreaterThan(0)
    else if (!mayBeTheirs) expect(ours).toEqual([])
    if (state === 'dropped') expect(draft.isWithdrawn || allAnswers(draft).length > 0).toBe(true)
    expect(['sent', 'dropped', 'outdated', 'undone']).toContain(state)
    for (const relay of relays) {
      const answers = world.answers(draft, relay)
      if (!mayBeTheirs) expect(answers.filter(isOurs).length).toBeLessThanOrEqual(1)
      if (state === 'sent') expect(answers.length > 0).toBe(draft.relays.includes(relay))
    }
  }

  // Two answers on one relay are excusable only when they crossed on the way.
  for (const draft of drafts)
    for (const relay of relays) {
      const times = world.answers(draft, relay).map(({ storedAt }) => storedAt)
      if (times.length > 1) expect(Math.max(...times) - Math.min(...times)).toBeLessThan(30_000)
    }
}

afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

test(
  'two consoles end with the true queue, and no decision is lost or sent twice',
  { timeout: RUNS * 5000 },
  async () => {
    const tally = {}
    const holds = async (schedule) => {
      vi.useFakeTimers({ now: Date.UTC(2027, 0, 1) })
      const world = new World(schedule)
      try {
        for (const each of world.consoles) await each.open()
        for (const { name, ...details } of schedule.steps) await world[name](details)
        await world.heal()
        expectTheTruth(world, tally)
      } finally {
        for (const each of world.consoles) await each.dispose()
        vi.useRealTimers()
        vi.restoreAllMocks()
      }
    }
    await fc.assert(fc.asyncProperty(schedules, holds), { numRuns: RUNS, seed: SEED, endOnFailure: true })
    console.log(`${RUNS} schedules; decisions:`, tally)
    expect(Object.keys(tally).sort()).toEqual(['dropped', 'outdated', 'sent', 'undone'])
  },
)
