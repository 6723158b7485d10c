import fc from 'fast-check'
import { matchFilter } from 'nostr-tools/filter'
import { expect, test } from 'vitest'
import { newestFirst } from '../../shared/protocol/events/event'
import { pageToEnd } from '../../shared/node/relay/paging'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { idsOf, mailOf, note, post, signedIn } from './client'

const hasTag = ({ tags }, name, value) => tags.some((tag) => tag[0] === name && tag[1] === value)

function isEntitled({ pubkey }, event) {
  if ([44300, 44301, 1059].includes(event.kind)) return hasTag(event, 'p', pubkey)
  return event.kind !== 30175 || event.pubkey === pubkey || hasTag(event, 'shared', 'true')
}

test('on every read path, any reader with any filter gets exactly the matches that are theirs to see', async () => {
  const relay = await startTestRelay()
  const owners = [newOwner(), newOwner()]
  const agents = [...owners, owners[0]].map(newAgent)
  const people = [...owners, ...agents, newOwner()]
  const start = nowSeconds()
  const sent = agents.flatMap((agent, i) => {
    const { owner } = agent
    const draft = agent.create('Ada', { at: start - i, extraTags: [['t', 'x']] })
    const mention = [
      ['p', people.at(-1).pubkey],
      ['p', owner.pubkey],
      ['e', draft.id],
      ['t', 'x'],
    ]
    return [
      [agent, draft],
      [owner, agent.answer(draft, 'accepted')],
      [agent, note(agent, 'hello', { tags: mention, created_at: start - i })],
      [agent, signEvent({ kind: 9, tags: [['h', 'room']] }, agent)],
      [
        agent,
        signEvent(
          {
            kind: 1059,
            tags: [
              ['p', owner.pubkey],
              ['h', 'room'],
            ],
          },
          newOwner(),
        ),
      ],
      [
        owner,
        signEvent({ kind: 30175, tags: [['d', `p${i}`], ...mention, ...(i ? [] : [['shared', 'true']])] }, owner),
      ],
    ]
  })
  const events = sent.map(([, event]) => event).sort(newestFirst)
  const keys = people.map(({ pubkey }) => pubkey)
  const filterOf = (me) =>
    fc
      .record({
        kinds: fc.option(fc.subarray([1, 9, 1059, 30175, 44300, 44301], { minLength: 1 }), { freq: 3 }),
        '#p': fc.oneof(fc.constant(null), fc.constant([me]), fc.constant([me]), fc.subarray(keys, { minLength: 1 })),
        rest: fc.shuffledSubarray(['ids', 'ids', 'authors', '#e', '#h', '#t', 'since', 'until', 'limit'], {
          maxLength: 2,
        }),
        ids: fc.subarray(idsOf(events), { minLength: 1 }),
        authors: fc.subarray(keys, { minLength: 1 }),
        '#e': fc.subarray(idsOf(events), { minLength: 1 }),
        '#h': fc.constant(['room']),
        '#t': fc.constant(['x']),
        since: fc.integer({ min: start - 2, max: start + 1 }),
        until: fc.integer({ min: start - 2, max: start + 1 }),
        limit: fc.nat(3),
      })
      .map((all) =>
        Object.fromEntries(['kinds', '#p', ...all.rest].flatMap((key) => (all[key] === null ? [] : [[key, all[key]]]))),
      )

  const asks = []
  for (const [seed, reader] of people.entries()) {
    const client = await signedIn(relay.url, reader)
    for (const filters of fc.sample(fc.array(filterOf(reader.pubkey), { minLength: 1, maxLength: 2 }), {
      seed,
      numRuns: 60,
    }))
      asks.push({ reader, client, filters, live: await client.request(...filters) })
  }
  for (const [sender, event] of sent) await relay.publish(sender, event)

  let served = 0
  for (const { reader, client, filters, live } of asks) {
    const [stored, count] = [await client.request(...filters), await client.count(...filters)]
    client.send('CLOSE', stored.id)
    const [overHttp, countOverHttp] = await Promise.all(
      ['/query', '/count'].map((path) => post(relay.url, reader, path, filters)),
    )
    const heard = client.delivered(live.id)
    const outcome = { heard, stored: stored.events, count, overHttp: overHttp.body, countOverHttp: countOverHttp.body }
    if (live.refusal) {
      const refusal = expect.stringMatching(/^restricted:/)
      expect(outcome).toEqual({
        heard: [],
        stored: [],
        count: refusal,
        overHttp: { error: refusal },
        countOverHttp: { error: refusal },
      })
      continue
    }
    const matching = filters.map((filter) =>
      events.filter((event) => matchFilter(filter, event) && isEntitled(reader, event)),
    )
    const all = events.filter((event) => matching.flat().includes(event))
    const pages = [...new Set(matching.flatMap((found, i) => found.slice(0, filters[i].limit)))]
    heard.sort(newestFirst)
    expect(outcome, JSON.stringify(filters)).toEqual({
      heard: all,
      stored: pages,
      count: all.length,
      overHttp: pages,
      countOverHttp: { count: all.length },
    })
    if (all.some(({ kind }) => kind >= 44300)) served++
  }
  expect(served).toBeGreaterThan(20)
})

test('a long history is paged to its end and counted, through a second that overflows a page', async () => {
  const relay = await startTestRelay({ limits: { eventsPerFilter: 100 } })
  const owner = newOwner()
  const agent = newAgent(owner)
  const template = agent.create('Ada')
  const events = Array.from({ length: 450 }, (_, i) =>
    signEvent({ ...template, tags: [...template.tags, ['n', `${i}`]], created_at: 5000 + Math.max(i, 250) }, agent),
  )
  relay.seed(events)
  const connection = await relay.connect(owner)
  const seen = new Set()
  expect(await pageToEnd(connection, mailOf(owner), ({ id }) => seen.add(id))).toEqual({ crowdedSeconds: [] })
  expect(seen).toEqual(new Set(idsOf(events)))
  expect(await connection.count(mailOf(owner))).toBe(450)
  connection.close()
})

test('a closed or replaced subscription hears no more', async () => {
  const relay = await startTestRelay()
  const author = newOwner()
  const client = await signedIn(relay.url, author)
  const [closed, replaced, open] = await Promise.all([0, 1, 2].map(() => client.request({ kinds: [1] })))
  client.send('CLOSE', closed.id)
  client.send('REQ', replaced.id, { kinds: [9] })
  await client.publish(note(author))
  await client.flush()
  expect([closed, replaced, open].map(({ id }) => client.delivered(id).length)).toEqual([0, 0, 1])
})
