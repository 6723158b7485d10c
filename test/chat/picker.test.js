import { expect, test } from 'vitest'
import { closestEntry, menuSections, queryOf } from '../../renderer/commands/menu'
import { threadsOf } from '../../renderer/commands/threads'
import { fieldValue, readTyped } from '../../renderer/commands/typed'
import { npubOf } from '../../shared/protocol/events/keys'

const text = { name: 'text', type: 'string', required: true }
const bot = (pubkey, ...names) => ({ pubkey, commands: names.map((name) => ({ name, args: [text] })) })
const bots = [bot('a', 'restart', 'starter', 'halt'), bot('b', 'start')]
const names = (sections) =>
  sections.map(({ bot, entries }) => [bot?.pubkey, ...entries.map(({ command }) => command.name)].join(' '))

test('the menu lists recents that are still offered, then each bot in manifest order', () => {
  const recents = [
    { bot: 'b', command: 'start' },
    { bot: 'a', command: 'gone' },
  ]
  expect(names(menuSections(bots, recents, queryOf('/')))).toEqual([' start', 'a restart starter halt', 'b start'])
})

test('filtering puts prefix matches first, and highlights an exact match in any section', () => {
  const sections = menuSections(bots, [], queryOf('/START'))
  expect(names(sections)).toEqual(['a starter restart', 'b start'])
  expect(
    closestEntry(
      sections.flatMap(({ entries }) => entries),
      'start',
    ).bot.pubkey,
  ).toBe('b')
  expect([queryOf('/start '), queryOf('a/b')]).toEqual([null, null])
})

test('a crowded menu keeps the closest matches, whichever bot has them', () => {
  const crowd = ['a', 'b'].map((key) => bot(key, ...Array.from({ length: 64 }, (_, index) => `go-${index}`)))
  const entries = menuSections([...crowd, bot('c', 'go')], [], 'go').flatMap((section) => section.entries)
  expect([entries.length, entries.at(-1).command.name]).toEqual([100, 'go'])
})

test('a hand-typed command is stopped where the bot would refuse it, ignore it or lose part of it', () => {
  const problem = (typed) => readTyped(bots, typed)[0].problem
  expect(problem('/halt')).toBe('text: required\nusage: /halt <text:text>')
  expect(problem('/halt "now')).toMatch('quote is not closed')
  expect(problem(`/halt ${'x'.repeat(1025)}`)).toMatch('over 1,024 bytes')
  expect(problem('/halt "now" and then')).toMatch('drop the last 2 words')
  expect([problem('/halt now'), readTyped(bots, '/unknown')]).toEqual([null, []])
})

test('field values are trimmed, but for a choice, and a pasted key becomes a bare npub', () => {
  const key = 'ab'.repeat(32)
  expect([fieldValue(text, ' a b\n'), fieldValue(text, ' '), fieldValue({ type: 'choice' }, ' a')]).toEqual([
    'a b',
    undefined,
    ' a',
  ])
  expect(fieldValue({ type: 'user' }, `NOSTR:${npubOf(key).toUpperCase()}`)).toBe(npubOf(key))
})

test('replies at any depth sit under their command, even when dated before it', () => {
  const messages = [
    ['early', 'ask'],
    ['ask', null],
    ['orphan', 'gone'],
    ['deep', 'early'],
  ].map(([id, parent]) => ({ id, parent }))
  const threads = threadsOf(messages).map(({ root, replies }) => [root, ...replies].map(({ id }) => id))
  expect(threads).toEqual([['ask', 'early', 'deep'], ['orphan']])
})
