import fc from 'fast-check'
import { nprofileEncode, nsecEncode } from 'nostr-tools/nip19'
import * as reference from 'nostr-tools/pure'
import { expect, test } from 'vitest'
import { expiryOf, parseEvent } from '../../shared/protocol/events/event'
import { npubOf, parsePublicKey, parseSecretKey } from '../../shared/protocol/events/keys'
import { httpUrl, isUnencryptedRemote, parseRelayUrl } from '../../shared/protocol/events/relay-url'
import { signEvent, verifyEvent } from '../../shared/protocol/events/signatures'
import { newOwner } from '../support/people'

const { secretKey, pubkey } = newOwner()
const [nsec, npub, secretHex] = [nsecEncode(secretKey), npubOf(pubkey), Buffer.from(secretKey).toString('hex')]
const asPasted = (key) => [
  key,
  key.toUpperCase(),
  ` ${key}\r\n`,
  `\ufeff"${key}"`,
  `nostr:${key}`,
  `${key.slice(0, 30)}\n${key.slice(30)}`,
]

test('keys are read as people paste them', () => {
  for (const typed of [nsec, secretHex].flatMap(asPasted)) expect(parseSecretKey(typed).value).toEqual(secretKey)
  for (const typed of [npub, pubkey, nprofileEncode({ pubkey })].flatMap(asPasted))
    expect(parsePublicKey(typed).value).toBe(pubkey)
})

test('a wrong key is refused with its cause', () => {
  const cases = [
    ['', 'No key'],
    [npub, 'public key'],
    [secretHex.slice(1), 'this has 63'],
    ['0'.repeat(64), 'out of range'],
    ['f'.repeat(64), 'out of range'],
    ['ncryptsec1qq', 'passphrase'],
    ['hello', 'not a key'],
  ]
  for (const [typed, cause] of cases) expect(parseSecretKey(typed).error).toContain(cause)
  expect(parsePublicKey(nsec).error).toContain('keep it private')
})

test('no single typo in an nsec gives another key, and the message never repeats it', () => {
  fc.assert(
    fc.property(fc.nat(nsec.length - 1), fc.constantFrom(...'qpzry9x8b1', ''), (at, typo) => {
      fc.pre(nsec[at] !== typo)
      const { ok, error } = parseSecretKey(nsec.slice(0, at) + typo + nsec.slice(at + 1))
      expect([ok, error.includes(nsec.slice(6, 20)) || error.includes(nsec.slice(40))]).toEqual([false, false])
    }),
    { seed: 6, numRuns: 300 },
  )
})

test('a relay has one spelling, however it is typed', () => {
  const spellings = {
    'wss://relay.example': [
      'relay.example',
      ' WSS://Relay.Example:443/ ',
      'https://relay.example/#top',
      '<wss://relay.example>',
    ],
    'ws://localhost:3000': ['localhost:3000', 'http://localhost:3000/'],
    'ws://[::1]:3000': ['[::1]:3000'],
    'wss://127.0.0.1.example/team': ['127.0.0.1.example/team'],
    'wss://127.0.0.1.example/team/': ['127.0.0.1.example/team//'],
  }
  for (const [url, typed] of Object.entries(spellings))
    for (const each of typed) expect(parseRelayUrl(each).value).toBe(url)
  for (const typed of [
    '',
    'a b',
    'wss:/relay.example',
    'wss//relay.example',
    'ftp://relay.example',
    'wss://me:pw@relay.example',
    'relay.example:99999',
  ])
    expect(parseRelayUrl(typed).ok).toBe(false)
  expect(httpUrl('wss://relay.example/team', '/query')).toBe('https://relay.example/team/query')
  expect(['ws://relay.example', 'ws://127.0.0.1:1', 'wss://relay.example'].map(isUnencryptedRemote)).toEqual([
    true,
    false,
    false,
  ])
})

test('reading a relay address never throws, and reading it again changes nothing', () => {
  const typed = fc.oneof(fc.string(), fc.webUrl({ withQueryParameters: true, withFragments: true }), fc.domain())
  fc.assert(
    fc.property(typed, (text) => {
      const url = parseRelayUrl(text)
      // A last quote is taken for the end of a quotation.
      if (url.ok && !url.value.endsWith("'")) expect(parseRelayUrl(url.value)).toEqual(url)
    }),
    { seed: 7, numRuns: 1000 },
  )
})

test('signatures agree with nostr-tools on any text, and no change to an event verifies', () => {
  const text = fc.string({ unit: 'binary' })
  fc.assert(
    fc.property(text, fc.array(fc.array(text, { maxLength: 3 }), { maxLength: 3 }), (content, tags) => {
      const template = { kind: 1, created_at: 1000, content, tags }
      const event = signEvent(template, { secretKey, pubkey })
      expect(reference.verifyEvent({ ...event })).toBe(true)
      expect(verifyEvent(parseEvent(reference.finalizeEvent({ ...template }, secretKey)).value).ok).toBe(true)
      for (const change of [
        { content: `${content}.` },
        { kind: 2 },
        { created_at: 1 },
        { tags: [...tags, []] },
        { sig: 'f'.repeat(128) },
      ])
        expect(verifyEvent({ ...event, ...change }).ok).toBe(false)
    }),
    { seed: 8, numRuns: 25 },
  )
})

test('an event keeps its seven fields, and a malformed one is refused', () => {
  const event = signEvent({ kind: 1 }, { secretKey, pubkey })
  expect(parseEvent({ ...event, extra: 1 }).value).toEqual(event)
  const faults = {
    id: ['AB'.repeat(32), 5],
    pubkey: [npub],
    created_at: [-1, 1.5, '1', 1e15],
    kind: [65_536, -1],
    tags: [[['p', 1]], ['p'], null],
    content: [null],
    sig: [pubkey],
  }
  for (const [field, values] of Object.entries(faults))
    for (const value of values) expect(parseEvent({ ...event, [field]: value }).ok).toBe(false)
  fc.assert(
    fc.property(fc.jsonValue(), (junk) => !parseEvent(junk).ok),
    { seed: 9 },
  )
})

test('an unreadable expiration cannot hide an event', () => {
  const read = (value) => expiryOf({ tags: [['expiration', value]] })
  expect(['1700000000', '', '-1', '1e3', 'soon', '1700000000000'].map(read)).toEqual([
    1_700_000_000,
    null,
    null,
    null,
    null,
    null,
  ])
})
