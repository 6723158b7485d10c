import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { verifyAuthTag } from '../../shared/protocol/drafts/attestation'
import { npubOf } from '../../shared/protocol/events/keys'
import { signEvent } from '../../shared/protocol/events/signatures'
import { eventually } from '../support/engine'
import { newAgent, newOwner } from '../support/people'
import { ago, newWorld } from './world'

const plainRelay = { enforcesDrafts: false }

test('on a relay without NIP-AD, only attested senders are counted and announced', async () => {
  const { owner, fern, relay, open } = await newWorld(plainRelay)
  const [tagged, stranger, borrower, othersAgent] = [1, 2, 3, 4].map(() => newAgent(owner))
  const good = [fern.create('By profile'), tagged.create('By tag', { extraTags: [tagged.authTag] })]
  relay.seed(
    good,
    stranger.create('Stranger'),
    borrower.create('Borrower', { extraTags: [fern.authTag] }),
    othersAgent.create('Theirs'),
  )
  relay.seed(signEvent({ kind: 0, tags: [newAgent(newOwner()).authTag], content: '{}' }, othersAgent))
  const opened = await open()
  await opened.settles(good)
  expect(opened.latest.queue.unverified.map(({ name, risks }) => [name, risks]).sort()).toEqual(
    ['Borrower', 'Stranger', 'Theirs'].map((name) => [name, ['unverified-sender']]),
  )
  await eventually(() => opened.valuesOf('arrivals')).toMatchObject([{ count: 2 }])
})

test('a sender that only a relay vouches for is counted, with a risk', async () => {
  const { owner, openWith } = await newWorld()
  const opened = await openWith(newAgent(owner).create('Unknown'))
  expect(opened.latest.queue.rows[0].risks).toEqual(['relay-vouched'])
})

test('a flood from a stranger is cut off, and all of it comes back if the owner attests the sender', async () => {
  const { owner, fern, relay, open } = await newWorld(plainRelay)
  const flooder = newAgent(owner)
  const flood = Array.from({ length: 120 }, (_, i) => flooder.create(`Spam ${i}`, { at: ago(100 + i) }))
  const behind = Array.from({ length: 60 }, (_, i) => fern.create(`Fern ${i}`, { at: ago(5000 + i) }))
  relay.seed(flood, behind)
  const opened = await open()
  await opened.settles(behind)
  expect([opened.latest.queue.unverified.length, opened.latest.queue.unverifiedLeftOut]).toEqual([50, 70])

  await opened.restart()
  await eventually(() => opened.latest.queue.unverifiedLeftOut).toBe(70)
  const attested = await opened.call('attest', {
    publicKey: ` nostr:${npubOf(flooder.pubkey).toUpperCase()}\r\n`,
    name: '',
  })
  expect(verifyAuthTag(JSON.parse(attested.value.authTag), flooder.pubkey)).toEqual({ ok: true, value: owner.pubkey })
  await opened.settles(behind, flood)
})

test('a stranger’s drafts that expire make room for those that were left out, and for later ones', async () => {
  const { owner, relay, open } = await newWorld(plainRelay)
  const stranger = newAgent(owner)
  const extraTags = [['expiration', String(ago(-100))]]
  relay.seed(Array.from({ length: 50 }, (_, i) => stranger.create(`Brief ${i}`, { at: ago(10 + i), extraTags })))
  relay.seed(stranger.create('Left out', { at: ago(5000) }))
  const opened = await open()
  const shown = () => [
    opened.latest.queue.unverified.map(({ name }) => name).sort(),
    opened.latest.queue.unverifiedLeftOut,
  ]
  await eventually(() => shown()[1]).toBe(1)
  await opened.settles()

  await opened.skipAhead(101)
  relay.deliver(stranger.create('Later'))
  await eventually(shown).toEqual([['Later'], 1])
  await opened.skipAhead(900)
  await eventually(shown).toEqual([['Later', 'Left out'], 0])
})

test('a stranger’s answered drafts take no room, and a forged answer gets none past the limit', async () => {
  const { owner, relay, open } = await newWorld(plainRelay)
  const [declined, forger] = [newAgent(owner), newAgent(owner)]
  const many = (agent) => Array.from({ length: 70 }, (_, i) => agent.create(`N ${i}`, { at: ago(100 + 2 * i) }))
  relay.seed(
    many(declined).flatMap((draft) => [draft, declined.answer(draft, 'declined')]),
    declined.create('Waiting', { at: ago(9000) }),
  )
  relay.seed(many(forger).flatMap((draft) => [draft, { ...forger.answer(draft, 'declined'), sig: draft.sig }]))
  const opened = await open()
  const counts = () => [opened.latest.queue.unverified.length, opened.latest.queue.unverifiedLeftOut]
  await opened.settles()
  expect(counts()).toEqual([51, 20])
  await opened.restart()
  await opened.settles()
  expect(counts()).toEqual([51, 20])
})

test('attesting refuses the owner’s own key, a secret key and a key that cannot exist', async () => {
  const { owner, openWith } = await newWorld()
  const opened = await openWith()
  const errorFor = async (publicKey) => (await opened.call('attest', { publicKey, name: '' })).error
  expect(await errorFor(owner.pubkey)).toMatch(/your own key/)
  expect(await errorFor('nsec1abc')).toMatch(/secret key/)
  expect(await errorFor('0'.repeat(64))).toMatch(/No key pair/)
})

test('drafts are announced together, once, and never for a muted sender', async () => {
  const { fern, moss, relay, openWith } = await newWorld()
  const offline = [fern.create('One', { at: ago(20) }), fern.create('Two', { at: ago(10) })]
  const opened = await openWith(...offline)
  await eventually(() => opened.valuesOf('arrivals')).toEqual([
    { count: 2, newestId: offline[1].id, names: ['Two', 'One'] },
  ])
  await opened.restart()
  await opened.call('mute', { pubkey: moss.pubkey, muted: true })
  await opened.settles(offline)
  const live = [fern.create('Three'), fern.create('Four'), moss.create('Muted')]
  for (const draft of live) relay.deliver(draft)
  await opened.settles(offline, live)
  await eventually(() => opened.valuesOf('arrivals').length).toBe(2)
  await sleep(1200)
  expect(opened.valuesOf('arrivals').map(({ count }) => count)).toEqual([2, 2])
  expect(opened.latest.queue.rows.at(-1).name).toBe('Muted')
})
