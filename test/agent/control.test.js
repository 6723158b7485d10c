import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { joinAgent } from '../../agent'
import { acceptanceOf } from '../../shared/protocol/settings/acceptance'
import { foldSettings, settingsDigest } from '../../shared/protocol/settings/fold'
import { openResolution } from '../../shared/protocol/drafts/sealing'
import { openReport } from '../../shared/protocol/control/report'
import { newFolder } from '../cli/command'
import { inFrontOf } from '../cli/front'
import { startOrdinaryRelay } from '../relays/habits'
import { newAgent, newOwner } from '../support/people'
import { ADA, agentOn, eventually, hurryMinutes, inviteFor, model, reportIn, revocationOf, scene } from './scene'

const REVOKED = { code: 'revoked', message: expect.stringContaining('revoked') }
const reportsSentTo = (relay) => relay.requests('EVENT').filter(([, { kind }]) => kind === 30078)

/** The digest that the owner's console works out for these changes. */
const digestOf = (agent, changes) =>
  settingsDigest(
    foldSettings(
      agent.pubkey,
      changes.map((event) =>
        acceptanceOf(event.tags.at(-1)[1], [{ ...event, payload: openResolution(event.content, agent.key).value }]),
      ),
    ),
  )

test('reading the settings reports on first contact, after a change, and every few minutes, and not in between', async () => {
  const relay = await startOrdinaryRelay()
  const { agent, restart } = agentOn(relay)
  const changes = []
  async function readUntilReported(count) {
    await restart().configuration()
    await eventually(() => expect([reportsSentTo(relay).length, relay.clients.size]).toEqual([count, 0]))
    expect(reportIn(relay.events, agent).digest).toBe(digestOf(agent, changes))
  }
  await readUntilReported(1)
  await readUntilReported(1)
  for (const name of ['small', 'large']) {
    relay.seed(changes[changes.push(agent.ownChange(model(name), { order: changes.length })) - 1])
    await readUntilReported(1 + changes.length)
  }
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 310_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  await readUntilReported(4)
})

test('a relay that has lost everything is reported to again, so that the console refills it', async () => {
  const skipSeconds = hurryMinutes()
  const { relay, agent, owner, restart } = await scene()
  relay.own(agent)
  await relay.publish(owner, agent.ownChange(model('large')))
  await restart().configuration()
  await eventually(() => expect(relay.stored(30078)).toHaveLength(1))
  await relay.stop()
  await relay.start({ dataFolder: newFolder() })
  skipSeconds(15)
  expect(await restart().configuration()).toEqual({ model: 'large' })
  await eventually(async () => expect(await relay.query(owner, { kinds: [30078] })).toHaveLength(1))
})

test('a long watch reports again, and finds a change that the relay never announced', async () => {
  const skipSeconds = hurryMinutes()
  const relay = await startOrdinaryRelay()
  const { sdk, agent } = agentOn(relay)
  const watcher = sdk.watchConfiguration()
  await watcher.next()
  await eventually(() => expect([reportsSentTo(relay).length, relay.clients.size]).toEqual([1, 1]))
  const next = watcher.next()
  skipSeconds(310)
  await eventually(() => expect(reportsSentTo(relay)).toHaveLength(2))
  relay.seed(agent.ownChange(model('large')))
  skipSeconds(310)
  expect((await next).value).toEqual({ model: 'large' })
  await watcher.return()
})

test('a new relay is told of the agent even when the history there is incomplete', async () => {
  const relay = await startOrdinaryRelay()
  const { sdk, agent } = agentOn(relay)
  relay.seed(agent.answer(agent.create('Ada'), 'accepted'))
  await expect(sdk.configuration()).rejects.toMatchObject({ code: 'incomplete_history' })
  await eventually(() => expect(reportIn(relay.events, agent).event.tags).toContainEqual(agent.authTag))
})

test('a report that is refused, or never answered, fails nothing', async () => {
  const { relay, agent, restart, warnings } = await scene()
  relay.seed(agent.ownChange(ADA))
  for (const reply of [{ status: 400, body: '{"error":"blocked: no"}' }, new Promise(() => undefined)]) {
    let tries = 0
    const url = await inFrontOf(relay, ({ path, forward }) => (path === '/events' ? (tries++, reply) : forward()))
    expect(await restart({ relay: url }).configuration()).toEqual(ADA)
    await eventually(() => expect(tries).toBe(1))
  }
  expect(warnings).toEqual([])
})

test('a report names the verdicts that were read and the files that were skipped, whichever process sends it', async () => {
  const { sdk, relay, agent, restart, decide } = await scene()
  const draft = await sdk.proposeCreate(ADA)
  const answer = await decide(draft, 'accepted')
  sdk.setSkippedFiles([{ path: 'logo.png', size: 9000, reason: 'binary' }])
  await restart().waitForVerdict(draft)
  await restart().configuration()
  await eventually(() =>
    expect(reportIn(relay.stored(), agent)).toMatchObject({
      last: { id: draft.eventId, order: answer.created_at * 1000 },
      verdicts: [draft.eventId],
      skipped: [{ path: 'logo.png', bytes: 9000, cause: 'binary' }],
    }),
  )
})

test("the owner's revocation stops a watch, a wait and every later call, with or without the relay", async () => {
  const relay = await startOrdinaryRelay()
  const { sdk, agent, restart } = agentOn(relay)
  const watcher = sdk.watchConfiguration()
  await watcher.next()
  const stopped = [watcher.next(), sdk.waitForVerdict(await sdk.proposeCreate(ADA))].map((each) =>
    expect(each).rejects.toMatchObject(REVOKED),
  )
  relay.deliver(revocationOf(agent))
  await Promise.all(stopped)
  await expect(restart({ stateDir: false }).configuration()).rejects.toMatchObject(REVOKED)
  await relay.stop()
  for (const offline of [false, true, 'fallback'])
    await expect(restart().configuration({ offline })).rejects.toMatchObject(REVOKED)
  await expect(restart().propose({ model: 'large' })).rejects.toMatchObject(REVOKED)
})

test("our relay's refusal of a revoked key stops a watch, and is remembered when the relay is down", async () => {
  const { sdk, relay, owner, agent, restart, decide } = await scene()
  await decide(await sdk.proposeCreate(ADA), 'accepted')
  const elsewhere = { stateDir: newFolder() }
  await restart(elsewhere).configuration()
  const watcher = sdk.watchConfiguration()
  await watcher.next()
  const stopped = expect(watcher.next()).rejects.toMatchObject(REVOKED)
  await relay.publish(owner, revocationOf(agent))
  await stopped
  await expect(restart(elsewhere).configuration()).rejects.toMatchObject(REVOKED)
  await relay.stop()
  for (const changes of [{}, elsewhere])
    await expect(restart(changes).configuration({ offline: 'fallback' })).rejects.toMatchObject(REVOKED)
})

const damage = fc.record({ at: fc.nat(), cut: fc.nat(40), added: fc.string({ maxLength: 3 }) })
const damaged = (text, { at, cut, added }) =>
  text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut)
const withoutPadding = (text) => text.replace(/[\s"'`]/g, '').toLowerCase()

test('a damaged invite is refused without quoting it, reaching its relay or storing anything', async () => {
  const relay = await startOrdinaryRelay()
  const [invite, stateDir] = [inviteFor(newAgent(newOwner()), relay.url), newFolder()]
  const property = fc.asyncProperty(damage, async (how) => {
    const pasted = damaged(invite, how)
    fc.pre(withoutPadding(pasted) !== invite)
    const error = await joinAgent(pasted, { stateDir }).catch((thrown) => thrown)
    expect(error).toMatchObject({ code: 'user_error', message: expect.stringMatching(/invite/) })
    expect(error.message).not.toMatch(/\w{20}/)
  })
  await fc.assert(property, { seed: 14, numRuns: 300 })
  expect([readdirSync(stateDir), relay.heard]).toEqual([[], []])
})

test("a revocation that is damaged, or is not this agent's owner's, stops nothing", async () => {
  const relay = await startOrdinaryRelay()
  const { sdk, owner, agent } = agentOn(relay)
  const [real, sibling] = [revocationOf(agent), revocationOf(newAgent(owner))]
  let served = []
  relay.reshape = () => served
  const forgeries = fc.oneof(
    fc.tuple(fc.constantFrom('id', 'pubkey', 'content', 'sig'), damage).map(([part, how]) => ({
      ...real,
      [part]: damaged(real[part], how),
    })),
    damage.map((how) => owner.sign({ ...real, content: damaged(real.content, { ...how, added: '*' }) })),
    fc.constantFrom(sibling, owner.sign({ ...sibling, tags: real.tags }), agent.sign(real), newOwner().sign(real)),
  )
  const property = fc.asyncProperty(fc.array(forgeries, { minLength: 10 }), async (events) => {
    served = events.filter((event) => JSON.stringify(event) !== JSON.stringify(real))
    expect(await sdk.configuration()).toEqual({})
  })
  await fc.assert(property, { seed: 23, numRuns: 15 })
  served = [real]
  await expect(sdk.configuration()).rejects.toMatchObject(REVOKED)
})

test('any list of skipped files makes a report that the owner can read, and a damaged report is refused', async () => {
  const relay = await startOrdinaryRelay()
  const agent = newAgent(newOwner())
  const path = fc.string({ unit: 'binary', maxLength: 600, size: 'max' })
  const file = fc.record({ path, size: fc.nat(), reason: fc.constantFrom('binary', 'too-large') })
  const property = fc.asyncProperty(fc.array(file, { maxLength: 40, size: 'max' }), damage, async (files, how) => {
    const { sdk } = agentOn(relay, agent)
    relay.events = []
    sdk.setSkippedFiles(files)
    await sdk.report()
    const { skipped, event } = reportIn(relay.events, agent)
    expect(skipped.map(({ bytes }) => bytes)).toEqual(files.slice(0, 20).map(({ size }) => size))
    const content = damaged(event.content, { ...how, added: '*' })
    expect(openReport({ ...event, content }, agent.owner.pubkey, agent.key).ok).toBe(false)
    await eventually(() => expect(relay.clients.size).toBe(0))
  })
  await fc.assert(property, { seed: 24, numRuns: 15 })
})
