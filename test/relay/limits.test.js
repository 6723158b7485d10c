import fc from 'fast-check'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { signEvent } from '../../shared/protocol/events/signatures'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { dial, idsOf, note, post, signedIn } from './client'

async function scene(limits, log) {
  const relay = await startTestRelay({ limits, log })
  const who = newOwner()
  return { relay, who, client: await signedIn(relay.url, who) }
}

const largeNotes = (who, count) => Array.from({ length: count }, (_, i) => note(who, String(i).padEnd(250_000, '.')))

test('oversize content, tags and frames are refused', async () => {
  const { who, client } = await scene()
  expect((await client.publish(note(who, 'é'.repeat(131_073))))[1]).toBe(
    'invalid: content exceeds maximum size of 262144 bytes (got 262146)',
  )
  expect((await client.publish(note(who, '', { tags: Array(2001).fill(['t']) })))[1]).toMatch(/maximum of 2000 tags/)
  client.socket.send('x'.repeat(524_289))
  expect(await client.closed).toBe(1009)
})

test('too many filters, values or subscriptions are refused, and ten filters of 500 authors are not', async () => {
  const { who, client } = await scene({ subscriptions: 2 })
  const wide = { kinds: [0], authors: Array(500).fill(who.pubkey) }
  expect((await client.request(...Array(11).fill({ kinds: [1] }))).refusal).toMatch(/11 filters, maximum is 10/)
  expect((await client.request({ kinds: Array(5001).fill(1) })).refusal).toMatch(/at most 5000 values/)
  const first = await client.request(...Array(10).fill(wide))
  expect([first.refusal, (await client.request(wide)).refusal]).toEqual([undefined, undefined])
  expect((await client.request(wide)).refusal).toBe('error: too many subscriptions')
  client.send('CLOSE', first.id)
  expect((await client.request(wide)).refusal).toBeUndefined()
})

test('a key over its rate is told when to retry, on each path, and other keys are not slowed', async () => {
  const { relay, who, client } = await scene({ requestsPerWindow: 1, rateWindowSeconds: 600 })
  const throttled = expect.stringMatching(/^rate-limited: quota exceeded; retry in \d+s$/)
  await client.publish(note(who))
  expect(await client.publish(note(who))).toEqual([false, throttled])
  expect((await client.request({ kinds: [1] })).refusal).toEqual(throttled)
  expect(await post(relay.url, who, '/count', [{ kinds: [1] }])).toMatchObject({
    status: 429,
    body: { error: throttled },
  })
  expect(await relay.query(newOwner(), { kinds: [1] })).toHaveLength(1)
})

test('connections are capped, and one that has not signed in gives way to a newcomer', async () => {
  const { relay, client } = await scene({ connections: 2 })
  const idle = await dial(relay.url)
  await signedIn(relay.url, newOwner())
  await idle.closed
  await expect(dial(relay.url)).rejects.toThrow('503')
  expect(await client.count({ kinds: [1] })).toBe(0)
})

test('an agent that has used up its quota is told so, across a restart, and stops nobody else', async () => {
  const owner = newOwner()
  const [looping, other] = [newAgent(owner), newAgent(owner)]
  const relay = await startTestRelay({ allowedOwners: [owner.pubkey], limits: { bytesPerKey: 400_000 } })
  const [first, second, third] = largeNotes(looping, 3)
  await relay.publish(looping, first, second)
  await relay.stop()
  await relay.start()
  const client = await signedIn(relay.url, looping)
  const full = [false, expect.stringMatching(/^blocked: .* 400,000 bytes of storage/)]
  expect(await client.publish(third)).toEqual(full)
  expect(await client.publish(signEvent({ kind: 1059, tags: [['p', owner.pubkey]] }, newOwner()))).toEqual(full)
  expect(await client.publish(first)).toEqual([true, 'duplicate:'])
  await relay.publish(other, note(other))
  await relay.publish(owner, largeNotes(owner, 3), signEvent({ kind: 5, tags: [['e', first.id]] }, owner))
  expect(await client.publish(third)).toEqual([true, ''])
})

test('a slow reader gets every stored event, and holds nobody else up', async () => {
  const { relay, who, client } = await scene({ unsentBytes: 2_000_000 })
  const notes = largeNotes(who, 80)
  relay.seed(notes)
  client.socket.pause()
  const reading = client.request({ kinds: [1] })
  expect(await relay.query(newOwner(), { kinds: [1], limit: 1 })).toHaveLength(1)
  client.socket.resume()
  expect(idsOf((await reading).events).sort()).toEqual(idsOf(notes).sort())
})

test('a reader that falls too far behind live events is disconnected, with no gap before that', async () => {
  const { relay, who, client } = await scene({ unsentBytes: 1_000_000 })
  await client.request({ kinds: [1] })
  client.socket.pause()
  const notes = largeNotes(who, 80)
  await relay.publish(who, notes)
  client.socket.resume()
  expect(await client.closed).toBe(1013)
  const heard = idsOf(client.delivered())
  expect(heard.length).toBeGreaterThan(0)
  expect(heard).toEqual(idsOf(notes).slice(0, heard.length))
})

test('each of a flood of events is answered', async () => {
  const { relay, who, client } = await scene()
  const notes = Array.from({ length: 400 }, () => note(who))
  for (const event of notes) client.send('EVENT', event)
  for (const { id } of notes) expect(await client.next(['OK'], id)).toEqual(['OK', id, true, ''])
  expect(relay.stored()).toEqual(notes)
})

test('a write that fails is refused, not acknowledged or delivered', async () => {
  const lines = []
  const { relay, who, client } = await scene({}, (line) => lines.push(line))
  await client.request({ kinds: [1] })
  const database = new DatabaseSync(`${relay.dataFolder}/relay.sqlite`)
  database.exec("CREATE TRIGGER no_room BEFORE INSERT ON postings BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
  const event = note(who)
  expect(await client.publish(event)).toEqual([false, 'error: internal server error'])
  expect((await post(relay.url, who, '/events', event)).status).toBe(500)
  expect([client.delivered(), relay.stored(), lines[0]]).toEqual([[], [], expect.stringContaining('disk is full')])
  database.exec('DROP TRIGGER no_room')
  database.close()
  expect(await client.publish(event)).toEqual([true, ''])
})

test('no malformed frame ends the connection or reaches the store', async () => {
  const lines = []
  const { client } = await scene({}, (line) => lines.push(line))
  const key = fc.constantFrom(
    'ids',
    'kinds',
    'authors',
    '#p',
    '#e',
    'since',
    'until',
    'limit',
    'page',
    'before_id',
    'id',
  )
  const part = fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.oneof(fc.jsonValue(), fc.maxSafeNat()), { maxKeys: 2 }))
  const frame = fc.tuple(
    fc.constantFrom('REQ', 'COUNT', 'EVENT', 'AUTH', 'CLOSE', 'NEG-OPEN'),
    fc.oneof(fc.string(), part),
    part,
  )
  const text = fc.oneof(
    fc.string(),
    fc.json(),
    frame.map((each) => JSON.stringify(each)),
    frame.map((each) => JSON.stringify(each)),
  )
  for (const each of fc.sample(text, { seed: 1, numRuns: 1500 })) client.socket.send(each)
  expect(await client.count({ kinds: [1] })).toBe(0)
  expect((await client.next(['NOTICE']))[1]).toMatch(/^invalid message: /)
  expect(lines).toEqual([])
})
