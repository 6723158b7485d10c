import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Handlers } from '../../shared/api/calls'
import type { StoreProblem } from '../../shared/api/engine'
import { identityOf, type Identity } from '../../shared/protocol/events/signatures'
import type { Transport } from '../../shared/node/relay/transport'
import { fail, messageOf, ok, type Result } from '../../shared/protocol/base/result'
import { isWriteFailure, NewerFormatError } from '../../shared/node/sqlite/database'
import { checkNotLost, isDamaged, markCreated, salvage, setAside } from './store/damage'
import { IRREPLACEABLE, Store } from './store/store'
import type { CurveThreads } from './ingest/curve-work'
import { signerOf } from '../../shared/protocol/events/signer'
import { openConsole, type ConsoleSetup, type OwnerConsole } from './console'
import { Vault } from './store/vault'
import type { ControlCalls, EngineCalls, Publish, RelayChoice } from './contract'

export type EngineSetup = {
  transport: Transport
  threadsFor(owner: Identity): CurveThreads
  archiveThreads: ConsoleSetup['archiveThreads']
  publish: Publish
  build: ConsoleSetup['build']
  /** For an error that the engine cannot recover from. */
  onCrash(error: unknown): void
}

type Open = { path: string; owner: Identity; console: OwnerConsole; close(): void }

/** Opens and closes an owner's console, routes calls to it, and rebuilds its database when that is damaged. */
export class Engine {
  #open?: Open
  #relays?: RelayChoice

  constructor(readonly setup: EngineSetup) {}

  async call(name: keyof EngineCalls, args: unknown): Promise<unknown> {
    const open = this.#open
    const handlers: Partial<Record<string, (args: never) => unknown>> =
      name in this.#control ? this.#control : (open?.console.calls ?? {})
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
      this.#open?.console.setRelays(choice)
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
    const { transport, publish, threadsFor, archiveThreads, build } = this.setup
    checkNotLost(path)
    const [signer, vault, stopping] = [signerOf(owner), new Vault(owner.secretKey), new AbortController()]
    const store = new Store(path, vault, signer)
    const close = (): void => {
      stopping.abort()
      store.close()
      vault.wipe()
    }
    try {
      markCreated(path)
      const { signal } = stopping
      const onFailure = (error: unknown): void => (signal.aborted ? undefined : this.#recover(this.#open, error))
      const parts = { store, signer, transport, publish, archiveThreads, build, signal, onFailure }
      this.#open = { path, owner, close, console: openConsole({ ...parts, threads: threadsFor(owner) }) }
    } catch (error) {
      close()
      throw error
    }
    if (this.#relays) this.#open.console.setRelays(this.#relays)
  }

  #recover(open: Open | undefined, error: unknown): void {
    if (!open || open !== this.#open) return
    if (!isDamaged(error)) return this.setup.onCrash(error)
    this.#open = undefined
    try {
      open.close()
      this.#rebuild(open.path, open.owner)
    } catch (failure) {
      this.setup.onCrash(failure)
    }
  }

  #rebuild(path: string, owner: Identity): void {
    const aside = setAside(path)
    const fresh = new Store(path, new Vault(owner.secretKey), signerOf(owner))
    const keptDecisions = salvage(aside, fresh.db, (sealed) => fresh.vault.open(sealed), IRREPLACEABLE)
    fresh.close()
    this.#start(path, owner)
    const decisions = keptDecisions
      ? 'Unsent decisions were kept.'
      : 'A decision that had not been sent may be lost; its draft is then pending again.'
    this.setup.publish('log', 'The database was damaged and has been set aside.')
    this.setup.publish(
      'notice',
      `The local database was damaged, and is being rebuilt from your relays. ${decisions}${aside ? ` The old file is at ${aside}.` : ''}`,
    )
  }

  /** The relays belong to the owner who is leaving: the next must not sign in to them unasked. */
  #close(): void {
    if (!this.#open) return
    this.#open.console.saveQueue()
    this.#open.close()
    this.#open.owner.secretKey.fill(0)
    this.#open = this.#relays = undefined
  }
}
