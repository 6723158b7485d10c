import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createAgent, heldCopies, watchFiles, type Agent } from '../../agent'
import { startRelay } from '../../relay/index'
import { EventStore } from '../../relay/store'
import { pause } from '../../shared/protocol/base/time'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { generateIdentity } from '../../shared/protocol/events/signatures'
import { connect, type Author } from '../samples/author'
import { startDemoBot } from './bot'
import { AGENTS_FILE } from './prompts'
import { PROJECT, tellStory } from './story'

export type Stage = {
  /** What the console needs in COUNTERSIGN_DEMO. */
  ticket: string
  watchedFile: string
  close(): Promise<void>
}

function store(dataFolder: string, authors: Author[], events: NostrEvent[]): void {
  const relayStore = new EventStore(dataFolder)
  relayStore.transaction(() => {
    for (const { keys, owner } of authors) relayStore.recordOwner(keys.pubkey, owner.pubkey)
    for (const event of events) relayStore.add(event)
  })
  relayStore.close()
}

async function stayInSync(agent: Agent, signal: AbortSignal): Promise<void> {
  // Reading is all it takes: the SDK reports what it has read.
  const changes = agent.watchSigned({ signal })
  while (!(await changes.next()).done);
}

/** Edits the file as a coding agent would, once it is watched. */
function watchAndEdit(agent: Agent, cwd: string, signal: AbortSignal): Promise<void> {
  mkdirSync(cwd)
  const onEvent = ({ type }: { type: string }): void => {
    if (type === 'watching') writeFileSync(join(cwd, 'AGENTS.md'), AGENTS_FILE.edited)
  }
  return watchFiles(agent, { paths: ['AGENTS.md'], cwd, project: PROJECT, onEvent, signal })
}

/** A new owner, a relay, sample agents, a watched file and a bot, all inside this process and this folder. */
export async function setStage(folder: string): Promise<Stage> {
  const owner = generateIdentity()
  const story = tellStory(owner)
  const dataFolder = join(folder, 'relay')
  const relay = await startRelay({ host: '127.0.0.1', port: 0, dataFolder })
  const agentOf = ({ keys: { secretKey, authTag } }: Author): Agent =>
    createAgent({ relay: relay.url, secretKey, authTag, stateDir: join(folder, 'agents') })
  const closing = new AbortController()
  const running: Promise<unknown>[] = []
  async function close(): Promise<void> {
    closing.abort()
    await Promise.allSettled(running)
    await relay.close()
  }

  try {
    store(dataFolder, story.everyone, story.past)
    const docs = agentOf(story.docs)
    await docs.signed()
    await docs.report()
    store(dataFolder, [], [story.restore])

    const coder = agentOf(story.coder)
    const watching = watchAndEdit(coder, join(folder, PROJECT), closing.signal)
    // The owner may revoke any of them, which ends it.
    const agents = [watching, ...story.running.map((author) => stayInSync(agentOf(author), closing.signal))]
    running.push(Promise.allSettled(agents))
    while (heldCopies(coder)[0]?.status !== 'pending') await Promise.race([watching, pause(20)])

    // Drafts are dated in whole seconds, and the rewrite should be the newest.
    await pause(1000 - (Date.now() % 1000))
    const { keys } = story.release
    const connection = await connect(relay.url, keys)
    await connection.publish(story.rewrite()).finally(() => connection.close())
    const bot = await startDemoBot({
      secretKey: keys.secretKey,
      owner: owner.pubkey,
      relayUrl: relay.url,
      authTag: keys.authTag,
      stateFolder: join(folder, 'bot'),
    })
    return {
      ticket: JSON.stringify({ secretKey: Buffer.from(owner.secretKey).toString('hex'), relayUrl: relay.url }),
      watchedFile: join(folder, PROJECT, 'AGENTS.md'),
      close: () => bot.stop().finally(close),
    }
  } catch (error) {
    await close()
    throw error
  }
}
