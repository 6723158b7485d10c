import { join } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { speedUpSignatures } from '../../shared/node/threads/signature-speed'
import type { Transport } from '../../shared/node/relay/transport'
import { messageOf } from '../../shared/protocol/base/result'
import { WorkerPool } from '../../shared/node/threads/worker-pool'
import type { FromEngine, ToEngine } from './contract'
import { Engine } from './engine'

let loading: Promise<Transport> | undefined

/** Both steps would slow a launch, so they wait until the relays are chosen. A V8 flag voids Node's code cache. */
const loadNetwork = (): Promise<Transport> =>
  (loading ??= import('../../shared/node/relay/network').then(({ network }) => {
    speedUpSignatures()
    return network
  }))

const send = (message: FromEngine): void => parentPort?.postMessage(message)

const engine = new Engine({
  transport: {
    request: async (...args) => (await loadNetwork()).request(...args),
    dial: async (...args) => (await loadNetwork()).dial(...args),
  },
  threadsFor: (owner) => new WorkerPool(join(__dirname, 'check-worker.cjs'), owner),
  archiveThreads: new WorkerPool(join(__dirname, 'archive-worker.cjs')),
  publish: (name, value) => send({ name, value }),
  // Thrown outside any promise, it ends this thread, and the main thread starts another.
  onCrash: (error) =>
    setImmediate(() => {
      throw error
    }),
})

parentPort?.on('message', ({ serial, name, args }: ToEngine) => {
  if (name === 'setRelays') void loadNetwork()
  engine.call(name, args).then(
    (result) => send({ serial, result }),
    (error: unknown) => send({ serial, error: messageOf(error) }),
  )
})
