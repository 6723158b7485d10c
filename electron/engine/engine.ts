import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Handlers } from '../../shared/api/calls'
import type { StoreProblem } from '../../shared/api/engine'
import { identityOf, type Identity } from '../../shared/protocol/events/signatures'
import type { Transport } from '../../shared/node/relay/transport'
import { fail, messageOf, ok, type Result } from '../../shared/protocol/base/result'
import { isWriteFailure, NewerFormatError } from '../../shared/node/sqlite/database'
import { startChat } from './chat/feature'
import { startHistory } from './views/history/feature'
import { isDamaged, salvage, setAside } from './store/damage'
import { Store } from './store/store'
import type { CheckThreads } from './ingest/check'
import { OwnerConsole } from './console'
import type { EngineContext } from './context'
import type { ControlCalls, EngineCalls, FeatureCalls, Publish, RelayChoice } from './contract'

export type EngineSetup = {
  transport: Transport
  threadsFor(owner: Identity): CheckThreads
  archiveThreads: EngineContext['archiveThreads']
  publish: Publish
  /** For an error that the engine cannot recover from. */
  onCrash(error: unknown): void
}

type Open = { path: string; owner: Identity; console: OwnerConsole; calls: Handlers<FeatureCalls> }

/** Opens and closes an owner's console, routes calls to it, and rebuilds its database when that is damaged. */
export class Engine {
  #open?: Open
  #relays?: RelayChoice

  constructor(readonly setup: EngineSetup) {}

  async call(name: keyof EngineCalls, args: unknown): Promise<unknown> {
    const open = this.#open
    const handlers: Partial<Record<string, (args: never) => unknown>> =
      name in this.#control ? this.#control : (open?.calls ?? {})
    const handler = handlers[name]
    if (!handler) throw new Error('The console is not open yet.')
    try {
      return await handler(args as never)
    } catch (error) {
      if (isWriteFailure(error))
        throw new Error('The disk is full or cannot be written. Free some space and try again.', { cause: error })
      if (!isDamaged(error)) throw error
      this.#recover(open, error)
      throw new Error('The database was damaged, and is being rebuilt. Try again in a moment.', { cause: error })
    }
  }

  readonly #control: Handlers<ControlCalls> = {
    open: ({ folder, secretKey }) => {
      this.#close()
      const owner = identityOf(secretKey)
      return this.#openOrRebuild(folder, owner)
    },
    setRelays: (choice) => {
      this.#relays = choice
      this.#open?.console.relays.choose(choice)
    },
    wake: () => this.#open?.console.wake(),
    close: () => this.#close(),
  }

  #openOrRebuild(folder: string, owner: Identity): Result<null, StoreProblem> {
    const path = join(folder, `console-${owner.pubkey}.sqlite`)
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      try {
        this.#start(path, owner)
      } catch (error) {
        if (!isDamaged(error)) throw error
        this.#rebuild(path, owner)
      }
      return ok(null)
    } catch (error) {
      owner.secretKey.fill(0)
      if (error instanceof NewerFormatError) return fail({ kind: 'newer-format', message: error.message })
      const advice = 'Check that the disk has space and that you can write to the folder.'
      return fail({
        kind: 'unreadable',
        message: `The database ${path} cannot be opened (${messageOf(error)}). ${advice}`,
      })
    }
  }

  #start(path: string, owner: Identity): void {
    const { transport, publish, threadsFor, archiveThreads } = this.setup
    const store = new Store(path, owner)
    let console: OwnerConsole | undefined
    try {
      const onFailure = (error: unknown): void => {
        if (this.#open?.console === console) this.#recover(this.#open, error)
      }
      console = new OwnerConsole({ store, transport, publish, threads: threadsFor(owner), archiveThreads, onFailure })
      console.start()
      this.#open = {
        path,
        owner,
        console,
        calls: { ...console.calls, ...startHistory(console.context), ...startChat(console.context) },
      }
    } catch (error) {
      if (console) console.close()
      else store.close()
      throw error
    }
    if (this.#relays) console.relays.choose(this.#relays)
  }

  #recover(open: Open | undefined, error: unknown): void {
    if (!open || open !== this.#open) return
    if (!isDamaged(error)) return this.setup.onCrash(error)
    this.#open = undefined
    try {
      open.console.close()
      this.#rebuild(open.path, open.owner)
    } catch (failure) {
      this.setup.onCrash(failure)
    }
  }

  #rebuild(path: string, owner: Identity): void {
    const aside = setAside(path)
    const fresh = new Store(path, owner)
    const keptDecisions = salvage(aside, fresh.db, (sealed) => fresh.vault.open(sealed))
    fresh.close()
    this.#start(path, owner)
    const decisions = keptDecisions
      ? 'Unsent decisions were kept.'
      : 'A decision that had not been sent may be lost; its draft is then pending again.'
    this.setup.publish('log', 'The database was damaged and has been set aside.')
    this.setup.publish(
      'notice',
      `The local database was damaged, and is being rebuilt from your relays. ${decisions} The old file is at ${aside}.`,
    )
  }

  /** The relays belong to the owner who is leaving: the next must not sign in to them unasked. */
  #close(): void {
    if (!this.#open) return
    this.#open.console.close()
    this.#open.owner.secretKey.fill(0)
    this.#open = this.#relays = undefined
  }
}
