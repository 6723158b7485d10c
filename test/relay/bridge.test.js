import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { newestFirst } from '../../shared/protocol/events/event'
import { httpUrl } from '../../shared/protocol/events/relay-url'
import { sha256Hex, signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { mailOf, note, post } from './client'

test("Buzz's CLI can send a draft in one request, and page by before_id", async () => {
  const { url } = await startTestRelay()
  const agent = newAgent(newOwner())
  const at = nowSeconds()
  const drafts = ['Ada', 'Bo', 'Cy'].map((name) => agent.create(name, { at })).sort(newestFirst)
  for (const draft of drafts)
    expect((await post(url, agent, '/events', draft)).body).toEqual({ event_id: draft.id, accepted: true, message: '' })
  expect((await post(url, agent, '/events', drafts[0])).body.message).toBe('duplicate:')

  const read = async (more) =>
    (await post(url, agent.owner, '/query', [{ ...mailOf(agent.owner), limit: 2, ...more }])).body
  expect(await read()).toEqual(drafts.slice(0, 2))
  expect(await read({ until: at, before_id: drafts[1].id })).toEqual([drafts[2]])
  expect(await read({ page: 2 })).toEqual([drafts[2]])
  expect(await read({ before_id: drafts[1].id })).toEqual({ error: 'before_id requires until to be set' })
  expect(await read({ until: at, before_id: 'ab' })).toEqual({ error: 'before_id must be a 64-char hex event id' })
})

test('every refusal has a status other than 2xx, and a read records no owner', async () => {
  const { url } = await startTestRelay()
  const agent = newAgent(newOwner())
  const statusOf = async (...request) => (await post(url, ...request)).status
  expect(await statusOf(agent, '/query', [mailOf(agent)])).toBe(200)
  expect(await statusOf({ ...agent, authTag: undefined }, '/events', agent.create('Ada'))).toBe(403)
  expect(await statusOf(agent, '/events', note(newOwner()))).toBe(403)
  expect(await statusOf(agent, '/events', signEvent({ kind: 4 }, agent))).toBe(400)
  expect(await statusOf(agent, '/events', [])).toBe(400)
  expect(await statusOf(agent, '/query', mailOf(agent))).toBe(400)
  expect(await statusOf(agent, '/count', [mailOf(agent.owner)])).toBe(403)
  expect(await statusOf(agent, '/events', 'x'.repeat(1_048_577))).toBe(413)
  expect(await statusOf(agent, '/other', [])).toBe(404)
})

test('a NIP-98 proof works once, and only for its URL, method, body and minute', async () => {
  const relay = await startTestRelay()
  const [address, body, who] = [httpUrl(relay.url, '/count'), '[{"kinds":[1]}]', newOwner()]
  const header = ({ kind = 27235, created_at, ...changes } = {}) => {
    const tags = Object.entries({
      u: address,
      method: 'POST',
      payload: sha256Hex(body),
      nonce: randomUUID(),
      ...changes,
    })
    return { authorization: `Nostr ${btoa(JSON.stringify(signEvent({ kind, tags, created_at }, who)))}` }
  }
  const send = async (headers) => {
    const response = await fetch(address, { method: 'POST', headers, body })
    return [response.status, (await response.json()).error]
  }
  const good = header()
  expect(await send(good)).toEqual([200, undefined])
  expect(await send(good)).toEqual([401, 'NIP-98: replay detected'])
  expect(await send({ 'x-pubkey': who.pubkey })).toEqual([401, 'missing Nostr auth'])
  const faults = [
    { u: httpUrl(relay.url, '/query') },
    { u: 'https://relay.example/count' },
    { method: 'GET' },
    { payload: sha256Hex('') },
    { kind: 1 },
    { created_at: nowSeconds() - 120 },
  ]
  for (const fault of faults) expect(await send(header(fault))).toEqual([401, expect.stringMatching(/^NIP-98: /)])
})

test('NIP-11 states the limits', async () => {
  const relay = await startTestRelay()
  const { limitation, supported_nips } = await (await fetch(httpUrl(relay.url))).json()
  expect(limitation).toMatchObject({
    max_message_length: 524_288,
    max_filters: 10,
    max_limit: 1000,
    auth_required: true,
  })
  expect(supported_nips).toEqual(expect.arrayContaining([1, 9, 11, 40, 42, 45]))
})
