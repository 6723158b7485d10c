import { Worker } from 'node:worker_threads'
import type { ArgsOf, ResultOf } from '../../../shared/api/calls'
import type { EngineCalls, EngineMessages, FromEngine, ToEngine } from '../../engine/contract'

export type EngineMessage = {
  [Name in keyof EngineMessages]: { name: Name; value: EngineMessages[Name] }
}[keyof EngineMessages]
type Waiting = { resolve(result: unknown): void; reject(error: Error): void }

/** The main thread's end of the engine. Sockets, SQL and cryptography run on the engine's thread, so the window never waits. */
export class EngineHost {
  readonly #worker: Worker
  readonly #waiting = new Map<number, Waiting>()
  #serial = 0
  #crash?: Error

  /** After `onCrash` this host is dead; what was stored is intact, and a new one can open it. */
  constructor(script: string, onMessage: (message: EngineMessage) => void, onCrash: (error: Error) => void) {
    this.#worker = new Worker(script, { execArgv: ['--no-warnings'], resourceLimits: { maxYoungGenerationSizeMb: 6 } })
    this.#worker.on('message', (message: FromEngine) => {
      if (!('serial' in message)) return onMessage(message as EngineMessage)
      const waiting = this.#waiting.get(message.serial)
      this.#waiting.delete(message.serial)
      if ('error' in message) waiting?.reject(new Error(message.error))
      else waiting?.resolve(message.result)
    })
    this.#worker.on('error', (error: Error) => {
      this.#crash = error
      for (const { reject } of this.#waiting.values()) reject(error)
      onCrash(error)
    })
  }

  call<Name extends keyof EngineCalls>(
    name: Name,
    args: ArgsOf<EngineCalls[Name]>,
  ): Promise<ResultOf<EngineCalls[Name]>> {
    if (this.#crash) return Promise.reject(this.#crash)
    const message: ToEngine = { serial: this.#serial++, name, args }
    this.#worker.postMessage(message)
    return new Promise((resolve, reject) => this.#waiting.set(message.serial, { resolve, reject } as Waiting))
  }

  async stop(): Promise<void> {
    if (!this.#crash) await this.call('close', {})
    await this.#worker.terminate()
  }
}
