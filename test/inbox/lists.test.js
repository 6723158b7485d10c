import { expect, test } from 'vitest'
import { longAge, shortAge } from '../../renderer/components/time'
import { syncSummary } from '../../renderer/components/sync-summary'
import { filterFor, NO_FILTERS } from '../../renderer/inbox/filters'
import { idsBetween, indexOfDraft, nextDraft } from '../../renderer/inbox/rows'

const rows = ['a', 'b', 'c', 'd'].map((id) => ({ id, older: [`old ${id}`] }))

test('after a decision the next draft down opens, or the nearest above at the end of the list', () => {
  expect(nextDraft(rows, 1, new Set(['b', 'c']))).toBe('d')
  expect(nextDraft(rows, 3, new Set(['c', 'd']))).toBe('b')
  expect(nextDraft(rows, 0, new Set(['a', 'b', 'c', 'd']))).toBeNull()
})

test('an older revision belongs to the row that it is stacked under', () => {
  expect(indexOfDraft(rows, 'old c')).toBe(2)
  expect(indexOfDraft(rows, 'gone')).toBe(-1)
})

test('a range is selected in either direction, and from nowhere it is one row', () => {
  expect(idsBetween(rows, 3, 1)).toEqual(['b', 'c', 'd'])
  expect(idsBetween(rows, -1, 2)).toEqual(['c'])
})

test('times read as ages, and one beyond the calendar breaks nothing', () => {
  const now = new Date(2026, 2, 10, 12).getTime() / 1000
  expect([30, 720, 3 * 3600, 30 * 3600].map((age) => shortAge(now - age, now))).toEqual([
    'Now',
    '12 min',
    '3 h',
    'Yesterday',
  ])
  expect(longAge(now - 3600, now)).toBe('1 hour ago')
  expect(shortAge(Number.MAX_SAFE_INTEGER, now)).toBe('an impossible date')
})

test('the status says "Up to date" in that phase alone', () => {
  const relays = [
    { url: 'wss://relay.example/', phase: 'live', since: 0, problem: { fault: 'incomplete', message: '' } },
  ]
  const summaries = ['connecting', 'syncing', 'checking', 'problem'].map((phase) =>
    syncSummary({ phase, relays, received: 2000, checked: 50 }),
  )
  expect(summaries).toEqual([
    'Connecting…',
    'Syncing · 2,000 received',
    'Checking 50 of 2,000',
    'relay.example may hold more drafts',
  ])
})

test('while a search is on, an arrival is the only row that is searched', () => {
  let searched = 0
  const row = (name) => ({
    name,
    action: 'update',
    changes: [{ key: 'model', value: 'large-2' }],
    sender: { name, pubkey: '', muted: false },
    isNewAgent: false,
    isHeld: false,
    isAfterComments: false,
    hasWork: false,
    risks: [],
    older: [],
    returned: null,
    get channel() {
      searched++
      return { id: '', name: null }
    },
  })
  const queue = Array.from({ length: 500 }, (_, index) => row(`Clone ${index}`))
  const filter = filterFor({ ...NO_FILTERS, search: 'zoe LARGE' })
  expect(filter(queue)).toEqual([])
  searched = 0
  expect(filter([row('Zoë'), ...queue]).map(({ name }) => name)).toEqual(['Zoë'])
  expect(searched).toBe(1)
})
