import { expect, onTestFinished } from 'vitest'
import { command } from '../../agent/bot'
import { network } from '../../shared/node/relay/network'
import { npubOf } from '../../shared/protocol/events/keys'
import { TestConsole } from '../support/engine'
import { CHANNEL_ID, newAgent, newOwner } from '../support/people'
import { startTestRelay } from '../support/relay'
import { eventually } from './support'

/** An owner's console on one relay, and the commands of a bot that the test may start. */
export async function scene(start = startTestRelay) {
  const owner = newOwner()
  const agent = newAgent(owner)
  const relay = await start()
  const [dialled, requests, ran] = [[], [], []]
  const transport = {
    ...network,
    async dial(url, ...rest) {
      dialled.push(url)
      // Only relays that the test started are ever reached.
      if (!url.startsWith('ws://127.0.0.1:')) throw new Error(`The console tried to reach ${url}.`)
      const socket = await network.dial(url, ...rest)
      return { ...socket, send: (text) => (requests.push(text), socket.send(text)) }
    },
  }
  const app = new TestConsole(owner, [relay.url], transport)
  onTestFinished(() => app.dispose())
  await app.open()
  const view = () => app.latest.conversation
  const sees = (check) => eventually(() => check(view()))
  async function show(id) {
    await app.call('showConversation', { id, limit: 100 })
    await sees(({ isRefreshing }) => expect(isRefreshing).toBe(false))
  }
  const run = ({ text }) => (ran.push(text), `heard ${text}`)
  return {
    ...{ owner, agent, relay, app, dialled, requests, ran, view, sees, show },
    commands: [command({ name: 'say', args: [{ name: 'text', type: 'string' }], run })],
    openBot: async (relay = '') => show((await app.call('addBot', { publicKey: npubOf(agent.pubkey), relay })).value),
    openChannel: async () => show((await app.call('addChannel', { channel: CHANNEL_ID, relay: relay.url })).value),
    send: (text, to = agent.pubkey) => app.call('sendMessage', { id: view().id, text, to }),
    refresh: async () => (await app.call('refreshConversation', { id: view().id }), show(view().id)),
    offered: () => app.latest.conversationBots.bots.flatMap(({ commands }) => commands.map(({ name }) => name)),
    shows: (...lines) =>
      sees(({ messages }) => expect(messages.map(({ state, text }) => `${state}: ${text}`)).toEqual(lines)),
  }
}
