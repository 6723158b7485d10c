import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MOST_FORMATTED, parseMarkdown } from '../../renderer/commands/markdown'
import { menuSections, queryOf } from '../../renderer/commands/menu'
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

test('filtering puts prefix matches first, and an exact match above them, whichever bot has it', () => {
  expect(names(menuSections(bots, [], queryOf('/START')))).toEqual(['b start', 'a starter restart'])
  expect([queryOf('/start '), queryOf('a/b')]).toEqual([null, null])
})

test('a crowded menu keeps the closest matches, whichever bot has them', () => {
  const crowd = ['a', 'b'].map((key) => bot(key, ...Array.from({ length: 64 }, (_, index) => `go-${index}`)))
  const entries = menuSections([...crowd, bot('c', 'go')], [], 'go').flatMap((section) => section.entries)
  expect([entries.length, entries[0].command.name]).toEqual([100, 'go'])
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

const outline = (parts) =>
  parts
    .map((part) => (typeof part === 'string' ? part : `{${part.tag}${part.number ?? ''}:${outline(part.children)}}`))
    .join('')
const textOf = (parts) => parts.map((part) => (typeof part === 'string' ? part : textOf(part.children))).join('')

test.each([
  ['**Done** in `v2`, *at last*', '{p:{strong:Done} in {code:v2}, {em:at last}}'],
  ['# Notes\nall well', '{heading:Notes}{p:all well}'],
  ['3. a\n7. b', '{ol:{li3:{p:a}}{li7:{p:b}}}'],
  ['```\n**kept**\n  as is\n```', '{pre:**kept**\n  as is}'],
  ['[the log](https://example.com/a)', '{p:the log (https://example.com/a)}'],
  ['![chart](https://example.com/a.png)', '{p:![chart](https://example.com/a.png)}'],
  ['<img src=x> <!-- note --> &#8238; [1] C:\\*', '{p:<img src=x> <!-- note --> &#8238; [1] C:\\*}'],
  ['[unused]: https://example.com', '{p:[unused]: https://example.com}'],
])('a reply is formatted, with no HTML, image or link: %j', (reply, expected) => {
  expect(outline(parseMarkdown(reply))).toBe(expected)
})

test('formatting a reply drops none of its letters', () => {
  const piece = fc.constantFrom(...'ab *_`#>-[]()<>!\\"\n'.split(''), '\n\n', '```', '1. ', '](', '    ', 'http://c')
  const letters = (reply) => reply.replace(/[^a-z]/g, '')
  const reply = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(reply, (each) => letters(textOf(parseMarkdown(each))) === letters(each)),
    { seed: 1, numRuns: 3000 },
  )
})

test.each(['>', '- ', '*a ', '[', '*', '**a*'])('a reply of thousands of %j stays shallow and whole', (mark) => {
  const depthOf = (parts) => Math.max(0, ...parts.map((part) => (part.children ? 1 + depthOf(part.children) : 0)))
  const half = mark.repeat(Math.floor((MOST_FORMATTED - 10) / 2 / mark.length))
  const parts = parseMarkdown(`${half}word${half}`)
  expect(depthOf(parts)).toBeLessThan(20)
  expect(textOf(parts)).toContain('word')
})
