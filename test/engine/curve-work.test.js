import fc from 'fast-check'
import { expect, test } from 'vitest'
import { doCurveJob } from '../../electron/engine/ingest/curve-work'
import { MOST_FROM_ONE_STRANGER, MOST_UNVERIFIED_DRAFTS } from '../../electron/engine/ingest/strangers'
import { startIngest } from '../relays/ingest'
import { startFaultyRelay } from '../support/faulty-relay'
import { newAgent, newOwner } from '../support/people'
import { ago, newWorld } from './world'

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i))

const FORGERIES = {
  none: (event) => event,
  'another’s signature': (event, other) => ({ ...event, sig: other.sig }),
  'another’s text': (event, other) => ({ ...event, content: other.content }),
  'another’s id and signature': (event, other) => ({ ...event, id: other.id, sig: other.sig }),
  'another’s author': (event, other) => ({ ...event, pubkey: other.pubkey }),
}

test('a forgery fails and the real event passes, whether threads or the engine check the signatures', async () => {
  const { owner, fern, moss, relay } = await newWorld()
  const real = many(40, (i) => (i % 2 ? fern : moss).create(`N ${i}`, { at: ago(5000 + i) }))
  real.push(...real.slice(0, 20).map((draft, i) => (i % 2 ? fern : moss).answer(draft, 'declined')))
  const index = fc.nat(real.length - 1)
  const sent = fc.array(fc.tuple(index, fc.constantFrom(...Object.values(FORGERIES)), index), {
    minLength: 60,
    maxLength: 200,
  })

  const property = fc.asyncProperty(sent, async (picks) => {
    const events = picks.map(([i, forge, j]) => forge(real[i], real[j]))
    const texts = new Set(events.map((event) => JSON.stringify(event)))
    for (const isAtOnce of [true, false]) {
      const side = await startIngest(owner, relay)
      const live = side.ingest.live(relay.url)
      for (const event of events) {
        live.take(event)
        if (!isAtOnce) await live.settled()
      }
      await live.settled()
      expect(side.checked.length > 0).toBe(isAtOnce)
      expect(real.filter((event) => side.isDelivered(relay, event))).toEqual(
        real.filter((event) => texts.has(JSON.stringify(event))),
      )
      side.stop()
    }
  })
  await fc.assert(property, { seed: 18, numRuns: 5 })
})

test('an `auth` tag is checked once for all the drafts that carry it, and a copied one earns no key', async () => {
  const owner = newOwner()
  const relay = await startFaultyRelay({ enforcesDrafts: false })
  const [fern, copier, ...crowd] = many(2 + MOST_UNVERIFIED_DRAFTS / MOST_FROM_ONE_STRANGER, () => newAgent(owner))
  relay.seed(crowd.flatMap((stranger) => many(MOST_FROM_ONE_STRANGER, (i) => stranger.create(`N ${i}`))))
  const side = await startIngest(owner, relay)

  side.checked.length = 0
  const live = side.ingest.live(relay.url)
  for (const agent of [fern, copier])
    for (const draft of many(30, (i) => agent.create(`N ${i}`, { extraTags: [fern.authTag] }))) live.take(draft)
  await live.settled()
  expect(side.checked.filter(({ party }) => party).map(({ pubkey, party }) => [pubkey, party])).toEqual([
    [owner.pubkey, fern.pubkey],
    [owner.pubkey, copier.pubkey],
  ])
  expect([fern, copier].map(({ pubkey }) => side.store.senders.trust(pubkey))).toEqual(['attested', 'unverified'])
  const copied = side.checked.filter(({ party }) => party === copier.pubkey)
  expect(doCurveJob(owner, copied)).toEqual({ holds: [false], keys: new Map() })
})

test('what may be pending is stored before the history that was checked ahead of it', async () => {
  const { owner, fern, relay } = await newWorld()
  const side = await startIngest(owner, relay)
  const { intake } = side.ingest
  const source = { url: relay.url, vouches: true }
  const answered = many(400, (i) => fern.create(`Old ${i}`, { at: ago(9000 + i) }))
  const pending = many(20, (i) => fern.create(`New ${i}`))
  const release = intake.hold(source)
  for (const event of [...pending, ...answered.flatMap((draft) => [fern.answer(draft, 'declined'), draft])])
    intake.add(event, source)
  side.onJob = () => {
    side.onJob = undefined
    release()
  }
  await intake.stored(source)
  expect(side.checked[0].pubkey).toBe(owner.pubkey)
  expect(side.announced.slice(0, pending.length)).toEqual(pending.map(({ id }) => id))
})
