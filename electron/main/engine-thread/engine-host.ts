import { Worker } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import type { ArgsOf, ResultOf } from '../../../shared/api/calls'
import type { EngineCalls, EngineMessages } from '../../engine/contract'

export type EngineMessage = {
  [Name in keyof EngineMessages]: { name: Name; value: EngineMessages[Name] }
}[keyof EngineMessages]

/** The main thread's end of the engine. Sockets, SQL and cryptography run on the engine's thread, so the window never waits. */
export class EngineHost {
  readonly #worker: Worker
  readonly #rpc

  /** After `onCrash` this host is dead; what was stored is intact, and a new one can open it. */
  constructor(script: string, publish: (message: EngineMessage) => void, onCrash: (error: Error) => void) {
    const worker = new Worker(script, { execArgv: ['--no-warnings'], resourceLimits: { maxYoungGenerationSizeMb: 6 } })
    this.#worker = worker
    this.#rpc = createBirpc<{ call(name: keyof EngineCalls, args: unknown): unknown }, object>(
      { publish },
      // No time limit: an import may take minutes.
      { post: (data) => worker.postMessage(data), on: (listener) => worker.on('message', listener), timeout: -1 },
    )
    worker.on('error', (error: Error) => {
      this.#rpc.$close(error)
      onCrash(error)
    })
  }

  call<Name extends keyof EngineCalls>(
    name: Name,
    args: ArgsOf<EngineCalls[Name]>,
  ): Promise<ResultOf<EngineCalls[Name]>> {
    return this.#rpc.call(name, args) as Promise<ResultOf<EngineCalls[Name]>>
  }

  async stop(): Promise<void> {
    if (!this.#rpc.$closed) await this.call('close', {})
    this.#rpc.$close(new Error('The inbox was closed.'))
    await this.#worker.terminate()
  }
}
