import type { EngineTopics, RelayChoice } from '../../engine/contract'
import type { EngineSignals, StoreProblem } from '../../../shared/api/engine'
import { ok, type Result } from '../../../shared/protocol/base/result'
import { EngineHost, type EngineMessage } from './engine-host'
import type { TopicBoard } from '../ipc/topics'
import { bundlePath } from '../files/bundle'
import { log, logError } from '../files/log'

type Listeners = {
  arrivals(arrivals: EngineSignals['arrivals']): void
  notice(text: string): void
  crashed(): void
}

/** Keeps an engine at hand, and lets no value from an earlier engine pass for a current one. */
export class EngineKeeper {
  #host?: EngineHost
  #isOpen = false
  #relays?: RelayChoice
  readonly #published = new Set<keyof EngineTopics>(['queue', 'decisions'])

  constructor(
    readonly folder: string,
    readonly topics: TopicBoard,
    /** The engine starts its background work when it is given relays, so they are held back until this settles. */
    readonly drawn: Promise<void>,
    readonly listeners: Listeners,
  ) {
    this.#host = this.#start()
  }

  readonly call: EngineHost['call'] = (name, args) =>
    this.#host && this.#isOpen ? this.#host.call(name, args) : Promise.reject(new Error('The inbox is not open.'))

  async open(secretKey: Uint8Array): Promise<Result<null, StoreProblem>> {
    if (this.#isOpen) await this.stop()
    this.#host ??= this.#start()
    const opened = await this.#host.call('open', { folder: this.folder, secretKey })
    if (!opened.ok) return opened
    this.#isOpen = true
    this.#sendRelays()
    return ok(null)
  }

  setRelays(relays: RelayChoice): void {
    this.#relays = relays
    this.#sendRelays()
  }

  nudge(name: 'wake' | 'retryRelays'): void {
    if (this.#isOpen) this.call(name, {}).catch((error) => logError(`${name} failed`, error))
  }

  async stop(): Promise<void> {
    const host = this.#host
    this.#drop()
    await host?.stop().catch((error) => logError('The engine did not close', error))
  }

  #sendRelays(): void {
    this.drawn
      .then(() => (this.#isOpen && this.#relays ? this.call('setRelays', this.#relays) : undefined))
      .catch((error) => logError('setRelays failed', error))
  }

  #start(): EngineHost {
    const host: EngineHost = new EngineHost(
      bundlePath('engine.cjs'),
      (message) => host === this.#host && this.#receive(message),
      (error) => {
        logError('The engine crashed', error)
        if (host !== this.#host) return
        const wasOpen = this.#isOpen
        this.#drop()
        // Otherwise the call to `open` fails, or is yet to come.
        if (wasOpen) this.listeners.crashed()
      },
    )
    return host
  }

  #drop(): void {
    this.#host = undefined
    this.#isOpen = false
    for (const name of this.#published) this.topics.forget(name)
  }

  #receive(message: EngineMessage): void {
    if (message.name === 'log') return log(message.value)
    if (message.name === 'notice') return this.listeners.notice(message.value)
    if (message.name === 'arrivals') return this.listeners.arrivals(message.value)
    if (message.name === 'queuePatch') return this.topics.patchQueue(message.value)
    if (message.name === 'decisionsPatch') return this.topics.patchDecisions(message.value)
    this.#published.add(message.name)
    this.topics.publish(message.name, message.value)
  }
}
