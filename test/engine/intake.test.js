import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { sealNote } from '../../shared/protocol/control/notes'
import { sealReport } from '../../shared/protocol/control/report'
import { signEvent } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { startIngest } from '../relays/ingest'
import { eventually } from '../support/engine'
import { startFaultyRelay } from '../support/faulty-relay'
import { newAgent } from '../support/people'
import { ago, newWorld } from './world'

const REPORT = { digest: 'd'.repeat(64), last: null, verdicts: [], skipped: [] }
const reportOf = (agent, more) =>
  sealReport(REPORT, signerOf(agent), { owner: agent.owner.pubkey, key: agent.key, ...more })

test('a revoked key’s drafts are never counted or announced, on a computer that has yet to learn of it', async () => {
  const { owner, fern, moss, relay, openWith } = await newWorld()
  relay.seed(
    sealNote({ agent: moss.pubkey, order: 1, fact: 'revoked' }, signerOf(owner), ago(9000)),
    moss.create('Moss'),
  )
  relay.intercept = (frame, client) => {
    const isForNotes = frame[0] === 'REQ' && frame[2].authors?.[0] === owner.pubkey
    return isForNotes && Boolean(setTimeout(() => relay.handle(frame, client), 100))
  }
  const opened = await openWith(fern.create('Fern'))
  await eventually(() => opened.valuesOf('arrivals')).toMatchObject([{ count: 1 }])
  expect(Math.max(...opened.valuesOf('queue').map(({ pending }) => pending))).toBe(1)
})

test('notes and reports are read, stored and live, and a stranger’s report or another program’s data is not', async () => {
  const { owner, fern, relay } = await newWorld()
  const [attested, stranger, late] = [1, 2, 3].map(() => newAgent(owner))
  const note = (agent) => sealNote({ agent: agent.pubkey, order: 1, fact: 'muted', isMuted: true }, signerOf(owner))
  const foreign = { ...signEvent({ kind: 30078, tags: [['d', 'read-state:1']] }, owner), content: 'altered' }
  relay.seed(note(attested), foreign, fern.create('Fern'))
  relay.seed(
    reportOf(fern),
    reportOf(attested, { authTag: attested.authTag }),
    reportOf(stranger, { authTag: fern.authTag }),
  )
  const side = await startIngest(owner, relay)
  const { senders, reports, rejections } = side.store
  expect([fern, attested, stranger].map(({ pubkey }) => reports.of(pubkey)?.urls)).toEqual([
    [relay.url],
    [relay.url],
    undefined,
  ])
  expect([senders.all.get(attested.pubkey).isMuted, rejections.count]).toEqual([true, 0])

  relay.deliver(reportOf(late, { authTag: late.authTag }), note(fern))
  await eventually(() => [senders.trust(late.pubkey), senders.all.get(fern.pubkey).isMuted]).toEqual(['attested', true])
})

test('what two relays both hold is checked once, and counts as delivered by each', async () => {
  const { owner, fern, relay } = await newWorld()
  const second = await startFaultyRelay()
  const drafts = Array.from({ length: 300 }, (_, i) => fern.create(`N ${i}`, { at: ago(5000 + i) }))
  for (const each of [relay, second]) each.seed(drafts)
  const side = await startIngest(owner, relay, second)
  expect(side.checked.length).toBe(new Set(side.checked.map(({ id }) => id)).size)
  expect(drafts.every((draft) => side.isDelivered(relay, draft) && side.isDelivered(second, draft))).toBe(true)
})

test('an event that the store cannot take is rejected, and those beside it are kept', async () => {
  const { owner, fern, relay } = await newWorld()
  const side = await startIngest(owner, relay)
  const [before, odd, after] = ['A', 'B', 'C'].map((name) => fern.create(name))
  const { drafts, rejections } = side.store
  const addDraft = drafts.addDraft.bind(drafts)
  vi.spyOn(drafts, 'addDraft').mockImplementation((event, opened) => {
    const seq = addDraft(event, opened)
    if (event.id === odd.id) throw new RangeError('too odd')
    return seq
  })
  relay.deliver(before, odd, after)
  await eventually(() =>
    drafts
      .inState('pending')
      .map(({ id }) => id)
      .sort(),
  ).toEqual([before.id, after.id].sort())
  expect(rejections.list()).toMatchObject([{ id: odd.id, cause: expect.stringMatching(/too odd/) }])
})

test('nothing that a relay sends makes ingest fail, however well it is signed', async () => {
  const { owner, fern, relay } = await newWorld()
  const side = await startIngest(owner, relay)
  const value = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(
      owner.pubkey,
      fern.pubkey,
      '0'.repeat(64),
      '30175:',
      'countersign:note:',
      `countersign:revoked:${'0'.repeat(64)}`,
      `countersign:report:${owner.pubkey}`,
    ),
  )
  const tags = fc.array(fc.tuple(fc.constantFrom('p', 'agent', 'e', 'a', 'd', 'auth', 'expiration'), value), {
    maxLength: 5,
  })
  const kind = fc.constantFrom(0, 5, 30078, 30175, 30177, 39000, 44300, 44301)
  const signed = fc.tuple(fc.record({ kind, tags, content: fc.oneof(fc.json(), value) }), fc.constantFrom(owner, fern))
  const odd = fc.oneof(
    fc.jsonValue(),
    signed.map(([template, author]) => signEvent(template, author)),
    fc.jsonValue().map((request) => fern.draft({ agentName: 'Fern' }, { request })),
  )
  const live = side.ingest.live(relay.url)
  for (const raw of fc.sample(odd, { seed: 1, numRuns: 600 })) live.take(raw)
  const good = fern.create('Fern')
  live.take(good)
  await live.settled()
  expect(side.store.drafts.get(good.id).state).toBe('pending')
  await side.upToDate()
})

test('a record is outranked only while its relay lists nip-ar', async () => {
  const { owner, relay, persona } = await newWorld({ description: { supported_extensions: ['nip-ar'] } })
  relay.seed(persona('fern', { display_name: 'Fern', system_prompt: 'Old.' }))
  const side = await startIngest(owner, relay)
  const { records } = side.store
  expect(records.standing().map((record) => records.isOutranked(record))).toEqual([true])
  relay.description = {}
  await side.restart()
  expect(records.standing().map((record) => records.isOutranked(record))).toEqual([false])
})
