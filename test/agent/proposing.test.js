import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { attest } from '../../shared/protocol/drafts/attestation'
import { shortNpub } from '../../shared/protocol/events/keys'
import { hashOf } from '../../shared/protocol/settings/fold'
import { inFrontOf } from '../cli/front'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { ADA, model, scene } from './scene'

test('a proposal is a valid draft that the owner can read, and nothing of it is on disk in the clear', async () => {
  const { sdk, agent, eventOf, decide, stateDir } = await scene()
  const expiresAt = new Date(Date.now() + 3_600_000)
  const draft = await sdk.proposeCreate(
    { ...ADA, displayName: ' Ada ' },
    { channelId: CHANNEL_ID.toUpperCase(), expiresAt },
  )
  expect(draft).toMatchObject({ status: 'pending', expiresAt: Math.ceil(expiresAt / 1000) })
  expect(agent.open(eventOf(draft))).toEqual({
    version: 1,
    requestId: draft.requestId,
    action: 'create',
    timestamp: expect.any(String),
    channelId: CHANNEL_ID,
    request: ADA,
  })
  const journal = readFileSync(join(stateDir, `${sdk.pubkey}.v1.jsonl`), 'utf8')
  expect(JSON.parse(journal)).toEqual(eventOf(draft))
  await decide(draft, 'accepted')
  await sdk.configuration()
  for (const name of readdirSync(stateDir))
    expect(readFileSync(join(stateDir, name), 'latin1')).not.toContain('orchard')
})

test('an invalid or oversize draft is refused before anything is sent, with the field, size and limit', async () => {
  const { relay, restart } = await scene()
  let requests = 0
  const sdk = restart({ relay: await inFrontOf(relay, ({ forward }) => (requests++, forward())) })
  const cases = [
    [{ systemPrompt: 'x'.repeat(20_001) }, {}, 'systemPrompt has 20,001 characters, and the limit is 20,000'],
    [{ systemPrompt: '🌳'.repeat(17_000) }, {}, /its text makes the payload 68,\d+ bytes, and the limit is 65,408/],
    [{ model: ' ' }, {}, 'model is blank'],
    [{ respondTo: 'allowlist' }, {}, 'respondTo must be'],
    [{ model: 'large', prompt: 'x' }, {}, 'cannot set prompt'],
    [{}, {}, 'must set one of'],
    [{ model: 'large' }, { channelId: 'general' }, 'not a UUID'],
    [{ model: 'large' }, { expiresAt: new Date(1000) }, 'in the future'],
  ]
  for (const [fields, options, cause] of cases)
    await expect(sdk.proposeUpdate({ agentName: 'Ada', ...fields }, options)).rejects.toThrow(cause)
  expect(requests).toBe(0)
})

test('lost receipts make no second draft, within a call or in the next process', async () => {
  const { relay, restart } = await scene()
  let toLose = 2
  const url = await inFrontOf(relay, async ({ path, forward }) => {
    const reply = await forward()
    return path === '/events' && toLose-- > 0 ? undefined : reply
  })
  await restart({ relay: url }).proposeCreate(ADA)
  toLose = 3
  await expect(restart({ relay: url }).proposeUpdate(model('large'))).rejects.toMatchObject({
    code: 'delivery_unknown',
    retryable: true,
  })
  const again = await restart({ relay: url, stateDir: false }).proposeUpdate(model('large'))
  expect(relay.stored(44300).map(({ id }) => id)).toEqual([expect.any(String), again.eventId])
})

test('the same proposal is a new draft once it was answered, or once another came in between', async () => {
  const { sdk, relay, decide } = await scene()
  const [first, twin] = await Promise.all([sdk.proposeUpdate(model('large')), sdk.proposeUpdate(model('large'))])
  expect(twin.eventId).toBe(first.eventId)
  await decide(first, 'declined')
  for (const name of ['large', 'small', 'large']) await sdk.proposeUpdate(model(name))
  expect(relay.stored(44300)).toHaveLength(4)
})

test("a request id of one's own returns the first draft for good, and is never used for another", async () => {
  const { sdk, relay, restart, decide } = await scene()
  const requestId = randomUUID()
  await decide(await sdk.proposeUpdate(model('large'), { requestId }), 'declined')
  const again = await restart({ stateDir: false }).proposeUpdate(model('large'), { requestId })
  expect(again.resolution.status).toBe('declined')
  await expect(sdk.proposeUpdate(model('small'), { requestId })).rejects.toThrow('already names a different draft')
  expect(relay.stored(44300)).toHaveLength(1)
})

test('a relay without the HTTP bridge is used over its socket', async () => {
  const { relay, restart, decide } = await scene()
  const sdk = restart({ relay: await inFrontOf(relay, () => ({ status: 404, body: 'Not found' })) })
  await decide(await sdk.proposeCreate(ADA), 'accepted')
  expect(await sdk.configuration()).toEqual(ADA)
})

test('a refusal says what to do about it', async () => {
  const { relay, agent, sdk, restart } = await scene()
  await sdk.proposeCreate(ADA)
  const withSecondOwner = restart({ authTag: attest(newOwner(), agent.pubkey) })
  await expect(withSecondOwner.proposeCreate(ADA)).rejects.toThrow('keeps the first owner')
  await expect(restart({ authTag: '' }).proposeCreate(ADA)).rejects.toThrow('require BUZZ_AUTH_TAG')
  expect(() => restart({ authTag: newAgent(newOwner()).authTag })).toThrow("for this agent's key")

  const answering = async (reply) =>
    restart({ relay: await inFrontOf(relay, ({ path, forward }) => (path === '/events' ? reply : forward())) })
  const stock = await answering({ status: 400, body: '{"error":"restricted: unknown event kind"}' })
  await expect(stock.proposeUpdate(model('large'))).rejects.toThrow('does not support NIP-AD')
  const ahead = await answering({
    status: 401,
    headers: { date: new Date(Date.now() + 600_000).toUTCString() },
    body: '{"error":"NIP-98: verification failed"}',
  })
  await expect(ahead.proposeUpdate(model('large'))).rejects.toThrow('clock is 10 minutes behind')
})

test('propose needs no name, channel or id, and sends nothing that is already approved', async () => {
  const { sdk, relay, agent, eventOf, decide } = await scene()
  const introduction = await sdk.propose({ ...ADA, why: ' First day.\r\n' })
  expect(agent.open(eventOf(introduction))).toMatchObject({ action: 'create', request: ADA, why: 'First day.' })
  await decide(introduction, 'accepted')
  expect(await sdk.propose({ systemPrompt: `\ufeff${ADA.systemPrompt}\r\n`, why: 'Again' })).toBeUndefined()
  expect(relay.stored(44300)).toHaveLength(1)
  expect((await sdk.propose({ model: 'large' })).request).toEqual(model('large'))
  await expect(sdk.propose({ agentName: 'Bo', model: 'large' })).rejects.toThrow('proposeUpdate')
  await expect(sdk.propose({ model: 'huge', why: 'x'.repeat(2001) })).rejects.toThrow('why has 2,001 characters')
})

test("a draft's base is what the agent last saw, not what the owner has signed since", async () => {
  const { sdk, relay, agent, restart, eventOf, decide } = await scene()
  const baseOf = async (proposal) => agent.open(eventOf(await proposal)).base
  relay.seed(agent.ownChange(ADA, { order: 1 }))
  expect(await baseOf(sdk.propose({ systemPrompt: 'One.', model: 'large' }))).toEqual({
    systemPrompt: hashOf(ADA.systemPrompt),
  })
  await sdk.configuration()
  relay.seed(agent.ownChange({ agentName: 'Ada', systemPrompt: 'Unseen.' }, { order: 2 }))
  const stale = restart().proposeUpdate({ agentName: 'ada', systemPrompt: 'Two.' })
  expect(await baseOf(stale)).toEqual({ systemPrompt: hashOf(ADA.systemPrompt) })

  await decide(await stale, 'accepted', { order: 3 })
  const next = restart().propose({ systemPrompt: 'Three.' })
  expect(await baseOf(next)).toEqual({ systemPrompt: hashOf('Two.') })
  await decide(await next, 'accepted', { order: 4, applied: { agentName: 'Ada', systemPrompt: 'Edited.' } })
  await restart().waitForVerdict(await next)
  expect(await baseOf(restart().propose({ systemPrompt: 'Four.' }))).toEqual({ systemPrompt: hashOf('Edited.') })
  expect(await baseOf(sdk.proposeUpdate({ agentName: 'Bo', systemPrompt: 'Five.' }))).toBeUndefined()
})

test('a file is proposed byte for byte, and is signed, based on and deleted like any setting', async () => {
  const { sdk, agent, eventOf, decide } = await scene()
  const [path, content] = ['__proto__', '\ufeff  Be brief.\r\n\r\n']
  const draft = await sdk.proposeFile({ path, content, held: true })
  const sent = { action: 'file', request: { path, content }, held: true, base: { [`file:${path}`]: hashOf('') } }
  expect(agent.open(eventOf(draft))).toMatchObject(sent)
  await decide(draft, 'accepted', { applied: { path, content }, order: 7 })
  expect((await sdk.status(draft)).resolution).toMatchObject({ edited: false, applied: { path, content } })
  expect(Object.entries((await sdk.signed()).files)).toEqual([
    [path, { value: content, acceptanceId: draft.eventId, order: 7 }],
  ])

  const deletion = await sdk.proposeFile({ path, content: null })
  expect(agent.open(eventOf(deletion)).base).toEqual({ [`file:${path}`]: hashOf(content) })
  await decide(deletion, 'accepted', { applied: { path, content: null }, order: 8 })
  expect([(await sdk.signed()).files[path].value, await sdk.configuration()]).toEqual([null, {}])
  await expect(sdk.proposeFile({ path, content: 'x'.repeat(70_000) })).rejects.toThrow('the limit is 61,440')
})

test('an agent that has only files signed, and no name, asks for a change to itself and not for a new agent', async () => {
  const { sdk, relay, agent } = await scene()
  relay.seed(agent.ownChange({ path: 'AGENTS.md', content: 'Be brief.' }))
  expect(await sdk.propose(ADA)).toMatchObject({ action: 'update', request: { agentName: shortNpub(agent.pubkey) } })
})
