import { encodeBytes, npubEncode } from 'nostr-tools/nip19'
import { expect, test } from 'vitest'
import * as commands from '../../shared/protocol/commands'

const { addressedBots, botTags, buildInvocation, formatInvocation, isAddressedTo, parseErrorText } = commands
const one = (name, type, more) => ({ name, args: [{ name: 'x', type, required: true, ...more }] })
const { manifest } = commands.serialiseManifest({
  commands: [
    { name: 'kick' },
    ...['string', 'int', 'number', 'bool', 'user'].map((type) => one(type, type)),
    one('choice', 'choice', { choices: ['red', 'Dark blue', 'a\nusage: b'] }),
    {
      name: 'post',
      args: [
        { name: 'title', type: 'string', required: true },
        { name: 'rank', type: 'int' },
        { name: 'body', type: 'string' },
      ],
    },
  ],
})
const post = manifest.commands.at(-1)
const npub = npubEncode('ab'.repeat(32))
const parse = (text) => commands.parseInvocation(manifest, text)
function outcome(text) {
  const parsed = parse(text)
  return parsed.kind === 'ok' ? [...parsed.args.values()] : (parsed.reason ?? 'chat')
}

test('text that does not begin with a declared command is chat', () => {
  for (const text of ['', '/', 'kick', ' /kick', '/ kick', '/help', '/"kick"', '/kick"x"', '/kick\u00a0x', '/toString'])
    expect(outcome(text)).toBe('chat')
})

test('the command word folds ASCII case, and values keep theirs', () => {
  expect(outcome('/STRING MiXed')).toEqual(['MiXed'])
  expect(outcome('/\u212aick')).toBe('chat')
  expect(outcome('/choice RED')).toMatch('not one of')
})

test('quoted spans hold spaces, quotes and backslashes', () => {
  expect(outcome(String.raw`/post "a \"b\" \\ \n"7`)).toEqual([String.raw`a "b" \ \n`, 7n])
  expect(outcome('/post ""')).toEqual([''])
  expect(outcome('/post 5"\t\r\n2')).toEqual(['5"', 2n])
})

test('an unclosed quote is chat, even in a surplus token or after a bad value', () => {
  for (const text of ['/post "a', '/post "a\\"', '/kick "a', '/post a bad "b']) expect(outcome(text)).toBe('chat')
})

test('only a last string is greedy, and takes the rest of the message verbatim', () => {
  expect(outcome('/post a 1  b  "c \\\r\nd \u0085')).toEqual(['a', 1n, 'b  "c \\\r\nd'])
  expect(outcome('/post a b')).toBe('not an integer')
  expect(outcome('/post a 1 \u3000')).toEqual(['a', 1n])
})

test('a value over 1,024 bytes makes the text chat', () => {
  expect(outcome(`/string "${'\\"'.repeat(1024)}"`)).toEqual(['"'.repeat(1024)])
  expect(outcome(`/string ${'é'.repeat(512)}x`)).toBe('chat')
})

test('undeclared arguments are dropped', () => {
  expect(outcome(`/int 1 2 "three" ${'x'.repeat(2000)}`)).toEqual([1n])
})

test('an int is a signed 64-bit integer', () => {
  const good = { '+5': 5n, '007': 7n, '-0': 0n, '-9223372036854775808': -(2n ** 63n) }
  for (const [text, value] of Object.entries(good)) expect(outcome(`/int ${text}`)).toEqual([value])
  for (const text of ['9223372036854775808', '1e3', '0x10', '4.0', '" 1"', '""', '٣'])
    expect(outcome(`/int ${text}`)).toBe('not an integer')
})

test('a number is a finite decimal', () => {
  expect(['.5', '5.', '-1E3'].flatMap((text) => outcome(`/number ${text}`))).toEqual([0.5, 5, -1000])
  for (const text of ['nan', 'Infinity', '1e999', '0x10', '1_0', '1,5', '.', '""'])
    expect(outcome(`/number ${text}`)).toBe('not a number')
})

test('a bool takes six words in any case', () => {
  const values = ['True', 'YES', '1', 'false', 'No', '0'].flatMap((text) => outcome(`/bool ${text}`))
  expect(values).toEqual([true, true, true, false, false, false])
  expect(outcome('/bool on')).toBe('not a boolean')
})

test('a user is an npub, bare or as a nostr: URI, and comes out bare', () => {
  expect([outcome(`/user ${npub}`), outcome(`/user nostr:${npub}`)]).toEqual([[npub], [npub]])
  const short = encodeBytes('npub', new Uint8Array(31))
  for (const text of [npub.toUpperCase(), `@${npub}`, npub.replace('npub14', 'npub15'), short, 'ab'.repeat(32)])
    expect(outcome(`/user ${text}`)).toBe('not an npub')
})

test('errors are the canonical two lines', () => {
  expect(parse('/post').text).toBe('title: required\nusage: /post <title:text> [rank:int] [body:text]')
  expect(parse('/bool 2').text).toBe('x: not a boolean\nusage: /bool <x:true|false>')
  expect(parse('/user me').text).toBe('x: not an npub\nusage: /user <x:npub>')
  expect(parse('/choice no').text).toBe('x: not one of red, Dark blue, a\nusage: b\nusage: /choice <x:choice>')
})

test('a canonical error is read back, and no other reply is taken for one', () => {
  const reason = 'not one of red, Dark blue, a\nusage: b'
  const usage = '/choice <x:choice>'
  expect(parseErrorText(parse('/choice no').text)).toEqual({ command: 'choice', argument: 'x', reason, usage })
  for (const text of ['', 'x: required', 'x: oops\nusage: /a <x:int>', 'y: required\nusage: /a <x:int>'])
    expect(parseErrorText(text)).toBeNull()
})

test('canonical text quotes only what needs it', () => {
  expect(formatInvocation(post, ['a\\b', 3n, 'say "hi" \\'])).toBe(String.raw`/post a\b 3 "say \"hi\" \\"`)
  expect(formatInvocation(post, [''])).toBe('/post ""')
})

test('building checks every value, and refuses a gap', () => {
  expect(buildInvocation(post, ['a b', '+07', undefined])).toEqual({ ok: true, value: '/post "a b" 7' })
  expect(buildInvocation(post, [undefined, undefined, 'x'.repeat(1025)]).error).toEqual([
    { argument: 'title', reason: 'required' },
    { argument: 'rank', reason: 'needed when body is given' },
    { argument: 'body', reason: 'over the limit of 1,024 bytes' },
  ])
})

test('bot tags name the first eight keys, and no tag means everyone', () => {
  const keys = [...'abcdef123'].map((digit) => digit.repeat(64))
  const tags = [['bot', 'junk'], ['bot', keys[0].toUpperCase()], ...keys.map((key) => ['bot', key])]
  expect(addressedBots(tags)).toEqual(keys.slice(0, 8))
  expect([keys[0], keys[8]].map((key) => isAddressedTo(tags, key))).toEqual([true, false])
  expect(isAddressedTo([['p', keys[1]]], keys[0])).toBe(true)
  expect(isAddressedTo([['bot']], keys[0])).toBe(false)
  expect(() => botTags(keys)).toThrow('at most 8')
})
