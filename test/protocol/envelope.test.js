import fc from 'fast-check'
import { expect, test } from 'vitest'
import { attest, authTagOf, isAttestedBy, verifyAuthTag } from '../../shared/protocol/drafts/attestation'
import { readEnvelope } from '../../shared/protocol/drafts/envelope'
import { identityOf, signEvent } from '../../shared/protocol/events/signatures'
import { newAgent, newOwner } from '../support/people'

const owner = newOwner()
const agent = newAgent(owner)
const draft = agent.create('Ada')
const answer = agent.answer(draft, 'accepted')
const [O, A, X] = [owner.pubkey, agent.pubkey, newOwner().pubkey]
const [toOwner, toAgent, agentTag, target] = answer.tags

test('both kinds name the same parties and draft, in any tag order and among other tags', () => {
  const extras = [['alt', 'x'], agent.authTag, ['p'], ['h']]
  for (const event of [draft, answer]) {
    const tags = [...event.tags, ...extras]
    for (const shuffled of fc.sample(fc.shuffledSubarray(tags, { minLength: tags.length }), { seed: 1, numRuns: 30 }))
      expect(readEnvelope({ ...event, tags: shuffled }).value).toEqual({ owner: O, agent: A, draftId: draft.id })
  }
})

test('an envelope has two distinct p tags, one agent tag among them, and no h tag', () => {
  const cases = [
    [[toOwner, agentTag], 'exactly two `p` tags (got 1)'],
    [[toOwner, toAgent, ['p', X], agentTag], 'exactly two `p` tags (got 3)'],
    [[['p', O.toUpperCase()], toAgent, agentTag], '`p` tag must be 64 lowercase hex'],
    [[toAgent, toAgent, agentTag], 'must be distinct'],
    [[toOwner, toAgent], 'exactly one `agent` tag (got 0)'],
    [[toOwner, toAgent, agentTag, agentTag], 'exactly one `agent` tag (got 2)'],
    [[toOwner, toAgent, ['agent', `${A}\n`]], '`agent` tag must be 64 lowercase hex'],
    [[toOwner, toAgent, ['agent', X]], 'one of the `p` tags'],
    [[toOwner, toAgent, agentTag, ['h', 'room']], 'must not have an `h` tag'],
  ]
  for (const event of [draft, answer])
    for (const [tags, cause] of cases)
      expect(readEnvelope({ ...event, tags: [...tags, target] }).error).toContain(cause)
})

test('the content has the shape of NIP-44 v2', () => {
  const bytes = (first, length) => Buffer.alloc(length, first).toString('base64')
  const cases = [
    ['', 'empty'],
    ['abc', '(length)'],
    ['ab-_', 'not valid base64'],
    [`${bytes(2, 99)}    `, 'not valid base64'],
    [bytes(2, 98), 'too short'],
    [bytes(1, 99), 'version prefix'],
  ]
  for (const [content, cause] of cases) expect(readEnvelope({ ...draft, content }).error).toContain(cause)
  expect(readEnvelope({ ...draft, content: bytes(2, 99) }).ok).toBe(true)
})

test('a draft is by its agent, and an answer is by the owner and names one draft', () => {
  for (const pubkey of [O, X]) expect(readEnvelope({ ...draft, pubkey }).error).toContain('authored by the agent')
  for (const pubkey of [A, X]) expect(readEnvelope({ ...answer, pubkey }).error).toContain('authored by the owner')
  for (const [targets, cause] of [
    [[], '(got 0)'],
    [[target, target], '(got 2)'],
    [[['e', 'ab']], '64 lowercase hex'],
  ])
    expect(readEnvelope({ ...answer, tags: [...draft.tags, ...targets] }).error).toContain(cause)
})

test('whatever the tags, an envelope that passes is readable by its two parties alone', () => {
  const tag = fc.tuple(fc.constantFrom('p', 'agent', 'e', 'h', 'P'), fc.constantFrom(O, A, X, ''))
  const tags = fc
    .tuple(fc.subarray(answer.tags, { minLength: 3 }), fc.array(tag, { maxLength: 2 }))
    .map((parts) => parts.flat())
  fc.assert(
    fc.property(tags, fc.constantFrom(draft, answer), (tags, event) => {
      const { ok, value } = readEnvelope({ ...event, tags })
      fc.pre(ok)
      expect(
        tags
          .filter(([name]) => name === 'p')
          .map(([, key]) => key)
          .sort(),
      ).toEqual([value.owner, value.agent].sort())
      expect(event.pubkey).toBe(event === draft ? value.agent : value.owner)
    }),
    { seed: 2 },
  )
})

test("NIP-OA's published vector verifies, within its conditions", () => {
  const [first, second] = [1, 2].map((last) => identityOf(Uint8Array.of(...Array(31).fill(0), last)))
  const signature =
    '8b7df2575caf0a108374f8471722b233c53f9ff827a8b0f91861966c3b9dd5cb2e189eae9f49d72187674c2f5bd244145e10ff86c9f257ffe65a1ee5f108b369'
  const tag = ['auth', first.pubkey, 'kind=1&created_at<1713957000', signature]
  expect(verifyAuthTag(tag, second.pubkey, { kind: 1, created_at: 1_713_956_999 }).value).toBe(first.pubkey)
  expect(verifyAuthTag(tag, second.pubkey, { kind: 1, created_at: 1_713_957_000 }).ok).toBe(false)
  expect(verifyAuthTag(tag, second.pubkey, { kind: 0, created_at: 1 }).ok).toBe(false)
  expect(verifyAuthTag(tag, A).ok).toBe(false)
  expect(verifyAuthTag(tag.with(2, ''), second.pubkey).ok).toBe(false)
})

test('a malformed, doubled or self-signed attestation counts for nothing', () => {
  for (const conditions of [
    '&',
    'kind=1&',
    'kind=01',
    'kind=65536',
    'kind=1\n',
    'kind = 1',
    'created_at>4294967296',
    'until=5',
  ])
    expect(verifyAuthTag(attest(owner, A, conditions), A).error).toContain('malformed condition')
  for (const tag of [agent.authTag.slice(0, 3), [...agent.authTag, ''], attest(agent, A)])
    expect(verifyAuthTag(tag, A).ok).toBe(false)
  const carrying = (...tags) => signEvent({ kind: 0, tags }, agent)
  expect([O, X].map((key) => isAttestedBy(carrying(agent.authTag), key))).toEqual([true, false])
  expect(authTagOf(carrying(agent.authTag, agent.authTag))).toBeUndefined()
})
