import { expect, test } from 'vitest'
import { HABITS, ORDINARY_RELAYS, startOrdinaryRelay } from '../relays/habits'
import { startNostrRelay } from '../relays/nostr-relay'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { ADA, agentOn, eventually, model, reportIn } from './scene'

test.each(ORDINARY_RELAYS)('an agent proposes, waits, reads, reports and withdraws on %s', async (_, start) => {
  const relay = await start()
  const { sdk, owner, agent, restart } = agentOn(relay)
  const draft = await sdk.proposeCreate(ADA)
  const verdict = restart().waitForVerdict(draft.requestId)
  const withdrawn = await sdk.withdraw((await sdk.proposeUpdate(model('large'))).requestId)
  const connection = await RelayConnection.open({ url: relay.url, signer: owner, transport: network })
  const event = relay.events.find(({ id }) => id === draft.eventId)
  await connection.publish(agent.answer(event, 'accepted')).finally(() => connection.close())
  expect([(await verdict).resolution.status, withdrawn.status]).toEqual(['accepted', 'withdrawn'])
  await eventually(() => expect(reportIn(relay.events, agent).verdicts).toEqual([draft.eventId]))
  expect(await restart({ stateDir: false }).configuration()).toEqual(ADA)
})

test('a withdrawal that the relay does not keep is said to be in doubt', async () => {
  for (const [start, expected] of [
    [startNostrRelay, [expect.stringContaining('the owner may still see the draft')]],
    [startOrdinaryRelay, []],
  ]) {
    const { sdk, warnings } = agentOn(await start())
    await sdk.withdraw(await sdk.proposeCreate(ADA))
    expect(warnings).toEqual(expected)
  }
})

test('a draft that the relay has acknowledged is not given up on after one empty answer', async () => {
  const relay = await startOrdinaryRelay()
  const { sdk } = agentOn(relay)
  const draft = await sdk.proposeCreate(ADA)
  let toHide = 1
  relay.reshape = (events) => (events.length > 0 && toHide-- > 0 ? [] : events)
  expect((await sdk.status(draft)).status).toBe('pending')
})

test('short pages hide no accepted draft', async () => {
  const relay = await startOrdinaryRelay({ pageCap: 7 })
  const { sdk, agent } = agentOn(relay)
  const drafts = Array.from({ length: 30 }, (_, i) =>
    agent.draft({ agentName: 'Ada', [i ? 'model' : 'runtime']: `v${i}` }, { at: 1000 + i }),
  )
  relay.seed(
    drafts,
    drafts.map((draft) => agent.answer(draft, 'accepted')),
  )
  expect(await sdk.configuration()).toEqual({ runtime: 'v0', model: 'v29' })
})

test("a draft over a relay's own limit is refused with its size and the relay", async () => {
  const relay = await startOrdinaryRelay(HABITS.hasUnannouncedSizeLimit)
  await expect(
    agentOn(relay).sdk.proposeFile({ path: 'AGENTS.md', content: 'x'.repeat(50_000) }),
  ).rejects.toMatchObject({
    code: 'relay_error',
    message: expect.stringMatching(/too large for 127\.0\.0\.1:\d+: it is \d+ bytes/),
  })
})

test('a socket that stays silent is given up on', async () => {
  const relay = await startOrdinaryRelay({ intercept: () => true })
  await expect(agentOn(relay).restart({ timeoutMs: 100 }).configuration()).rejects.toMatchObject({
    code: 'network_error',
    retryable: true,
  })
})
