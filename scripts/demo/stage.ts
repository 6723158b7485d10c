import { join } from 'node:path'
import { startRelay } from '../../relay/index'
import { EventStore } from '../../relay/store'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { startDemoBot } from './bot'
import { tellStory, type Sending, type Story } from './story'

export type Stage = {
  /** What the console needs in COUNTERSIGN_DEMO. */
  ticket: string
  sendLiveDraft(): Promise<void>
  close(): Promise<void>
}

function storePast(dataFolder: string, { agents, past }: Story): void {
  const store = new EventStore(dataFolder)
  store.transaction(() => {
    for (const agent of agents) store.recordOwner(agent.pubkey, agent.owner.pubkey)
    for (const event of past) store.add(event)
  })
  store.close()
}

async function send(url: string, { agent: { identity, authTag }, event }: Sending): Promise<void> {
  const connection = await RelayConnection.open({ url, identity, authTag, transport: network })
  try {
    await connection.publish(event)
  } finally {
    connection.close()
  }
}

/** A new owner, a relay, sample agents and a bot, all inside this process and this folder. */
export async function setStage(folder: string): Promise<Stage> {
  const owner = generateIdentity()
  const story = tellStory(owner)
  const dataFolder = join(folder, 'relay')
  const relay = await startRelay({ host: '127.0.0.1', port: 0, dataFolder })
  try {
    storePast(dataFolder, story)
    for (const sending of story.recent) await send(relay.url, sending)
    const bot = await startDemoBot({
      secretKey: story.bot.identity.secretKey,
      owner: owner.pubkey,
      relayUrl: relay.url,
      authTag: story.bot.authTag,
      stateFolder: join(folder, 'bot'),
    })
    return {
      ticket: JSON.stringify({ secretKey: Buffer.from(owner.secretKey).toString('hex'), relayUrl: relay.url }),
      sendLiveDraft: () => send(relay.url, story.live()),
      close: () => bot.stop().finally(() => relay.close()),
    }
  } catch (error) {
    await relay.close()
    throw error
  }
}
