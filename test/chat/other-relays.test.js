import { expect, test } from 'vitest'
import { command } from '../../agent/bot'
import { describeChannels } from '../../shared/node/chat/channels'
import { readAndListen } from '../../shared/node/chat/relays'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { identityOf, signEvent } from '../../shared/protocol/events/signatures'
import { examplesIn, runScript } from '../agent/examples'
import { inviteFor } from '../agent/scene'
import { countersign, newFolder, withoutVariables } from '../cli/command'
import { HABITS, ORDINARY_RELAYS, startOrdinaryRelay } from '../relays/habits'
import { startNostrRelay } from '../relays/nostr-relay'
import { CHANNEL_ID, newOwner } from '../support/people'
import { scene } from './scene'
import { runBot } from './support'

const connect = ({ url }) => RelayConnection.open({ url, signer: newOwner(), transport: network })
const refusingWraps = ([name]) => name.includes('only own events')

test.each(ORDINARY_RELAYS.filter((each) => !refusingWraps(each)))(
  'a command is offered, run and answered, privately and in a channel, on %s',
  async (_, start) => {
    const { agent, relay, commands, openBot, openChannel, offered, send, shows } = await scene(start)
    const { errors } = await runBot(agent, [relay], commands, { channels: [CHANNEL_ID] })
    await openBot()
    expect(offered()).toEqual(['say'])
    await send('/say private')
    await shows('sent: /say private', 'received: heard private')
    await openChannel()
    await send('/say open')
    await shows('sent: /say open', 'received: heard open')
    expect(errors).toEqual([])
  },
)

test('a relay that cannot carry private messages is named as such', async () => {
  const { view, openBot, send, shows } = await scene(() => startOrdinaryRelay(HABITS.takesOnlyOwnEvents))
  await openBot()
  await send('/say private')
  await shows('failed: /say private')
  expect(view().messages[0].problem).toMatch(/cannot carry private messages\. Use a channel, or another relay\.$/)
})

test('a refused sign-in that keeps private messages away leaves channels working', async () => {
  const intercept = (frame, client) => {
    const isGated = frame[0] === 'REQ' && frame[2].kinds?.includes(1059)
    if (isGated) client.send('CLOSED', frame[1], 'ERROR: auth-required: requested filter requires authentication')
    return isGated || HABITS.refusesEverySignIn.intercept(frame, client)
  }
  const { agent, relay, commands, sees, openBot, openChannel, send, shows } = await scene(() =>
    startOrdinaryRelay({ challenges: true, intercept }),
  )
  const { errors } = await runBot(agent, [relay], commands, { channels: [CHANNEL_ID] })
  expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/will not send kind 1059.*sign-in/)])
  await openBot()
  await sees(({ notices }) => expect(notices[0].text).toMatch(/not arriving.*refused the sign-in/))
  await openChannel()
  await send('/say open')
  await shows('sent: /say open', 'received: heard open')
})

test("a message, or a reply, over the relay's own limit is said to be too large", async () => {
  const { agent, relay, view, sees, openBot, send, shows } = await scene(() =>
    startOrdinaryRelay(HABITS.hasUnannouncedSizeLimit),
  )
  await runBot(agent, [relay], [command({ name: 'dump', run: () => 'x'.repeat(32_000) })])
  await openBot()
  await send('/dump')
  await shows('sent: /dump', 'received: The command ran, but its reply is too large for the relay.')
  await send('x'.repeat(32_000))
  await sees(({ messages }) => expect(messages[2].state).toBe('failed'))
  expect(view().messages[2].problem).toMatch(/too large for 127\.0\.0\.1:\d+: it is \d+ bytes/)
})

test('messages are read behind a newest one that was deleted, and behind a cached answer', async () => {
  const author = newOwner()
  const post = (created_at) => author.sign({ kind: 9, tags: [['h', CHANNEL_ID]], created_at })
  const [kept, deleted] = [post(5000), post(6000)]
  const filter = { kinds: [9], '#h': [CHANNEL_ID], since: 4000 }
  async function heardOn(connection) {
    const ids = new Set()
    ;(await readAndListen(connection, filter, ({ id }) => ids.add(id))).close()
    return [...ids]
  }
  const dropping = await startOrdinaryRelay(HABITS.limitsBeforeDroppingDeleted)
  dropping.seed(kept, deleted, author.sign({ kind: 5, tags: [['e', deleted.id]] }))
  const [first, second] = [await connect(dropping), await connect(await startNostrRelay())]
  expect([await heardOn(first), await heardOn(second)]).toEqual([[kept.id], []])
  await second.publish(kept)
  expect(await heardOn(second)).toEqual([kept.id])
  for (const connection of [first, second]) connection.close()
})

test("a channel's records under Buzz's development key are believed only on a relay that is Buzz", async () => {
  const developmentKey = identityOf(new Uint8Array(32).fill(1, 31))
  const details = signEvent({ kind: 39000, tags: [['d', CHANNEL_ID], ['name', 'secret'], ['private']] }, developmentKey)
  for (const [software, isPrivate] of [
    ['strfry', false],
    ['buzz', true],
  ]) {
    const relay = await startOrdinaryRelay({ description: { software } })
    relay.seed(details)
    const connection = await connect(relay)
    expect(await describeChannels(connection, [CHANNEL_ID])).toMatchObject([{ isPrivate }])
    connection.close()
  }
})

test('the bot of docs/commands.md runs on an invite alone, and answers its owner', async () => {
  const { agent, relay, openBot, send, shows } = await scene()
  const [example, ...untested] = examplesIn('commands.md', 'js')
  const env = { ...withoutVariables(), XDG_STATE_HOME: newFolder() }
  relay.seed(agent.ownChange({ agentName: 'Ada', displayName: 'Ada' }))
  expect([untested, (await countersign(['join'], env, inviteFor(agent, relay.url))).code]).toEqual([[], 0])
  await runScript(example, env).printed(/Listening as npub1/)
  await openBot()
  await send('/scale web 3')
  await shows('sent: /scale web 3', 'received: web now has 3 workers (no reason given).')
})
