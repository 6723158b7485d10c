import { execFileSync } from 'node:child_process'
import { expect, onTestFinished, test, vi } from 'vitest'
import { network } from '../../shared/node/relay/network'
import { RelayError } from '../../shared/node/relay/relay-error'
import { signEvent } from '../../shared/protocol/events/signatures'
import { eventually, openConsole, TestConsole } from '../support/engine'
import { FaultyRelay, startFaultyRelay } from '../support/faulty-relay'
import { newAgent, newOwner } from '../support/people'
import { ago, newWorld } from './world'

const problemOf = (opened) => opened.latest.sync.relays[0]?.problem
const draftPages = (relay) =>
  relay
    .requests('REQ')
    .map(([, , filter]) => filter)
    .filter((f) => f.kinds.includes(44301) && f.limit > 1)

test('a pending draft behind a long history is found, though the relay silently shortens each page', async () => {
  const { fern, relay, openWith } = await newWorld({ pageCap: 70 })
  const history = Array.from({ length: 200 }, (_, i) => fern.create(`Old ${i}`, { at: ago(5000 - i * 2) }))
  relay.seed(
    history,
    history.map((draft) => fern.answer(draft, 'declined')),
  )
  const opened = await openWith(fern.create('Fern', { at: ago(9_000_000) }))
  expect(Math.max(...opened.valuesOf('queue').map(({ pending }) => pending))).toBe(1)
})

test('drafts that are checked during a download are not counted before their late resolutions come', async () => {
  const { fern, relay, openWith } = await newWorld()
  const history = Array.from({ length: 120 }, (_, i) => fern.create(`Old ${i}`, { at: ago(5000 - i) }))
  relay.seed(history)
  const answers = history.map((draft) => fern.answer(draft, 'declined', { at: ago(6000) }))
  relay.seed(answers)
  relay.pageCap = 100
  relay.intercept = (frame, client) => {
    const isLaterPage = frame[0] === 'REQ' && frame[2].until !== undefined
    if (isLaterPage) setTimeout(() => relay.handle(frame, client), 100)
    return isLaterPage
  }
  const opened = await openWith(fern.create('Fern'))
  expect(Math.max(...opened.valuesOf('queue').map(({ pending }) => pending))).toBe(1)
})

test('a relay whose description is lost at first is asked for it again, so its short pages hide nothing', async () => {
  const { owner, fern, relay } = await newWorld({ pageCap: 3, canCount: false })
  const at = ago(100)
  const drafts = Array.from({ length: 5 }, (_, i) => fern.create(`N ${i}`, { at }))
  relay.seed(drafts)
  const request = vi.fn(network.request).mockRejectedValueOnce(new RelayError('unreachable', 'No network yet.'))
  const opened = new TestConsole(owner, [relay.url], { ...network, request })
  onTestFinished(() => opened.dispose())
  await opened.open()
  await opened.settles(drafts)
})

test.each([
  ['through the HTTP bridge', { hasBridge: true }],
  ['by author, where there is no bridge', { hasBridge: false }],
])('more drafts in one second than a page holds are read %s', async (_, settings) => {
  const { fern, moss, openWith } = await newWorld({ pageCap: 10, ...settings })
  const at = ago(100)
  const opened = await openWith(
    ...[fern, moss].flatMap((agent) => Array.from({ length: 9 }, (_, i) => agent.create(`N ${i}`, { at }))),
  )
  expect(opened.latest.queue.pending).toBe(18)
})

test('a backdated live draft in the middle of a page makes the walk skip nothing', async () => {
  const { fern, relay, open } = await newWorld({ pageCap: 4, canCount: false })
  const stored = Array.from({ length: 10 }, (_, i) => fern.create(`N ${i}`, { at: ago(10 + i) }))
  const live = fern.create('Live', { at: ago(800) })
  relay.seed(stored)
  relay.reshape = (events) => (events.includes(stored[0]) ? [...events, live] : events)
  await (await open()).settles(stored, live)
})

test('a second that cannot be read to its end is named, and the inbox is not called up to date', async () => {
  const { fern, relay, open } = await newWorld({ pageCap: 5, hasBridge: false })
  const at = ago(100)
  relay.seed(Array.from({ length: 9 }, (_, i) => fern.create(`N ${i}`, { at })))
  const opened = await open()
  await eventually(() => problemOf(opened)?.fault).toBe('incomplete')
  expect(opened.valuesOf('sync').map(({ phase }) => phase)).not.toContain('up-to-date')
})

test('a later launch resumes from its own last sync, and a matching count spares the download', async () => {
  const { fern, relay, openWith } = await newWorld()
  const [old, future] = [fern.create('Old', { at: ago(90_000) }), fern.create('Future', { at: ago(-800) })]
  relay.seed({ ...fern.create('Forged', { at: ago(90_000) }), sig: old.sig })
  const opened = await openWith(old, future)
  await opened.close()
  const backdated = fern.create('Backdated', { at: ago(890) })
  relay.seed(backdated)
  relay.heard = []
  await opened.open()
  await opened.settles(old, future, backdated)
  expect(draftPages(relay).every(({ since }) => since > ago(2000))).toBe(true)
})

test.each([true, false])(
  'an old draft that an earlier sync missed is found at the next launch (COUNT: %s)',
  async (canCount) => {
    const { fern, relay, openWith } = await newWorld({ canCount })
    const opened = await openWith()
    await opened.close()
    const missed = fern.create('Missed', { at: ago(500_000) })
    relay.seed(missed)
    await opened.open()
    await opened.settles(missed)
  },
)

test('a clock that is set forward leaves no gap on a relay that cannot count', async () => {
  const { fern, relay, openWith } = await newWorld({ canCount: false })
  const opened = await openWith()
  const catchUps = () => relay.requests('COUNT').length
  const dropped = fern.create('Dropped')
  await opened.skipAhead(5000)
  await eventually(catchUps).toBe(2)
  await opened.settles()
  relay.seed(dropped)
  await opened.skipAhead(1000)
  await opened.settles(dropped)
})

test('a replay that the relay’s database cut short is asked for again', async () => {
  const { fern, relay, open } = await newWorld()
  const draft = fern.create('Fern')
  relay.seed(draft)
  let failures = 1
  relay.reshape = (events) => (events.includes(draft) && failures-- > 0 ? [] : events)
  const opened = await open()
  await opened.settles(draft)
  const firstClaim = opened.published.findIndex(({ value }) => value.phase === 'up-to-date')
  expect(opened.published.slice(0, firstClaim).findLast(({ name }) => name === 'queue').value.pending).toBe(1)
})

test('one relay down keeps the status from saying up to date, and the other is still read', async () => {
  const { fern, moss, relay, open } = await newWorld()
  const second = await startFaultyRelay()
  const opened = await open(second)
  await opened.settles()
  await second.stop()
  const [here, there] = [fern.create('Fern'), moss.create('Moss', { at: ago(800) })]
  relay.deliver(here)
  second.seed(there)
  await eventually(() => [opened.latest.sync.phase, opened.pendingIds()]).toEqual(['problem', [here.id]])
  await eventually(() => opened.latest.sync.relays[1].problem.message).toMatch(/Nothing is listening/)
  await second.start()
  await opened.call('retryRelays')
  await opened.settles(here, there)
})

test('a relay that asks for the sign-in only after refusing a query is asked again', async () => {
  const { fern, relay, open } = await newWorld()
  const draft = fern.create('Fern')
  relay.seed(draft)
  const accept = relay.accept.bind(relay)
  relay.accept = (client) => {
    const { send } = client
    client.send = (...frame) =>
      frame[0] === 'AUTH' || (send(...frame), /^auth-required/.test(frame[2]) && send('AUTH', 'late'))
    return accept(client)
  }
  await (await open()).settles(draft)
  expect(relay.heard[0][0]).toBe('REQ')
})

test.each([
  ['a clock that is off, with the amount', { skewSeconds: 180 }, 'clock', /3 minutes behind/],
  ['a host that the relay does not serve', { upgradeStatus: 404 }, 'wrong-host', /exact address/],
  ['a key that is not a member', { signInRefusal: 'restricted: not a relay member' }, 'not-a-member', /operator/],
  ['a refused sign-in', { signInRefusal: 'auth-required: verification failed' }, 'sign-in', /exact address/],
])('the status names %s', async (_, settings, fault, message) => {
  const opened = await (await newWorld(settings)).open()
  await eventually(() => problemOf(opened)).toEqual({ fault, message: expect.stringMatching(message) })
})

test.each([true, false])('a relay is marked as open to all unless it enforces NIP-AD (%s)', async (enforcesDrafts) => {
  const opened = await (await newWorld({ enforcesDrafts })).openWith()
  expect(opened.latest.sync.relays).toMatchObject([{ problem: null, isOpenToAll: !enforcesDrafts }])
})

test('an untrusted certificate is named', async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' })
  const opened = await openConsole(newOwner(), await new FaultyRelay().listen({ tls: { key: pem, cert: pem } }))
  await eventually(() => problemOf(opened)).toEqual({
    fault: 'certificate',
    message: expect.stringMatching(/not trusted/),
  })
})

test('each bad event is listed with its cause, and hides no good draft', async () => {
  const { fern, moss, relay, open } = await newWorld()
  const good = fern.create('Fern', { at: ago(60) })
  const forOthers = newAgent(newOwner())
  relay.seed(
    { ...good, content: fern.create('Twin').content, created_at: ago(1) },
    good,
    { ...fern.answer(good, 'declined'), sig: good.sig },
    fern.answer(good, 'accepted', { author: fern }),
    fern.answer(good, 'maybe'),
    moss.create('Moss', { version: 2 }),
    moss.create('M'.repeat(121)),
    signEvent({ kind: 44300, tags: moss.create('Moss').tags, content: forOthers.create('Other').content }, moss),
    { ...moss.create('Shapeless'), sig: 7 },
  )
  const opened = await open()
  await opened.settles(good)
  const causes = (await opened.call('rejected')).map(({ cause }) => cause).join('\n')
  for (const cause of [
    /altered/,
    /signature is not valid/,
    /authored by the owner/,
    /status must be/,
    /version 2/,
    /121 characters/,
    /cannot be decrypted/,
    /128 lowercase hex/,
  ])
    expect(causes).toMatch(cause)
  expect(opened.latest.queue.rejected).toBe(8)
})

test('a resolution for another agent closes nothing', async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const draft = fern.create('Fern')
  const { requestId } = fern.open(draft)
  relay.seed(moss.answer({ ...moss.create('Moss', { requestId }), id: draft.id }, 'declined'))
  expect((await openWith(draft)).latest.queue.pending).toBe(1)
})

test('a draft that reuses an answered requestId is not pending, inherits nothing, and is listed', async () => {
  const { fern, relay, open } = await newWorld()
  const first = fern.create('Fern', { at: ago(600) })
  const sneaked = fern.draft({ agentName: 'Fern', respondTo: 'anyone' }, { requestId: fern.open(first).requestId })
  relay.seed(first, fern.answer(first, 'accepted'), sneaked)
  const opened = await open()
  await opened.settles()
  expect(await opened.call('rejected')).toMatchObject([
    { id: sneaked.id, cause: expect.stringMatching(/reuses the request id/) },
  ])
  expect((await opened.call('agent', { key: fern.pubkey })).settings.respondTo).toBeUndefined()
})

test('the earliest resolution stands, even when it arrives last', async () => {
  const { fern, relay, adopt, open } = await newWorld()
  adopt(fern, 'Fern')
  const update = fern.draft({ agentName: 'Fern', systemPrompt: 'New.' }, { at: ago(600) })
  relay.seed(update, fern.answer(update, 'accepted', { at: ago(100) }))
  const opened = await open()
  const prompt = async () => (await opened.call('agent', { key: fern.pubkey }))?.settings.systemPrompt?.value
  await eventually(prompt).toBe('New.')
  relay.deliver(fern.answer(update, 'declined', { at: ago(200) }))
  await eventually(prompt).toBe('Fern tends the orchard.')
})

test('expiry and a deletion by the agent or the owner withdraw a draft; a third party and mere absence do not', async () => {
  const { owner, fern, moss, relay, openWith } = await newWorld()
  const [byAgent, byOwner, byOther, absent] = ['A', 'B', 'C', 'D'].map((name) => fern.create(name))
  const expiring = moss.create('E', { extraTags: [['expiration', String(ago(-50))]] })
  const opened = await openWith(byAgent, byOwner, byOther, absent, expiring)
  relay.deliver(moss.withdraw(byOther), { ...fern.withdraw(absent), sig: absent.sig }, fern.withdraw(byAgent))
  await opened.settles(byOwner, byOther, absent, expiring)
  await opened.close()
  relay.events = relay.events.filter((event) => event !== absent)
  relay.seed(signEvent({ kind: 5, tags: [['e', byOwner.id]] }, owner))
  await opened.open()
  await opened.skipAhead(51)
  await opened.settles(byOther, absent)
  expect([(await opened.review(byAgent)).state, (await opened.review(expiring)).state]).toEqual([
    'withdrawn',
    'expired',
  ])
})

test('a channel is named only by its relay', async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const relayKey = {
    secretKey: Buffer.from('1'.padStart(64, '0'), 'hex'),
    pubkey: '79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798',
  }
  const id = '0a1b2c3d-0000-4000-8000-00000000abcd'
  const named = (name, author, created_at) =>
    signEvent(
      {
        kind: 39000,
        tags: [
          ['d', id],
          ['name', name],
        ],
        created_at,
      },
      author,
    )
  relay.seed(named('releases', relayKey, ago(50)))
  relay.reshape = (events) => (events[0]?.kind === 39000 ? [named('fake', moss), ...events] : events)
  const opened = await openWith(fern.create('Fern', { channelId: id.toUpperCase().replaceAll('-', '') }))
  await eventually(() => opened.latest.queue.rows[0].channel.name).toBe('releases')
})
