import { copyFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { IndexedJournal } from '../../agent/state/indexed-journal'
import { nowSeconds } from '../../shared/protocol/base/time'
import { startOrdinaryRelay } from '../relays/habits'
import { agentOn, model } from './scene'

/** An agent with a model accepted each hour, on a relay that counts what it serves. */
async function withHistory(versions, habit) {
  const relay = await startOrdinaryRelay({ served: 0, ...habit })
  relay.reshape = (events) => ((relay.served += events.length), events)
  const seat = agentOn(relay)
  const drafts = Array.from({ length: versions }, (_, i) =>
    seat.agent.draft(model(`v${i}`), { at: nowSeconds() - 3600 * (versions - i) }),
  )
  relay.seed(
    drafts,
    drafts.map((draft) => seat.agent.answer(draft, 'accepted')),
  )
  const fileOf = (ending) => join(seat.stateDir, `${seat.agent.pubkey}.v1.${ending}`)
  const read = async (changes) => (await seat.restart(changes).configuration()).model
  return { ...seat, relay, drafts, fileOf, read }
}

test('once a history has been read, no call downloads it again', async () => {
  const { relay, agent, restart, drafts, read } = await withHistory(300)
  expect(await read()).toBe('v299')
  await restart().status(agent.open(drafts[0]).requestId)
  relay.served = 0
  expect(await read()).toBe('v299')
  expect((await restart().status(agent.open(drafts[0]).requestId)).status).toBe('resolved')
  const draft = await restart().propose({ model: 'next' }, { requestId: randomUUID() })
  expect(await restart().listDrafts({ pendingOnly: true })).toEqual([draft])
  relay.seed(
    agent.answer(
      relay.events.find(({ id }) => id === draft.eventId),
      'accepted',
    ),
  )
  expect((await restart().waitForVerdict(draft.requestId)).status).toBe('resolved')
  expect(await read()).toBe('next')
  expect(relay.served).toBeLessThan(30)
})

test.each([true, false])(
  'an acceptance dated long ago is found, and its order counts (counting: %s)',
  async (canCount) => {
    const { relay, agent, read } = await withHistory(3, { canCount })
    expect([await read(), await read()]).toEqual(['v2', 'v2'])
    relay.seed(agent.ownChange(model('late'), { at: 1000, order: Date.now() }))
    expect(await read()).toBe('late')
    relay.seed(agent.ownChange(model('ahead'), { at: nowSeconds() + 86_400, order: 5 }))
    expect(await read()).toBe('late')
  },
)

test.each([{}, { stateDir: false }])(
  'an earlier decline that arrives late undoes an acceptance (%o)',
  async (changes) => {
    const { relay, agent, drafts, restart } = await withHistory(3)
    const sdk = restart(changes)
    expect(await sdk.configuration()).toEqual({ model: 'v2' })
    relay.seed(agent.answer(drafts[2], 'declined', { at: drafts[2].created_at }))
    expect(await sdk.configuration()).toEqual({ model: 'v1' })
    relay.seed(agent.answer(drafts[2], 'accepted', { at: nowSeconds() }))
    expect(await restart(changes).configuration()).toEqual({ model: 'v1' })
  },
)

test('a snapshot that is damaged, or that outlived its journal, is not believed', async () => {
  const { relay, fileOf, read } = await withHistory(3)
  await read()
  const bytes = readFileSync(fileOf('snapshot'))
  writeFileSync(fileOf('snapshot'), bytes.with(40, bytes[40] ^ 1))
  expect(await read()).toBe('v2')
  copyFileSync(fileOf('activity'), fileOf('snapshot'))
  expect(await read()).toBe('v2')

  for (const lose of [() => truncateSync(fileOf('jsonl'), 100), () => rmSync(fileOf('jsonl'))]) {
    lose()
    expect(await read()).toBe('v2')
    expect(readFileSync(fileOf('jsonl'), 'utf8').match(/"kind":44301/g)).toHaveLength(3)
  }
  relay.events = []
  rmSync(fileOf('snapshot'))
  expect(await read()).toBe('v2')
})

test('without a relay the journal is read only when asked for, and says so', async () => {
  const { relay, restart, warnings, read } = await withHistory(2)
  await expect(restart().signed({ offline: true })).rejects.toThrow('holds no settings yet')
  await read()
  await relay.stop()
  const fromJournal = { source: 'journal', settings: { model: 'v1' } }
  expect([await restart().signed({ offline: true }), warnings]).toMatchObject([fromJournal, []])
  expect(await restart().signed({ offline: 'fallback' })).toMatchObject(fromJournal)
  expect(warnings[0]).toContain('when the relay last answered')
  await expect(read()).rejects.toMatchObject({ code: 'network_error' })

  const watcher = restart().watchSigned({ offline: 'fallback' })
  expect((await watcher.next()).value).toMatchObject(fromJournal)
  await relay.start()
  expect((await watcher.next()).value).toMatchObject({ ...fromJournal, source: 'relay' })
  await watcher.return()
})

test('a first read that broke off is not passed off as the settings', async () => {
  const { relay, agent, restart } = await withHistory(0)
  relay.seed(
    agent.ownChange(model('large'), { at: 2000 }),
    agent.ownChange({ agentName: 'Ada', runtime: 'local' }, { at: 1000 }),
  )
  relay.pageCap = 1
  relay.intercept = ([verb, id, filter], client) =>
    verb === 'REQ' && filter.until !== undefined && (client.send('CLOSED', id, 'blocked: no more'), true)
  await expect(restart().configuration()).rejects.toThrow('no more')
  await expect(restart().configuration({ offline: true })).rejects.toThrow('holds no settings yet')
})

test('processes that share a journal agree with one that reads the relay afresh, whatever arrives when', async () => {
  const relay = await startOrdinaryRelay()
  const step = fc.record({
    draft: fc.nat(3),
    verdict: fc.constantFrom('accepted', 'accepted', 'declined'),
    age: fc.constantFrom(0, 100, 500, 90_000),
    order: fc.nat(5),
    readers: fc.subarray([0, 1, 2]),
  })
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), async (steps) => {
    const { agent, restart } = agentOn(relay)
    const drafts = [0, 1, 2, 3].map((i) => agent.draft({ agentName: 'Ada', [i % 2 ? 'model' : 'runtime']: `v${i}` }))
    relay.seed(drafts)
    const lasting = [restart(), restart()]
    for (const { draft, verdict, age, order, readers } of steps) {
      relay.seed(agent.answer(drafts[draft], verdict, { at: nowSeconds() - age, order }))
      const reads = readers.map((i) => (lasting[i] ?? restart()).configuration({ peek: true }))
      const expected = await restart({ stateDir: false }).configuration({ peek: true })
      expect(await Promise.all(reads)).toEqual(readers.map(() => expected))
    }
  })
  await fc.assert(property, { seed: 18, numRuns: 12 })
})

test('a short listing reads little of the journal, and still has the drafts that the relay has lost', async () => {
  const { relay, restart, drafts } = await withHistory(260)
  const listed = async (limit) => (await restart().listDrafts({ limit })).map(({ eventId }) => eventId)
  const newestIds = drafts.map(({ id }) => id).reverse()
  expect(await listed()).toEqual(newestIds)
  relay.events = relay.events.filter(({ id }) => id !== newestIds[1] && id !== newestIds[220])

  const wholeReads = vi.spyOn(IndexedJournal.prototype, 'all')
  onTestFinished(() => wholeReads.mockRestore())
  expect(await listed(5)).toEqual(newestIds.slice(0, 5))
  expect(wholeReads).not.toHaveBeenCalled()
  expect(await listed(230)).toEqual(newestIds.slice(0, 230))
})
