import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pagesOf } from '../../shared/node/relay/paging'
import { newestFirst } from '../../shared/protocol/events/event'

const idOf = (n) => n.toString(16).padStart(64, '0')

/** A relay in memory. It cuts each page to `cap`, and only then drops the events that were deleted. */
function sourceOf(events, { cap, hasCursor = false, ignoresCursor = false }) {
  const matches = ({ since = 0, until = Infinity, before_id }) =>
    events
      .filter(({ created_at }) => created_at >= since && created_at <= until)
      .filter(({ created_at, id }) => ignoresCursor || !before_id || created_at < until || id > before_id)
      .sort(newestFirst)
  return {
    hasCursor,
    info: Promise.resolve({ skew: 0, maxLimit: cap }),
    count: async (filter) => matches(filter).length,
    async query([filter], listener) {
      for (const event of matches(filter).slice(0, Math.min(cap, filter.limit))) if (!event.isDeleted) listener(event)
    },
  }
}

async function idsFrom(source, options) {
  const ids = new Set()
  for await (const page of pagesOf(source, {}, options)) for (const { id } of page) ids.add(id)
  return ids
}

test('every event is read, or its second is named as crowded; with a working cursor, none is', async () => {
  const relay = fc.record({ cap: fc.integer({ min: 1, max: 9 }), hasCursor: fc.boolean(), ignoresCursor: fc.boolean() })
  const walk = fc.asyncProperty(
    fc.array(fc.nat(12), { maxLength: 50, size: 'max' }),
    relay,
    fc.option(fc.integer({ min: 1, max: 5 }), { nil: undefined }),
    async (times, habits, firstPageSize) => {
      const events = times.map((created_at, n) => ({ id: idOf(n), created_at }))
      const crowded = []
      const ids = await idsFrom(sourceOf(events, habits), {
        firstPageSize,
        onCrowdedSecond: (second) => crowded.push(second),
      })
      const missed = new Set(events.filter(({ id }) => !ids.has(id)).map(({ created_at }) => created_at))
      expect(new Set(crowded)).toEqual(missed)
      if (habits.hasCursor && !habits.ignoresCursor) expect(crowded).toEqual([])
    },
  )
  await fc.assert(walk, { seed: 1, numRuns: 1000 })
})

test.each([false, true])('an empty or short page does not end the walk (cursor: %s)', async (hasCursor) => {
  const events = Array.from({ length: 30 }, (_, n) => ({ id: idOf(n), created_at: n, isDeleted: n % 10 > 2 }))
  expect((await idsFrom(sourceOf(events, { cap: 12, hasCursor }), { firstPageSize: 3 })).size).toBe(9)
})

test('a crowded second is an error unless the caller handles it', async () => {
  const events = [1, 2, 3].map((n) => ({ id: idOf(n), created_at: 5 }))
  await expect(idsFrom(sourceOf(events, { cap: 2 }))).rejects.toThrow(/more events from one second/)
})

test('a relay that pages for ever is given up on', async () => {
  const endless = {
    info: Promise.resolve({ skew: 0 }),
    query: async ([{ until = 2e9 }], listener) => listener({ id: idOf(until), created_at: until - 1 }),
  }
  await expect(idsFrom(endless, { deadlineMs: 5 })).rejects.toThrow(/no end in sight/)
})
