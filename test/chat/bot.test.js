import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { command } from '../../agent/bot'
import { CommandClaims } from '../../agent/bot/claims'
import { unwrap, wrap } from '../../shared/protocol/chat/gift-wrap'
import { compose, parentOf } from '../../shared/protocol/chat/messages'
import { parseManifest } from '../../shared/protocol/commands'
import { npubOf } from '../../shared/protocol/events/keys'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { startBuzzRelay } from './buzz-relay'
import { eventually, runBot, temporaryFolder } from './support'

async function scene(start = startTestRelay) {
  const owner = newOwner()
  const agent = newAgent(owner)
  const relay = await start()
  const ran = []
  const commands = [
    command({
      name: 'add',
      args: [{ name: 'n', type: 'int', required: true }],
      run: ({ n }) => (ran.push(n), `${n + 1n}`),
    }),
  ]
  let serial = 0
  const message = (kind, content, tags, from, atMs = Date.now() + serial++) =>
    compose({ kind, content, tags }, from.pubkey, atMs).value
  return {
    owner,
    agent,
    relay,
    ran,
    commands,
    async whisper(content, { from = owner, tags = [], to = [relay], atMs } = {}) {
      const rumor = message(14, content, [['p', agent.pubkey], ...tags], from, atMs)
      for (const each of to) await each.publish(from, wrap(rumor, from, agent.pubkey))
      return rumor
    },
    post: (kind, content, tags, from = owner) => signEvent(message(kind, content, tags, from), from),
    whispersTo: (reader, on = relay) => on.stored(1059).flatMap((giftWrap) => unwrap(giftWrap, reader).value ?? []),
  }
}

const texts = (messages) => messages.map(({ content }) => content)
function rememberingSince(agent, since) {
  const stateFolder = temporaryFolder()
  const { folder } = new CommandClaims(join(stateFolder, agent.pubkey))
  writeFileSync(join(folder, 'state.json'), JSON.stringify({ format: 1, since }))
  return stateFolder
}

test('a bot publishes its flag, inbox list and manifest to its relays and indexers, and keeps its profile', async () => {
  const { agent, relay, commands } = await scene()
  const indexer = await startTestRelay()
  await relay.publish(agent, agent.profile('Abacus'))
  const { manifest } = await runBot(agent, [relay], commands, { indexers: [indexer.url] })
  for (const each of [relay, indexer]) {
    const [profile, inbox, published] = [0, 10050, 10304].map((kind) => each.stored(kind).at(-1))
    expect([JSON.parse(profile.content), profile.tags]).toEqual([{ name: 'Abacus', bot: true }, [agent.authTag]])
    expect(inbox.tags).toEqual([['relay', relay.url]])
    expect([parseManifest(published.content).manifest, published.tags]).toEqual([manifest, []])
  }
})

test('a bot republishes its manifest only when its commands change', async () => {
  const { agent, relay, commands } = await scene()
  const published = async (list) => (await (await runBot(agent, [relay], list)).stop(), relay.stored(10304).at(-1))
  const first = await published(commands)
  expect(await published(commands)).toEqual(first)
  expect((await published([command({ name: 'new', run() {} })])).content).toMatch('"new"')
})

test('a profile on a relay that was down at the start is not lost', async () => {
  const { agent, relay, commands } = await scene()
  const late = await startTestRelay()
  await late.publish(agent, agent.profile('Abacus'))
  await late.stop()
  await runBot(agent, [relay, late], commands)
  await late.start()
  for (const each of [relay, late])
    await eventually(() => expect(each.stored(0).at(-1).content).toBe('{"name":"Abacus","bot":true}'))
})

test('a bot answers in the thread over NIP-17, in a channel and under a note, with no bot tag needed', async () => {
  const { owner, agent, relay, commands, whisper, post, whispersTo } = await scene()
  await runBot(agent, [relay], commands, { channels: [CHANNEL_ID] })
  const [inChannel, note] = [post(9, '/add 2', [['h', CHANNEL_ID]]), post(1, '/ADD 3', [])]
  const rumor = await whisper('/add 1')
  await relay.publish(owner, inChannel, note)
  const answer = (kind) => relay.stored(kind).find(({ pubkey }) => pubkey === agent.pubkey)
  await eventually(() => expect(texts([...whispersTo(owner), answer(9), answer(1)])).toEqual(['2', '3', '4']))
  expect(whispersTo(owner)[0].tags).toContainEqual(['e', rumor.id, '', 'reply'])
  expect(parentOf(answer(9))).toBe(inChannel.id)
  expect(answer(1).tags).toContainEqual(['e', note.id, '', 'root'])
})

test("a reply goes to the sender's inbox relays", async () => {
  const { owner, agent, relay, commands, whisper, whispersTo } = await scene()
  const inbox = await startTestRelay()
  await relay.publish(owner, signEvent({ kind: 10050, tags: [['relay', inbox.url]] }, owner))
  await runBot(agent, [relay, inbox], commands)
  await whisper('/add 1')
  await eventually(() => expect(texts(whispersTo(owner, inbox))).toEqual(['2']))
})

test('a bad value gets the canonical error, and the command does not run', async () => {
  const { owner, agent, relay, ran, commands, whisper, whispersTo } = await scene()
  await runBot(agent, [relay], commands)
  await whisper('/add one')
  await eventually(() => expect(texts(whispersTo(owner))).toEqual(['n: not an integer\nusage: /add <n:int>']))
  expect(ran).toEqual([])
})

test('chat, and a command addressed to another bot, get no answer', async () => {
  const { owner, agent, relay, commands, whisper, whispersTo } = await scene()
  await runBot(agent, [relay], commands)
  for (const text of ['hello', '/help', ' /add 1']) await whisper(text)
  for (const key of [newOwner().pubkey, 'junk']) await whisper('/add 2', { tags: [['bot', key]] })
  await whisper('/add 3', { tags: [['bot', agent.pubkey]] })
  await eventually(() => expect(texts(whispersTo(owner))).toEqual(['4']))
})

test('by default only the owner is obeyed, whatever the bot tag says', async () => {
  const { agent, relay, ran, commands, whisper, whispersTo } = await scene()
  const { errors } = await runBot(agent, [relay], commands)
  const stranger = newOwner()
  await whisper('/add 1234567', { from: stranger, tags: [['bot', agent.pubkey]] })
  await whisper('/add 2')
  await eventually(() => expect(ran).toEqual([2n]))
  expect(whispersTo(stranger)).toEqual([])
  expect(errors[0].message).toBe(`Ignored /add from ${npubOf(stranger.pubkey)}, who is not allowed to run it.`)
})

test('a list, a function or "anyone" widens who is obeyed, for one command', async () => {
  const { agent, relay, whisper } = await scene()
  const [friend, stranger] = [newOwner(), newOwner()]
  const ran = []
  const policies = {
    list: [npubOf(friend.pubkey)],
    rule: async ({ sender }) => sender === friend.pubkey,
    all: 'anyone',
  }
  const run = (_, { command, sender }) => void ran.push([command, sender === friend.pubkey])
  const commands = Object.entries(policies).map(([name, allow]) => command({ name, allow, run }))
  await runBot(agent, [relay], commands)
  for (const from of [stranger, friend]) for (const { name } of commands) await whisper(`/${name}`, { from })
  await eventually(() => expect(ran.map(String)).toEqual(['all,false', 'list,true', 'rule,true', 'all,true']))
})

test('everyone in a private room gets the reply, and a key that is not one harms nothing', async () => {
  const { owner, agent, relay, commands, whisper, whispersTo } = await scene()
  const friend = newOwner()
  const { errors, stop } = await runBot(agent, [relay], commands)
  await whisper('/add 1', { tags: [friend.pubkey, 'f'.repeat(64)].map((key) => ['p', key]) })
  await eventually(() => expect(texts([...whispersTo(owner), ...whispersTo(friend)])).toEqual(['2', '2']))
  await stop()
  expect(errors).toEqual([])
})

test('a reply that is too long is replaced by its size', async () => {
  const { owner, agent, relay, whisper, whispersTo } = await scene()
  await runBot(agent, [relay], [command({ name: 'dump', run: () => 'x'.repeat(40_000) })])
  await whisper('/dump')
  await eventually(() => expect(whispersTo(owner)[0].content).toMatch('too long to send. The message is 40,000 bytes'))
})

test('anyone but the owner is held to 60 commands a minute', async () => {
  const { owner, agent, relay, post } = await scene()
  vi.useFakeTimers({ toFake: ['Date'], now: new Date().setSeconds(0, 0) })
  onTestFinished(() => vi.useRealTimers())
  const senders = []
  await runBot(
    agent,
    [relay],
    [command({ name: 'go', allow: 'anyone', run: (_, { sender }) => void senders.push(sender) })],
  )
  for (const from of [newOwner(), owner])
    await relay.publish(
      from,
      Array.from({ length: 62 }, () => post(1, '/go', [['p', agent.pubkey]], from)),
    )
  await eventually(() => expect(senders.filter((sender) => sender === owner.pubkey)).toHaveLength(62))
  expect(senders).toHaveLength(60 + 62)
})

test('a private command is refused where others can read', async () => {
  const { owner, agent, relay, post } = await scene()
  await runBot(agent, [relay], [command({ name: 'token', privateOnly: true, run: () => 'secret' })])
  await relay.publish(owner, post(1, '/token', []))
  const refusal = 'Not run: /token runs only from a private message.'
  await eventually(() => expect(texts(relay.stored(1))).toEqual(['/token', refusal]))
})

test('a handler that throws or hangs does not stop the bot, and its error stays out of the reply', async () => {
  const { owner, agent, relay, commands, whisper, whispersTo } = await scene()
  const broken = command({ name: 'break', run: () => Promise.reject(new Error('password is wrong')) })
  const hang = (_, { signal }) => new Promise((done) => signal.addEventListener('abort', () => done()))
  const { errors } = await runBot(agent, [relay], [...commands, broken, command({ name: 'hang', run: hang })])
  for (const text of ['/hang', '/break', '/add 1']) await whisper(text)
  const answers = ["/break failed. The cause is in the bot's log.", '2']
  await eventually(() => expect(texts(whispersTo(owner)).sort()).toEqual(answers))
  expect(errors[0].cause.message).toBe('password is wrong')
})

test('a second relay, a second process and a restart never run a command twice, under default settings', async () => {
  const { agent, relay, ran, commands, whisper } = await scene()
  const both = [relay, await startTestRelay()]
  vi.stubEnv('XDG_STATE_HOME', temporaryFolder())
  onTestFinished(() => void vi.unstubAllEnvs())
  const start = () => runBot(agent, both, commands, { stateFolder: undefined })
  const bots = [await start(), await start()]
  await whisper('/add 1', { to: both })
  await eventually(() => expect(ran).toEqual([1n]))
  for (const bot of bots) await bot.stop()
  for (const text of ['/add 2', '/add 3']) await whisper(text, { to: both })
  await start()
  await whisper('/add 4', { to: both })
  await eventually(() => expect(ran).toEqual([1n, 2n, 3n, 4n]))
})

test('a number that a handler returns is the reply, and an object is an error that says why', async () => {
  const { owner, agent, relay, whisper, whispersTo } = await scene()
  const { errors } = await runBot(
    agent,
    [relay],
    [
      command({ name: 'count', run: () => 12n }),
      command({ name: 'chatty', run: (_, { reply }) => reply('Once') }),
      command({ name: 'dump', run: () => ({ token: 'quartz' }) }),
    ],
  )
  for (const [i, text] of ['/count', '/chatty', '/dump'].entries()) {
    await whisper(text)
    await eventually(() => expect(whispersTo(owner)).toHaveLength(i + 1))
  }
  expect(texts(whispersTo(owner))).toEqual(['12', 'Once', expect.stringContaining('its result is not text')])
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining('a value of type object')])
})

test('a bot that lost its state runs nothing that was already on the relay', async () => {
  const { agent, relay, ran, commands, whisper } = await scene()
  await whisper('/add 1', { atMs: Date.now() + 300_000 })
  await runBot(agent, [relay], commands)
  await whisper('/add 2')
  await eventually(() => expect(ran).toEqual([2n]))
})

test('a command that waited too long is answered, not run', async () => {
  const { owner, agent, relay, ran, commands, whisper, whispersTo } = await scene()
  await whisper('/add 1', { atMs: Date.now() - 3_600_000 })
  await runBot(agent, [relay], commands, { stateFolder: rememberingSince(agent, nowSeconds() - 7200) })
  await eventually(() => expect(whispersTo(owner)[0].content).toMatch(/^Not run: this was sent 6\d minutes before/))
  expect(ran).toEqual([])
})

test('old records are pruned, and their commands still count as taken', () => {
  const agent = newOwner()
  const folder = join(rememberingSince(agent, 0), agent.pubkey)
  const old = { id: 'a'.repeat(64), created_at: nowSeconds() - 200_000 }
  writeFileSync(join(folder, `${old.created_at}-${old.id}`), '')
  expect(new CommandClaims(folder).claim(old)).toBe(false)
  expect(readdirSync(folder)).toEqual(['state.json'])
  writeFileSync(join(folder, 'state.json'), '{"format":2}')
  expect(() => new CommandClaims(folder)).toThrow('newer Countersign')
})

test('a bot goes on answering after its relay restarts', async () => {
  const { owner, agent, relay, commands, whisper, whispersTo } = await scene()
  await runBot(agent, [relay], commands)
  await relay.stop()
  await relay.start()
  await whisper('/add 1')
  await eventually(() => expect(texts(whispersTo(owner))).toEqual(['2']))
})

test('on Buzz a bot joins channels as it is added, threads deeply, skips forgeries and explains the refusals', async () => {
  const { owner, agent, relay, ran, commands, post, whispersTo } = await scene(startBuzzRelay)
  const { errors } = await runBot(agent, [relay], commands)
  expect(errors.map(({ message }) => /does not store kind (\d+)/.exec(message)[1])).toEqual(['10050', '10304'])
  relay.addChannel(CHANNEL_ID, 'sums', [[agent.pubkey, 'bot']])
  await eventually(() => expect(relay.isFollowed(CHANNEL_ID)).toBe(true))
  const channel = ['h', CHANNEL_ID]
  const root = post(9, 'Let us count', [channel])
  const nested = post(9, '/add 1', [channel, ['e', root.id, '', 'reply']])
  for (const event of [root, { ...nested, content: '/add 9' }, nested]) relay.inject(event)
  await eventually(() => expect(relay.inChannel(CHANNEL_ID).at(-1).content).toBe('2'))
  relay.inject(wrap(compose({ kind: 14, tags: [], content: '/add 5' }, owner.pubkey).value, owner, agent.pubkey))
  await eventually(() => expect(texts(whispersTo(owner))).toEqual(['6']))
  expect(ran).toEqual([1n, 5n])
})

test('a mistake in the options is named before anything is published', async () => {
  const { agent, relay, commands } = await scene()
  const failure = (list, options) => runBot(agent, [relay], list, options).catch(({ message }) => message)
  const file = join(temporaryFolder(), 'file')
  writeFileSync(file, '')
  expect(await failure([command({ name: 'Add', run() {} })])).toMatch('needs a name')
  expect(await failure(commands, { authTag: undefined })).toMatch('no owner to obey')
  expect(await failure(commands, { allow: 'everyone' })).toMatch("give 'owner', 'anyone'")
  expect(await failure(commands, { stateFolder: file })).toMatch('stateFolder')
  expect(relay.stored()).toEqual([])
})
