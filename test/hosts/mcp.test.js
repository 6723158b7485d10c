import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { COMMAND, HOST_NODE } from '../cli/command'
import { connectMcp } from './mcp-client'
import { preloading, scene, soon } from './scene'

const PROMPT = 'Tend the orchard.\nWater daily.'

async function served(options) {
  const made = await scene()
  await made.signSettings({ displayName: 'Ada', systemPrompt: PROMPT })
  const mcp = await connectMcp({ command: HOST_NODE, args: [COMMAND, 'mcp'], env: made.env, cwd: made.folder }, options)
  onTestFinished(() => mcp.client.close())
  return { ...made, ...mcp }
}

test.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', { pin: '2026-07-28' }],
])('on revision %s, an agent reads, proposes and hears the verdict', async (revision, mode) => {
  const { client, call, drafts, decide } = await served({ versionNegotiation: { mode } })
  expect(client.getNegotiatedProtocolVersion()).toBe(revision)
  const names = (await client.listTools()).tools.map(({ name }) => name)
  expect(names).toEqual(['get_settings', 'propose_change', 'wait_for_verdict', 'list_drafts', 'withdraw'])
  expect(await call('get_settings')).toEqual({ display_name: 'Ada', system_prompt: PROMPT, files: [] })

  const change = { old_text: 'daily', new_text: '$& weekly', why: 'It rains' }
  const { request_id, status } = await call('propose_change', change)
  expect(await call('propose_change', change)).toMatchObject({ request_id })
  expect([status, drafts()]).toMatchObject([
    'pending',
    [{ systemPrompt: 'Tend the orchard.\nWater $& weekly.', why: 'It rains' }],
  ])
  expect(await call('wait_for_verdict', { request_id, timeout_seconds: 0.1 })).toMatchObject({ status: 'pending' })

  const verdict = call('wait_for_verdict', { request_id })
  const comments = [{ line: 2, text: 'Not in summer', quote: 'Water', side: 'after', setting: 'systemPrompt' }]
  await decide(drafts()[0], 'declined', { reason: 'Too dry', comments })
  expect(await verdict).toMatchObject({
    status: 'declined',
    reason: 'Too dry',
    comments: [{ line: 2, text: 'Not in summer' }],
  })
})

test("the owner's edits come back, and drafts can be listed and withdrawn", async () => {
  const { call, drafts, decide } = await served()
  expect(await call('propose_change', { system_prompt: PROMPT })).toMatchObject({ status: 'already_approved' })
  const edited = await call('propose_change', { model: 'huge' })
  const applied = { agentName: 'Ada', model: 'large' }
  await decide(drafts()[0], 'accepted', { applied, reason: 'Accepted with edits' })
  const verdict = { status: 'accepted', edited: true, applied: { model: 'large' } }
  expect(await call('wait_for_verdict', { request_id: edited.request_id, timeout_seconds: 0 })).toMatchObject(verdict)
  expect(await call('withdraw', { request_id: edited.request_id })).toMatchObject(verdict)

  const { request_id } = await call('propose_change', { respond_to: 'anyone' })
  expect(await call('list_drafts', { pending_only: true })).toMatchObject({
    drafts: [{ request_id, changes: ['respond_to'] }],
  })
  expect(await call('withdraw', { request_id })).toMatchObject({ status: 'withdrawn' })
  expect((await call('list_drafts')).drafts).toHaveLength(2)
})

test('a watched file can be proposed, with its line ends kept, and no other file can', async () => {
  const { call, signFile, watch, write, read, drafts, accept } = await served()
  await signFile('AGENTS.md', 'One\r\nTwo\r\n')
  write('secret.txt', 'secret')
  await watch(['AGENTS.md'])
  expect(await call('get_settings')).toMatchObject({ files: ['orchard/AGENTS.md'] })
  expect(await call('get_settings', { file: './AGENTS.md' })).toMatchObject({ content: 'One\r\nTwo\r\n' })
  expect(await call('propose_change', { file: 'AGENTS.md', content: 'One\nTwo\n' })).toMatchObject({
    status: 'already_approved',
  })
  for (const file of ['secret.txt', '../AGENTS.md', 'orchard/secret.txt']) {
    expect((await call('propose_change', { file, content: 'x' })).error).toContain('not among the watched paths')
    expect((await call('get_settings', { file })).error).toContain('not among the watched paths')
  }

  const change = { file: 'orchard/AGENTS.md', old_text: 'One\nTwo', new_text: 'One\nThree' }
  const { request_id } = await call('propose_change', change)
  expect(await call('propose_change', change)).toMatchObject({ request_id })
  expect(drafts()).toHaveLength(1)
  await accept(drafts()[0])
  await soon(() => read('AGENTS.md')).toBe('One\r\nThree\r\n')
  await call('propose_change', { file: 'AGENTS.md', delete: true })
  expect(drafts()[1].content).toBe(null)
})

test('a call that makes no sense says what to do, and sends nothing', async () => {
  const { call, drafts } = await served()
  const refusals = [
    [{ why: 'Just because' }, 'Give a setting'],
    [{ prompt: 'Misnamed' }, 'prompt'],
    [{ content: 'x' }, 'need a file'],
    [{ file: 'AGENTS.md', model: 'large' }, 'separate calls'],
    [{ file: 'AGENTS.md', content: 'x', delete: true }, 'give one of'],
    [{ old_text: 'absent', new_text: '' }, 'not in the signed text'],
    [{ old_text: '.', new_text: '!' }, 'occurs 2 times'],
    [{ system_prompt: 'x'.repeat(20_001) }, '20,000'],
  ]
  for (const [change, advice] of refusals) expect((await call('propose_change', change)).error).toContain(advice)
  expect((await call('wait_for_verdict', { request_id: crypto.randomUUID() })).error).toContain('unknown request_id')
  expect(drafts()).toEqual([])
})

test('with the relay down, settings come from the journal, a wait is pending, and a proposal fails', async () => {
  const { call, relay } = await served()
  const { request_id } = await call('propose_change', { model: 'large' })
  await relay.stop()
  expect(await call('get_settings')).toMatchObject({ system_prompt: PROMPT, offline: expect.any(String) })
  expect(await call('wait_for_verdict', { request_id, timeout_seconds: 0.1 })).toMatchObject({ status: 'pending' })
  expect(await call('propose_change', { model: 'small' })).toHaveProperty('error')
})

test('with a relay that hangs, every tool answers before the host gives up', async () => {
  const { env } = await scene()
  const silent = createServer(() => undefined).listen(0, '127.0.0.1')
  await once(silent, 'listening')
  onTestFinished(() => void silent.close().closeAllConnections())
  const hurried = preloading('const { timeout } = AbortSignal; AbortSignal.timeout = (ms) => timeout(ms / 100)')
  const variables = { ...env, ...hurried, BUZZ_RELAY_URL: `ws://127.0.0.1:${silent.address().port}` }
  const { client, call } = await connectMcp({ command: HOST_NODE, args: [COMMAND, 'mcp'], env: variables })
  onTestFinished(() => client.close())
  const withdraw = { request_id: crypto.randomUUID() }
  const calls = Object.entries({ get_settings: {}, propose_change: { model: 'large' }, list_drafts: {}, withdraw })
  for (const { error } of await Promise.all(calls.map((each) => call(...each))))
    expect(error).toContain('not answering')
})

test('the server ends when its host goes away, even in the middle of a wait', async () => {
  const { call, command } = await served()
  const { request_id } = await call('propose_change', { model: 'large' })
  const server = command(['mcp'])
  const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const clientInfo = { name: 'test', version: '1' }
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } })
  send({ id: 2, method: 'tools/call', params: { name: 'wait_for_verdict', arguments: { request_id } } })
  send({ id: 3, method: 'tools/call', params: { name: 'get_settings', arguments: {} } })
  await server.printed(/"id":3/)
  server.child.stdin.end()
  expect(await server.exited).toBe(0)
})
