import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { speedUpSignatures } from '../../shared/node/threads/signature-speed'
import type { Transport } from '../../shared/node/relay/transport'
import { messageOf } from '../../shared/protocol/base/result'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import { WorkerPool } from '../../shared/node/threads/worker-pool'
import type { EngineCalls } from './contract'
import { Engine } from './engine'

let loading: Promise<Transport> | undefined

/** Both steps would slow a launch, so they wait until the relays are chosen. A V8 flag voids Node's code cache. */
const loadNetwork = (): Promise<Transport> =>
  (loading ??= import('../../shared/node/relay/network').then(({ network }) => {
    speedUpSignatures()
    return network
  }))

const engine = new Engine({
  transport: {
    request: async (...args) => (await loadNetwork()).request(...args),
    dial: async (...args) => (await loadNetwork()).dial(...args),
  },
  threadsFor: (owner) => new WorkerPool(join(__dirname, 'curve-worker.cjs'), owner),
  archiveThreads: new WorkerPool(join(__dirname, 'archive-worker.cjs')),
  build: sha256Hex(readFileSync(__filename)),
  publish: (name, value) => void main.publish({ name, value }),
  // Thrown outside any promise, it ends this thread, and the main thread starts another.
  onCrash: (error) =>
    setImmediate(() => {
      throw error
    }),
})

function call(name: keyof EngineCalls, args: unknown): Promise<unknown> {
  if (name === 'setRelays') void loadNetwork()
  // Only the message crosses over: an error's cause may hold what cannot be copied, or what should not be.
  return engine.call(name, args).catch((error: unknown) => Promise.reject(new Error(messageOf(error))))
}

const main = createBirpc<{ publish(message: { name: string; value: unknown }): void }, object>(
  { call },
  {
    post: (data) => parentPort?.postMessage(data),
    on: (listener) => parentPort?.on('message', listener),
    eventNames: ['publish'],
  },
)
