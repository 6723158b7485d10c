import { expect, test } from 'vitest'
import { newestFirst } from '../../shared/protocol/events/event'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { note, signedIn } from './client'

async function scene() {
  const relay = await startTestRelay()
  const author = newOwner()
  const make = (kind, age = 0, tags = [], content = '{}') =>
    signEvent({ kind, tags, content, created_at: nowSeconds() - age }, author)
  return { relay, author, make, client: await signedIn(relay.url, author) }
}

test.for([0, 10002, 10050, 10304, 30175, 30177])('only the newest kind %i stands', async (kind) => {
  const { author, make, client } = await scene()
  const [old, newer, older] = [20, 10, 30].map((age) => make(kind, age, [['d', 'a']]))
  const [winner, loser] = ['1', '2']
    .map((content) => signEvent({ ...newer, content, created_at: newer.created_at + 5 }, author))
    .sort(newestFirst)
  for (const event of [old, newer, loser, winner]) expect(await client.publish(event)).toEqual([true, ''])
  for (const event of [older, loser, winner]) expect(await client.publish(event)).toEqual([true, 'duplicate:'])
  expect((await client.request({ kinds: [kind] })).events).toEqual([winner])
})

test('deleting an address removes that slot up to that time, for its author only', async () => {
  const { relay, author, make, client } = await scene()
  const [a, b] = ['a', 'b'].map((slug) => make(30177, 30, [['d', slug]]))
  const target = [['a', `30177:${author.pubkey}:a`]]
  await relay.publish(author, a, b)
  const stranger = newOwner()
  await expect(relay.publish(stranger, signEvent({ kind: 5, tags: target }, stranger))).rejects.toThrow(
    'must be event author',
  )
  await client.publish(make(5, 20, target))
  expect(await client.publish(make(30177, 25, [['d', 'a']]))).toEqual([true, 'duplicate:'])
  expect(relay.stored(30177)).toEqual([b])
  expect(await client.publish(make(30177, 10, [['d', 'a']]))).toEqual([true, ''])
})

test('a gift wrap may be backdated and signed by any key, and its recipient may delete it', async () => {
  const { relay, author, make, client } = await scene()
  const wrapAged = (days) =>
    signEvent({ kind: 1059, tags: [['p', author.pubkey]], created_at: nowSeconds() - days * 86_400 }, newOwner())
  const wrap = wrapAged(2)
  await relay.publish(newOwner(), wrap)
  expect((await client.publish(wrapAged(8)))[1]).toMatch(/too far/)
  expect((await client.request({ kinds: [1059], '#p': [author.pubkey] })).events).toEqual([wrap])
  await client.publish(make(5, 0, [['e', wrap.id]]))
  expect(relay.stored(1059)).toEqual([])
})

test('an event that the relay does not carry, or that is malformed for its kind, is refused with the cause', async () => {
  const { relay, make, client } = await scene()
  const refusals = [
    [make(24200), 'restricted: unknown event kind'],
    [make(22242), 'restricted: unknown event kind'],
    [note(newOwner()), 'does not match authenticated identity'],
    [make(0, 0, [], 'not json'), 'valid JSON'],
    [make(5), 'must reference a target'],
    [make(9), 'one `h` tag'],
    [make(1059), 'one `p` tag'],
    [make(30175, 0, [['d', 'Not A Slug']]), 'one `d` tag'],
    [
      make(30175, 0, [
        ['d', 'a'],
        ['shared', 'yes'],
      ]),
      '`shared` tag',
    ],
  ]
  for (const [event, cause] of refusals)
    expect(await client.publish(event)).toEqual([false, expect.stringContaining(cause)])
  expect(relay.stored()).toEqual([])
  expect(await client.request({ kinds: [39000] })).toMatchObject({ refusal: undefined, events: [] })
})
