// The project's own relay, in this process, on a free port and in a folder of its own.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startRelay } from '../../relay/index'
import { EventStore } from '../../relay/store'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import { signerOf } from '../../shared/protocol/events/signer'

/**
 * `options` are those of `startRelay`. The relay is removed when the test ends; outside a test, pass
 * `{ keep: true }` and call `dispose`. An identity is `{ secretKey, pubkey, authTag? }`, as people.js makes them.
 */
export async function startTestRelay({ keep = false, ...options } = {}) {
  const dataFolder = mkdtempSync(join(tmpdir(), 'countersign-relay-'))
  const settings = { host: '127.0.0.1', port: 0, dataFolder, ...options }
  let running = await startRelay(settings)
  const { url } = running
  const port = Number(new URL(url).port)
  const store = new EventStore(dataFolder)

  const connect = (identity) =>
    RelayConnection.open({ url, signer: signerOf(identity), authTag: identity.authTag, transport: network })
  async function withConnection(identity, work) {
    const connection = await connect(identity)
    try {
      return await work(connection)
    } finally {
      connection.close()
    }
  }

  const relay = {
    url,
    port,
    dataFolder,
    connect,

    /** Sends events over a socket, in order, and rejects with the first refusal. */
    publish: (identity, ...events) =>
      withConnection(identity, async (connection) => {
        for (const event of events.flat()) await connection.publish(event)
      }),

    /** One page of what this identity is served. */
    query: (identity, ...filters) =>
      withConnection(identity, async (connection) => {
        const events = []
        await connection.query(filters, (event) => events.push(event))
        return events
      }),

    /** Records who owns these agents, as their first sign-in would. An owner cannot answer an agent before that. */
    own(...agents) {
      for (const agent of agents.flat()) store.recordOwner(agent.pubkey, agent.owner.pubkey)
    },

    /** Stores events unchecked, however old or broken, and tells no subscriber. Drafts record their agent's owner. */
    seed(...events) {
      store.transaction(() => {
        for (const event of events.flat()) {
          store.add(event)
          const owner = event.tags.find(([name, key]) => name === 'p' && key !== event.pubkey)?.[1]
          if (event.kind === 44300 && owner) store.recordOwner(event.pubkey, owner)
        }
      })
    },

    /** What the relay holds, in the order of arrival. Withdrawn and expired drafts are held, though not served. */
    stored: (...kinds) => store.all().filter(({ kind }) => kinds.length === 0 || kinds.includes(kind)),

    stop: () => running.close(),

    /** Starts again on the same port, with the same data. */
    async start(changes = {}) {
      running = await startRelay({ ...settings, port, ...changes })
    },

    async dispose() {
      await running.close()
      store.close()
      rmSync(dataFolder, { recursive: true, force: true })
    },
  }
  if (!keep) onTestFinished(relay.dispose)
  return relay
}
