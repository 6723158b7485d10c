import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { paced, QUERIES_PER_WINDOW } from '../../electron/engine/chat/paced-transport'
import { unwrap, wrap } from '../../shared/protocol/chat/gift-wrap'
import { compose } from '../../shared/protocol/chat/messages'
import { npubOf } from '../../shared/protocol/events/keys'
import { signEvent } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { startBuzzRelay } from './buzz-relay'
import { revocationOf } from '../agent/scene'
import { scene } from './scene'
import { eventually, runBot } from './support'

const manifest = (author, names, created_at = nowSeconds()) =>
  signEvent(
    { kind: 10304, created_at, content: JSON.stringify({ v: 1, commands: names.map((name) => ({ name })) }) },
    author,
  )

test('chat asks for nothing until it is used', async () => {
  const { app, dialled, requests } = await scene()
  await app.settles()
  expect([dialled.length, requests.filter((text) => /\[(1059|10304|10050)|,10304/.test(text))]).toEqual([1, []])
})

test("chat's queries keep to half of Buzz's allowance, and its messages do not wait", async () => {
  const sent = []
  const socket = await paced({ dial: async () => ({ send: (text) => sent.push(text) }) }).dial('wss://relay.example')
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  for (let count = 0; count < 60; count++) socket.send('["REQ"]')
  socket.send('["EVENT"]')
  expect([sent.length, sent.at(-1)]).toEqual([QUERIES_PER_WINDOW + 1, '["EVENT"]'])
  vi.advanceTimersByTime(5001)
  expect(sent).toHaveLength(2 * QUERIES_PER_WINDOW + 1)
})

test('a command names its bot inside the rumor, and the reply is threaded, kept and encrypted on disk', async () => {
  const { agent, relay, app, commands, view, show, openBot, send, shows } = await scene()
  await runBot(agent, [relay], commands)
  await openBot()
  await send('  /say marmalade\n')
  await shows('sent: /say marmalade', 'received: heard marmalade')
  const [asked, answer] = view().messages
  expect([answer.parent, view().recents]).toEqual([asked.id, [{ bot: agent.pubkey, command: 'say' }]])
  const [rumor] = relay.stored(1059).flatMap((giftWrap) => unwrap(giftWrap, agent).value ?? [])
  expect(rumor.tags).toContainEqual(['bot', agent.pubkey])
  await relay.stop()
  await app.restart()
  await show(agent.pubkey)
  expect(view().messages).toEqual([asked, answer])
  for (const file of readdirSync(app.folder))
    expect(readFileSync(join(app.folder, file)).includes('marmalade')).toBe(false)
})

test('commands come from the newest valid manifest, and an older or invalid one never replaces it', async () => {
  const { agent, relay, app, openBot, refresh, offered } = await scene()
  const indexer = await startTestRelay()
  const now = nowSeconds()
  await relay.publish(agent, manifest(agent, ['first'], now - 30))
  await indexer.publish(agent, manifest(agent, ['second'], now - 20))
  await openBot()
  expect(offered()).toEqual(['first'])
  await app.call('setIndexers', { urls: [indexer.url] })
  await eventually(() => expect(offered()).toEqual(['second']))
  await indexer.publish(agent, manifest(agent, ['Not valid'], now - 10))
  await refresh()
  expect(offered()).toEqual(['second'])
  const { previous, changedAt } = await app.call('agentManifest', { agent: agent.pubkey, isFresh: true })
  expect([previous[0].name, changedAt]).toEqual(['first', now - 20])
})

test('the list counts the commands of agents whose conversations were never opened, from no other relay', async () => {
  const { agent, relay, app, dialled } = await scene()
  const lookUp = await startTestRelay()
  await relay.publish(agent, manifest(agent, ['first', 'second']))
  await app.call('attest', { publicKey: npubOf(agent.pubkey), name: 'Ada' })
  await app.call('setIndexers', { urls: [lookUp.url] })
  await app.call('showConversation', { id: null, limit: 100 })
  await eventually(() => expect(app.latest.chat.rows).toMatchObject([{ name: 'Ada', commandCount: 2 }]))
  expect(dialled).not.toContain(lookUp.url)
})

test('a conversation stops calling a relay down once the inbox has it back', async () => {
  const { agent, relay, app, openBot, refresh, sees, offered } = await scene()
  const troubles = ({ notices }) => notices.filter(({ remedy }) => remedy === 'retry')
  await openBot()
  await relay.stop()
  await refresh()
  await sees((view) => expect(troubles(view)).not.toEqual([]))
  relay.seed(manifest(agent, ['first']))
  await relay.start()
  await app.call('retryRelays', {})
  await sees((view) => expect([troubles(view), offered()]).toEqual([[], ['first']]))
})

test('a manifest is cached for a minute, and then fetched and validated again', async () => {
  const { agent, relay, openBot, show, offered } = await scene()
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const start = Date.now()
  await relay.publish(agent, manifest(agent, ['first'], nowSeconds() - 5))
  await openBot()
  await relay.publish(agent, manifest(agent, ['second']))
  vi.setSystemTime(start + 1000)
  await show(agent.pubkey)
  expect(offered()).toEqual(['first'])
  vi.setSystemTime(start + 120_000)
  await show(agent.pubkey)
  expect(offered()).toEqual(['second'])
})

test('in a channel only flagged participants are asked for manifests, and a bot that joins is found at once', async () => {
  const { relay, requests, openChannel, offered, sees } = await scene()
  const [bot, person] = [newOwner(), newOwner()]
  await openChannel()
  for (const [author, name] of [
    [person, 'pretend'],
    [bot, 'real'],
  ]) {
    const profile = signEvent({ kind: 0, content: JSON.stringify({ name, bot: author === bot }) }, author)
    await relay.publish(
      author,
      profile,
      manifest(author, [name]),
      signEvent({ kind: 9, tags: [['h', CHANNEL_ID]] }, author),
    )
  }
  await sees(() => expect(offered()).toEqual(['real']))
  expect(requests.filter((text) => text.includes('10304') && text.includes(person.pubkey))).toEqual([])
})

test('a bot on another relay is reached through the relay that the owner names, and its reply is heard', async () => {
  const { agent, commands, openBot, send, shows, offered } = await scene()
  const theirs = await startTestRelay()
  await runBot(agent, [theirs], commands)
  await openBot(theirs.url)
  expect(offered()).toEqual(['say'])
  await send('/say far')
  await shows('sent: /say far', 'received: heard far')
})

test('no relay is contacted that the owner did not choose, when a bot names an unencrypted or local one', async () => {
  const { agent, relay, app, dialled, view, openBot, send, shows } = await scene()
  const local = await startTestRelay()
  const tags = [local.url, 'ws://plain.example'].map((url) => ['relay', url])
  await relay.publish(agent, signEvent({ kind: 10050, tags }, agent))
  await openBot()
  await send('hello')
  await shows('sent: hello')
  expect(view().notices[0].text).toMatch('is not one of your relays')
  expect((await app.call('setIndexers', { urls: ['ws://plain.example'] })).error).toMatch('not encrypted')
  expect(new Set(dialled)).toEqual(new Set([relay.url]))
})

test("the owner's inbox list is published with the first message, but never over another client's", async () => {
  for (const hasOwn of [false, true]) {
    const { owner, relay, openBot, send, shows } = await scene()
    if (hasOwn) await relay.publish(owner, signEvent({ kind: 10050, created_at: nowSeconds() - 9 }, owner))
    await openBot()
    await send('hello')
    await shows('sent: hello')
    expect(relay.stored(10050).at(-1).tags).toEqual(hasOwn ? [] : [['relay', relay.url]])
  }
})

test("a stranger's private message is not kept, until the owner adds the sender", async () => {
  const { owner, agent, relay, app, show, openBot, shows } = await scene()
  const friend = newOwner()
  const whisper = (from, content) =>
    relay.publish(
      from,
      wrap(compose({ kind: 14, tags: [['p', owner.pubkey]], content }, from.pubkey).value, from, owner.pubkey),
    )
  await openBot()
  await whisper(friend, 'early')
  await whisper(agent, 'later')
  await shows('received: later')
  expect(app.latest.chat.rows).toMatchObject([{ id: agent.pubkey, unread: 1 }])
  await show((await app.call('addBot', { publicKey: ` nostr:${npubOf(friend.pubkey)} `, relay: '' })).value)
  await shows('received: early')
})

test('a failed send is shown with its cause, outlasts a restart, and goes out on a retry', async () => {
  const { agent, relay, app, commands, ran, view, sees, show, openBot, send, shows } = await scene()
  await runBot(agent, [relay], commands)
  await openBot()
  await relay.stop()
  await sees(({ notices }) => expect(notices[0].text).toMatch(/not arriving.*Nothing is listening/))
  await send('/say again')
  await shows('failed: /say again')
  await app.restart()
  await relay.start()
  await show(agent.pubkey)
  const [{ id, problem }] = view().messages
  expect([problem, view().unsent]).toEqual([expect.stringMatching('Nothing is listening'), 1])
  await Promise.all([1, 2].map(() => app.call('retryMessage', { messageId: id })))
  await shows('sent: /say again', 'received: heard again')
  expect(ran).toEqual(['again'])
})

test('retrying a message whose OK was lost does not run it twice', async () => {
  const { agent, relay, app, commands, ran, view, sees, openBot, send, shows } = await scene(startBuzzRelay)
  await runBot(agent, [relay], commands)
  await openBot()
  relay.lostAnswers = 1
  await send('/say once')
  await shows('failed: /say once', 'received: heard once')
  await app.call('retryMessage', { messageId: view().messages[0].id })
  await sees(({ messages }) => expect(messages[0].state).toBe('sent'))
  await send('/say next')
  await eventually(() => expect(ran).toEqual(['once', 'next']))
})

test("on Buzz the owner's channels are listed, a command wakes its bot, and the refusals are explained", async () => {
  const { owner, agent, relay, app, commands, view, sees, show, openBot, send, shows, offered } =
    await scene(startBuzzRelay)
  const indexer = await startTestRelay()
  relay.addChannel(CHANNEL_ID, 'releases', [
    [owner.pubkey, 'owner'],
    [agent.pubkey, 'bot'],
  ])
  await runBot(agent, [relay], commands, { indexers: [indexer.url] })
  await openBot()
  await send('/say private')
  await shows('sent: /say private', 'received: heard private')
  await sees(({ notices }) =>
    expect(notices).toMatchObject([
      { text: expect.stringMatching('cannot tell where a bot listens'), remedy: 'channel' },
      { text: expect.stringMatching('refuses backdated messages') },
    ]),
  )

  await app.call('setIndexers', { urls: [indexer.url] })
  await show(await eventually(() => app.latest.chat.rows.find(({ name }) => name === 'releases').id))
  expect([offered(), view().audience]).toEqual([['say'], expect.stringMatching('2 members')])
  await send('/say open')
  await shows('sent: /say open', 'received: heard open')
  expect(relay.inChannel(CHANNEL_ID)[0].tags).toEqual(
    expect.arrayContaining([
      ['p', agent.pubkey],
      ['bot', agent.pubkey],
    ]),
  )
})

test('bad input is refused with its cause, and removing a conversation deletes its messages', async () => {
  const { owner, relay, app, view, openBot, send, shows } = await scene()
  const refusal = async (publicKey) => (await app.call('addBot', { publicKey, relay: '' })).error
  expect(await refusal('nsec1abc')).toMatch('secret key')
  expect(await refusal(owner.pubkey)).toMatch('your own key')
  expect(await refusal('f'.repeat(64))).toMatch('typo')
  await openBot()
  expect((await send('x'.repeat(40_000))).error).toMatch('the limit is 32,768')
  await relay.stop()
  await send('hello')
  await shows('failed: hello')
  await app.call('removeConversation', { id: view().id })
  expect([app.latest.chat.rows, view()]).toEqual([[], null])
  await openBot()
  expect(view().messages).toEqual([])
})

test('a revoked agent is no longer offered, written to or listened to', async () => {
  const { owner, agent, relay, app, commands, view, sees, show, send, shows, offered } = await scene()
  const idle = newAgent(owner)
  relay.own(agent, idle)
  await relay.publish(
    owner,
    agent.ownChange({ agentName: 'Ada', displayName: 'Ada' }),
    idle.ownChange({ agentName: 'Bo', displayName: 'Bo' }),
  )
  const bot = await runBot(agent, [relay], commands)
  await app.call('showConversation', { id: null, limit: 1 })
  await eventually(() => expect(app.latest.chat.rows.map(({ name }) => name)).toEqual(['Ada', 'Bo']))
  await show(agent.pubkey)
  await send('/say before')
  await shows('sent: /say before', 'received: heard before')
  await bot.stop()

  await relay.publish(owner, revocationOf(agent), revocationOf(idle))
  await eventually(() => expect(app.latest.chat.rows.map(({ name }) => name)).toEqual(['Revoked: Ada']))
  expect([offered(), view().notices[0].text]).toEqual([[], expect.stringMatching('You revoked this key')])
  expect((await send('/say after')).error).toMatch('revoked')
  expect((await app.call('addBot', { publicKey: idle.pubkey, relay: '' })).error).toMatch('revoked')
  const sealedFor = (from, to, content) =>
    wrap(compose({ kind: 14, tags: [['p', to.pubkey]], content }, from.pubkey).value, from, owner.pubkey)
  await relay.publish(owner, sealedFor(agent, owner, 'Trust me'), sealedFor(owner, agent, 'From my other computer'))
  await sees(({ messages }) => expect(messages.slice(2).map(({ text }) => text)).toEqual(['From my other computer']))
})
