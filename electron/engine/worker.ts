import { join } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { network } from '../../shared/nostr/network'
import { speedUpSignatures } from '../../shared/nostr/signature-speed'
import { messageOf } from '../../shared/result'
import { WorkerPool } from '../../shared/threads/worker-pool'
import type { FromEngine, ToEngine } from './contract'
import { Engine } from './engine'

speedUpSignatures()

const send = (message: FromEngine): void => parentPort?.postMessage(message)

const engine = new Engine({
  transport: network,
  threadsFor: (owner) => new WorkerPool(join(__dirname, 'check-worker.cjs'), owner),
  publish: (name, value) => send({ name, value }),
  // Thrown outside any promise, it ends this thread, and the main thread starts another.
  onCrash: (error) =>
    setImmediate(() => {
      throw error
    }),
})

parentPort?.on('message', ({ serial, name, args }: ToEngine) => {
  engine.call(name, args).then(
    (result) => send({ serial, result }),
    (error: unknown) => send({ serial, error: messageOf(error) }),
  )
})
