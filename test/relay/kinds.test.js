import { expect, test } from 'vitest'
import { newestFirst } from '../../shared/protocol/events/event'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { note, post, signedIn } from './client'

async function scene() {
  const relay = await startTestRelay()
  const author = newOwner()
  const make = (kind, age = 0, tags = [], content = '{}') =>
    signEvent({ kind, tags, content, created_at: nowSeconds() - age }, author)
  return { relay, author, make, client: await signedIn(relay.url, author) }
}

test.for([0, 10002, 10050, 10304, 30078, 30175, 30177])('only the newest kind %i stands', async (kind) => {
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

test('the author of a gift wrap may delete it, through any member', async () => {
  const [owner, throwaway] = [newOwner(), newOwner()]
  const relay = await startTestRelay({ allowedOwners: [owner.pubkey] })
  const wrap = signEvent({ kind: 1059, tags: [['p', newOwner().pubkey]] }, throwaway)
  const deletionBy = (who) => signEvent({ kind: 5, tags: [['e', wrap.id]] }, who)
  await relay.publish(owner, wrap, deletionBy(owner))
  await expect(relay.publish(owner, deletionBy(newOwner()))).rejects.toThrow('does not match')
  expect(relay.stored(1059)).toEqual([wrap])
  await relay.publish(owner, deletionBy(throwaway))
  expect(relay.stored(1059)).toEqual([])
})

test('a deletion that comes before its event is kept, and holds only for its own author', async () => {
  const { relay, author, make, client } = await scene()
  const other = newOwner()
  const [own, others] = [note(author), note(other)]
  const deletion = make(
    5,
    0,
    [own.id, others.id, 'not an id'].map((id) => ['e', id]),
  )
  expect(await client.publish(deletion)).toEqual([true, ''])
  await relay.publish(author, own)
  await relay.publish(other, others)
  expect(relay.stored()).toEqual([deletion, others])
})

test('kind 30078 is served only to its author and the keys that it names, however they ask', async () => {
  const { relay, author, make, client } = await scene()
  const [named, stranger] = [newOwner(), newOwner()]
  const event = make(30078, 0, [
    ['d', 'a'],
    ['p', named.pubkey],
    ['h', 'room'],
  ])
  const filters = [
    { kinds: [30078] },
    { ids: [event.id] },
    { '#h': ['room'] },
    ...[
      { authors: [author.pubkey] },
      { '#p': [named.pubkey] },
      { '#p': [named.pubkey, stranger.pubkey] },
      { '#d': ['a'] },
    ].map((filter) => ({ kinds: [30078], ...filter })),
  ]
  const readers = await Promise.all(
    [author, named, stranger].map(async (who) => ({ who, reader: await signedIn(relay.url, who) })),
  )
  for (const { reader } of readers) await reader.request(...filters)
  await client.publish(event)

  for (const { who, reader } of readers) {
    const expected = who === stranger ? [] : [event]
    await reader.flush()
    expect(reader.delivered()).toEqual(expected)
    for (const filter of filters) {
      expect(await reader.request(filter)).toMatchObject({ refusal: undefined, events: expected })
      expect(await reader.count(filter)).toBe(expected.length)
      expect((await post(relay.url, who, '/query', [filter])).body).toEqual(expected)
      expect((await post(relay.url, who, '/count', [filter])).body).toEqual({ count: expected.length })
    }
  }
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
