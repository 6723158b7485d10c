import rust from '@rust-nostr/nostr-sdk'
import fc from 'fast-check'
import { encrypt } from 'nostr-tools/nip44'
import { expect, test } from 'vitest'
import {
  parseDraftPayload,
  parseResolutionPayload,
  wireDraft,
  wireResolution,
} from '../../shared/protocol/drafts/payloads'
import {
  conversationKey,
  openDraft,
  openResolution,
  sealDraft,
  sealResolution,
} from '../../shared/protocol/drafts/sealing'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'

const owner = newOwner()
const agent = newAgent(owner)
const common = { version: 1, requestId: 'r1', timestamp: '2026-08-05T12:00:00.123456789+00:00' }
const ADA = { displayName: 'Ada', systemPrompt: 'Tend the orchard.' }
const create = (request = ADA) => ({ ...common, action: 'create', channelId: CHANNEL_ID, request })
const update = (fields) => ({ ...create({ agentName: 'Ada', ...fields }), action: 'update' })
const acceptance = { ...common, status: 'accepted', agentPubkey: agent.pubkey }
const tagged = ({ action, request, ...rest }) => ({ ...rest, request: { action, ...request } })
const seal = (payload) => sealDraft(tagged(payload), agent, owner.pubkey, { key: agent.key })
const KINDS = [
  [parseDraftPayload, create()],
  [parseResolutionPayload, acceptance],
]

test('a payload of any version but 1 is rejected', () => {
  for (const [parse, payload] of KINDS)
    for (const version of [undefined, null, 0, 2, 1.5, '1'])
      expect(parse({ ...payload, version }).error).toContain('version')
})

test('unknown fields are ignored at every level, and a null or empty optional field is absent', () => {
  expect(parseDraftPayload({ ...create({ ...ADA, avatar: 1, model: 'large' }), mood: 1 }).value).toEqual({
    ...tagged(create()),
    ignored: [
      { name: 'avatar', value: '1' },
      { name: 'model', value: '"large"' },
    ],
  })
  expect(parseDraftPayload(update({ model: 'large', runtime: null, provider: '' })).value).toEqual(
    tagged(update({ model: 'large' })),
  )
  expect(parseResolutionPayload({ ...acceptance, reason: null, applied: null, mood: 1 }).value).toEqual(acceptance)
})

test('a payload that lacks a required field, or disagrees with its action, is rejected', () => {
  for (const [parse, payload] of KINDS)
    for (const field of Object.keys(payload)) expect(parse({ ...payload, [field]: null }).error).toContain(field)
  const drafts = [
    create({ ...ADA, agentName: null }),
    create({ displayName: 'Ada' }),
    update({}),
    update({ respondTo: 'allowlist' }),
    update({ model: 5 }),
  ]
  for (const payload of drafts) expect(parseDraftPayload(payload).ok).toBe(false)
  expect(parseResolutionPayload({ ...acceptance, applied: { agentName: 'Ada' } }).error).toContain('in applied')
})

test('limits count code points', () => {
  const cases = [
    [120, (displayName) => parseDraftPayload(create({ ...ADA, displayName }))],
    [20_000, (systemPrompt) => parseDraftPayload(update({ systemPrompt }))],
    [300, (model) => parseDraftPayload(update({ model }), 'writer')],
    [500, (reason) => parseResolutionPayload({ ...acceptance, reason })],
  ]
  for (const [limit, parse] of cases)
    expect([limit, limit + 1].map((count) => parse('🌳'.repeat(count)).ok)).toEqual([true, false])
})

test('a payload is written up to 65,408 bytes, and read up to 65,535', () => {
  const ofBytes = (size) => {
    const room = size - JSON.stringify(update({ systemPrompt: '' })).length
    return update({ systemPrompt: '🌳'.repeat(Math.floor(room / 4)) + '.'.repeat(room % 4) })
  }
  expect([65_408, 65_409].map((size) => seal(ofBytes(size)).ok)).toEqual([true, false])
  const isRead = (size) => openDraft(encrypt(JSON.stringify(ofBytes(size)), agent.key), agent.key).ok
  expect([65_535, 65_536].map(isRead)).toEqual([true, false])
})

test('an independent NIP-44 library opens what we seal, and we open what it seals', () => {
  rust.loadWasmSync()
  const keys = (own, other) => [
    rust.SecretKey.parse(Buffer.from(own.secretKey).toString('hex')),
    rust.PublicKey.parse(other.pubkey),
  ]
  const key = conversationKey(owner, agent.pubkey)
  const answer = sealResolution(acceptance, owner, { agent: agent.pubkey, draftId: 'a'.repeat(64) }, { key }).value
  expect(JSON.parse(rust.nip44Decrypt(...keys(owner, agent), seal(create()).value.content))).toEqual(create())
  expect(JSON.parse(rust.nip44Decrypt(...keys(agent, owner), answer.content))).toEqual(acceptance)
  const theirs = rust.nip44Encrypt(...keys(agent, owner), JSON.stringify(create()), rust.NIP44Version.V2)
  expect(openDraft(theirs, key).value).toEqual(tagged(create()))
  expect(openResolution(answer.content, newAgent(owner).key).error).toContain('cannot be decrypted')
})

test('any text that is sealed opens unchanged', () => {
  const text = fc.string({ unit: 'binary', minLength: 1 }).filter((each) => each.trim() !== '')
  fc.assert(
    fc.property(text, text, (systemPrompt, model) => {
      const payload = update({ systemPrompt, model })
      expect(openDraft(seal(payload).value.content, agent.key).value).toEqual(tagged(payload))
    }),
    { seed: 3 },
  )
})

test('no JSON makes a parser throw, and what it accepts it accepts again unchanged', () => {
  const paths = ['version', 'requestId', 'action', 'status', 'request', 'reason', 'applied', 'agentPubkey', '__proto__']
  paths.push('why', 'base', 'held', 'order', 'comments', 'origin', 'first')
  const damage = fc.dictionary(fc.constantFrom(...paths), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 })
  fc.assert(
    fc.property(fc.constantFrom(...KINDS), damage, fc.jsonValue(), ([parse, payload], changes, junk) => {
      for (const result of [parse({ ...payload, ...changes }), parse(junk)])
        expect(result.ok ? parse((result.value.request ? wireDraft : wireResolution)(result.value)) : result).toEqual(
          result.ok ? result : { ok: false, error: expect.any(String) },
        )
    }),
    { seed: 4, numRuns: 500 },
  )
})

test('a file is kept byte for byte, up to the size that still fits in its acceptance', () => {
  const file = (content) => ({ ...create({ path: 'AGENTS.md', content }), action: 'file' })
  for (const content of ['\ufeffOne\r\n\tTwo  \n\n', '', null])
    expect(openDraft(seal(file(content)).value.content, agent.key).value.request.content).toBe(content)
  expect([61_440, 61_441].map((size) => parseDraftPayload(file('x'.repeat(size))).ok)).toEqual([true, false])
  const applied = { action: 'file', path: 'p'.repeat(1000), content: 'x'.repeat(61_440) }
  const longest = { ...acceptance, applied, requestId: 'r'.repeat(5000), reason: '🌳'.repeat(500) }
  expect(sealResolution(longest, owner, { agent: agent.pubkey, draftId: 'a'.repeat(64) }, { key: agent.key }).ok).toBe(
    true,
  )
})
