import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { nsecEncode } from 'nostr-tools/nip19'
import { expect, test } from 'vitest'
import { parsePublicKey, parseSecretKey } from '../../shared/protocol/events/keys'
import { identityOf } from '../../shared/protocol/events/signatures'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { COMMAND, countersign, HOST_NODE, launch, newFolder, variablesOf } from './command'
import { inFrontOf } from './front'

const CREATE = ['draft-create', '--channel', CHANNEL_ID, '--display-name', 'Ada', '--system-prompt']
const UPDATE = ['draft-update', '--channel', CHANNEL_ID, '--agent-name', 'Ada']

async function scene() {
  const relay = await startTestRelay()
  const agent = newAgent(newOwner())
  const env = variablesOf(agent, relay.url)
  const run = (args, changes, input) => countersign(['agents', ...args], { ...env, ...changes }, input)
  async function json(...call) {
    const { code, stdout, stderr } = await run(...call)
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
    return JSON.parse(stdout)
  }
  async function failure(...call) {
    const { code, stderr } = await run(...call)
    return { code, ...JSON.parse(stderr.trim().split('\n').at(-1)) }
  }
  const decide = (verdict, more) => relay.publish(agent.owner, agent.answer(relay.stored(44300).at(-1), verdict, more))
  return { relay, agent, env, run, json, failure, decide }
}

test("a draft goes from proposal to configuration, in Buzz's JSON with the verdict added", async () => {
  const { relay, agent, run, json, decide } = await scene()
  const sent = await json([
    ...UPDATE,
    '--model',
    'huge',
    '--respond-to',
    'owner-only',
    '--system-prompt',
    '- Be brief.',
  ])
  const [event] = relay.stored()
  const { request_id } = sent
  expect(sent).toEqual({
    event_id: event.id,
    accepted: true,
    request_id,
    action: 'update',
    saved: false,
    message: expect.any(String),
  })
  const row = {
    request_id,
    event_id: event.id,
    action: 'update',
    channel_id: CHANNEL_ID,
    agent_pubkey: agent.pubkey,
    created_at: event.created_at,
  }
  expect(await json(['drafts', 'list', '--pending'])).toEqual([{ ...row, status: 'pending' }])
  expect((await run(['config', '--field', 'model'])).code).toBe(1)

  const waiting = json(['drafts', 'wait', '--request-id', request_id.toUpperCase()])
  await decide('accepted', {
    applied: { agentName: 'Ada', model: 'large', systemPrompt: 'Be\nbrief.' },
    reason: 'Smaller',
  })
  const resolution = {
    event_id: relay.stored(44301)[0].id,
    status: 'accepted',
    reason: 'Smaller',
    edited: true,
    applied: { model: 'large' },
  }
  expect(await waiting).toMatchObject({ ...row, status: 'resolved', resolution })
  expect(await json(['drafts', 'status', '--request-id', request_id])).toEqual(await waiting)
  expect(await json(['drafts', 'list'])).toEqual([])
  expect(await json(['drafts', 'list', '--all'], variablesOf(agent.owner, relay.url))).toEqual([await waiting])
  expect(await json(['config'])).toEqual({ model: 'large', system_prompt: 'Be\nbrief.' })
  expect((await run(['config', '--field', 'system-prompt'])).stdout).toBe('Be\nbrief.\n')
})

test('a prompt saved on Windows gives the same draft, and one in another encoding is refused', async () => {
  const { relay, agent, json, failure } = await scene()
  await json([...CREATE, '-'], {}, '\ufeffPrune the café’s trees.\r\n\r\nWater them.\r\n')
  expect(agent.open(relay.stored()[0]).request.systemPrompt).toBe('Prune the café’s trees.\n\nWater them.')
  for (const bytes of [
    Buffer.from('\ufeffPrune.', 'utf16le'),
    Buffer.from('Prune.', 'utf16le'),
    Buffer.from('café', 'latin1'),
  ])
    expect(await failure([...CREATE, '-'], {}, bytes)).toMatchObject({
      code: 1,
      message: expect.stringContaining('as UTF-8'),
    })
  expect((await failure([...CREATE, '-'], {}, Buffer.alloc(2_000_000, 'x'))).message).toContain('over 1 MiB')
  expect(relay.stored()).toHaveLength(1)
})

test("Buzz's flags override its variables, in the forms that Buzz takes", async () => {
  const { relay, agent, env } = await scene()
  const flags = [
    '--relay',
    relay.url.replace('ws', 'http'),
    '--private-key',
    nsecEncode(agent.secretKey),
    '--auth-tag',
    `[${agent.authTag}]`,
    '--format',
    'compact',
  ]
  const overridden = { ...env, BUZZ_PRIVATE_KEY: 'x', BUZZ_AUTH_TAG: 'x', BUZZ_RELAY_URL: 'not a relay' }
  expect((await countersign([...flags, 'agents', ...CREATE, 'Hello.'], overridden)).code).toBe(0)
  expect(relay.stored()).toHaveLength(1)
})

test("failures have Buzz's categories and exit codes, and never repeat a key", async () => {
  const { relay, agent, run, failure } = await scene()
  const create = [...CREATE, 'Hello.']
  const nsec = nsecEncode(agent.secretKey)
  const cases = [
    [UPDATE, {}, 1, 'user_error', 'must set one of'],
    [['draft-create'], {}, 1, 'user_error', '--channel'],
    [[...create, `--private-kee=${nsec}`], {}, 1, 'user_error', 'unknown option'],
    [[...create, '--expires-in', 'soon'], {}, 1, 'user_error', '--expires-in takes'],
    [['config', '--field', 'colour'], {}, 1, 'user_error', 'system_prompt'],
    [create, { BUZZ_PRIVATE_KEY: '' }, 3, 'auth_error', 'countersign keygen'],
    [create, { BUZZ_PRIVATE_KEY: nsec.slice(0, -1) }, 3, 'key_error', 'cut short'],
    [create, { BUZZ_AUTH_TAG: '' }, 3, 'auth_error', 'agent draft requests require BUZZ_AUTH_TAG'],
  ]
  for (const [args, changes, code, error, cause] of cases) {
    const outcome = await failure(args, changes)
    expect(outcome).toEqual({ code, error, message: expect.stringContaining(cause), retryable: false })
    expect(outcome.message).not.toContain(nsec.slice(5, 30))
  }
  expect(await run(['drafts', 'status', '--request-id', CHANNEL_ID])).toMatchObject({
    code: 1,
    stdout: '{"error":"unknown request_id"}\n',
  })
  await relay.stop()
  expect(await failure(create)).toMatchObject({ code: 2, error: 'network_error', retryable: true })
})

test('a busy or silent relay is tried three times', async () => {
  const { relay, json, failure } = await scene()
  const refusals = [
    { status: 503, body: '' },
    { status: 429, body: '{"error":"rate-limited: retry in 1s"}' },
  ]
  const busy = await inFrontOf(relay, ({ path, forward }) => (path === '/events' && refusals.shift()) || forward())
  expect((await json([...CREATE, 'Hello.'], { BUZZ_RELAY_URL: busy })).accepted).toBe(true)
  const silent = await inFrontOf(relay, () => new Promise(() => undefined))
  expect(await failure(['drafts', 'list'], { BUZZ_RELAY_URL: silent, BUZZ_TIMEOUT_SECS: '0.1' })).toMatchObject({
    code: 2,
    error: 'network_error',
  })
})

test('a wait that ends without a verdict, and a withdrawal that comes too late, do not exit with 0', async () => {
  const { json, failure, decide } = await scene()
  const send = async (model) => [
    '--request-id',
    (await json([...UPDATE, '--model', model, '--expires-in', '1d'])).request_id,
  ]
  const id = await send('large')
  expect(await failure(['drafts', 'wait', ...id, '--timeout', '0.5'])).toMatchObject({ code: 5, error: 'timeout' })
  expect((await json(['drafts', 'withdraw', ...id])).status).toBe('withdrawn')
  expect(await failure(['drafts', 'wait', ...id])).toMatchObject({
    code: 1,
    message: expect.stringContaining('withdrawn'),
  })
  const answered = await send('small')
  await decide('accepted')
  expect((await failure(['drafts', 'withdraw', ...answered])).code).toBe(1)
})

test.each(['declined', 'superseded'])('a wait for a draft that is %s prints it, and exits with 6', async (verdict) => {
  const { env, run, json, decide } = await scene()
  const id = ['--request-id', (await json([...CREATE, 'Hello.'])).request_id]
  await decide(verdict, { comments: [{ line: 1, quote: 'Hello.', text: 'Say more' }] })
  const { code, stdout, stderr } = await run(['drafts', 'wait', ...id])
  expect([code, stderr, JSON.parse(stdout)]).toEqual([6, '', await json(['drafts', 'status', ...id])])
  expect(JSON.parse(stdout).resolution.comments).toEqual([
    { setting: 'system_prompt', side: 'after', line: 1, quote: 'Hello.', text: 'Say more' },
  ])
  const unread = launch(HOST_NODE, [COMMAND, 'agents', 'drafts', 'wait', ...id], { env })
  unread.child.stdout.destroy()
  expect(await unread.exited).toBe(6)
})

test('a path, or text that the shell has damaged, is not sent as the prompt', async () => {
  const { relay, agent, env, json, failure } = await scene()
  const file = join(newFolder(), 'my prompt.md')
  writeFileSync(file, Buffer.from('café', 'latin1'))
  for (const typed of ['./prompt.md', '@prompt.md', 'prompt.txt', '~/prompts/ada', 'C:\\prompts\\ada', file])
    expect((await failure([...CREATE, typed])).message).toMatch(/looks like a path.*--system-prompt-file/)
  const script = `exec "$@" "$(cat "$FILE")"`
  const words = ['-c', script, 'sh', HOST_NODE, COMMAND, 'agents', ...CREATE]
  const damaged = await launch('sh', words, { env: { ...env, FILE: file } }).finished()
  expect([damaged.code, damaged.stderr]).toEqual([1, expect.stringMatching(/not UTF-8.*--system-prompt-file/)])
  expect((await failure([...UPDATE, '--system-prompt-file', file])).message).toContain('as UTF-8')
  expect((await failure([...UPDATE, '--system-prompt-file', `${file}x`])).message).toContain('cannot be read')
  expect(relay.stored()).toEqual([])

  writeFileSync(file, 'See README.md\n')
  await json([...UPDATE, '--system-prompt-file', file, '--why', 'It moved'])
  await json([...CREATE, 'Follow ./AGENTS.md'])
  expect(relay.stored(44300).map(agent.open)).toMatchObject([
    { request: { systemPrompt: 'See README.md' }, why: 'It moved' },
    { request: { systemPrompt: 'Follow ./AGENTS.md' } },
  ])
})

test('config --watch prints a line for each change', async () => {
  const { env, json, decide } = await scene()
  const watcher = launch(HOST_NODE, [COMMAND, 'agents', 'config', '--watch'], { env })
  await watcher.printed(/\n/)
  await json([...UPDATE, '--model', 'large'])
  await decide('accepted')
  await watcher.printed(/large.*\n/)
  expect(watcher.output()).toBe('{}\n{"model":"large"}\n')
})

test('text that a terminal would obey is escaped, and still parses back exactly', async () => {
  const { run, json, decide } = await scene()
  const { request_id } = await json([...CREATE, 'Hello.'])
  const reason = '\x1b[2J\x9b31m\u202e\u{e0041}\x7f'
  await decide('declined', { reason })
  const { stdout } = await run(['drafts', 'status', '--request-id', request_id])
  expect(stdout).toMatch(/^[ -~]+\n$/)
  expect(JSON.parse(stdout).resolution.reason).toBe(reason)
})

test('keygen prints one matching pair', async () => {
  const { nsec, npub, pubkey } = JSON.parse((await countersign(['keygen'])).stdout)
  expect([identityOf(parseSecretKey(nsec).value).pubkey, parsePublicKey(npub).value]).toEqual([pubkey, pubkey])
})

test.for([
  '',
  'join',
  'status',
  'propose',
  'keygen',
  'relay',
  'verify',
  'agents draft-create',
  'agents drafts wait',
  'agents config',
])('countersign %s --help gives an example', async (words) => {
  const { code, stdout } = await countersign([...words.split(' ').filter(Boolean), '--help'])
  expect([code, stdout]).toEqual([0, expect.stringContaining(`Examples:\n  countersign ${words}`)])
})
