import { FIELDS } from '../../shared/protocol/drafts/fields'
import { REPORT_LIMITS } from '../../shared/protocol/control/report'
import { defaultStateDir } from '../state/disk'
import { Activity } from './activity'
import { hexOf, readCredentials, readRelayUrl, requireOwner, type AgentOptions, type Credentials } from './credentials'
import { LiveFeed } from './live-feed'
import { Memory } from './memory'
import { Proposer } from './proposer'
import { RelayClient } from './relay-client'
import { Reporter } from './reporter'
import { RevocationGuard } from './revocation'
import { SignedReader } from './signed'
import { Sync } from './sync'
import type * as T from './types'
import { Verdicts } from './verdicts'

export type DraftingOptions = AgentOptions & {
  /** For each attempt at a request. The default is 30 s. */
  timeoutMs?: number
  /** For each attempt to connect. The default is 15 s. */
  connectTimeoutMs?: number
  /** Hears of trouble that stops nothing, such as a lost connection. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void
}

/** Hundreds of waits may meet the same trouble, again and again. */
function withoutRepeats(warn: (message: string) => void): (message: string) => void {
  let last: string | undefined
  return (message) => {
    if (message !== last) warn((last = message))
  }
}

/** One key on one relay. It holds a connection only while it waits or watches, so it needs no closing. */
export class Agent {
  /** In hex, as is `owner`. */
  readonly pubkey: string
  readonly owner?: string
  readonly relay: string
  /** The name under which it joined on this computer. */
  readonly name?: string
  /** Absent when it keeps no journal. */
  readonly stateDir?: string
  readonly #credentials: Credentials
  readonly #activity: Activity
  readonly #reporter: Reporter
  readonly #reader: SignedReader
  readonly #verdicts: Verdicts
  readonly #proposer: Proposer
  readonly #rethrow: (error: unknown) => never
  #lastProposal: Promise<unknown> = Promise.resolve()

  constructor(options: DraftingOptions = {}) {
    const { stateDir = defaultStateDir(), timeoutMs, connectTimeoutMs = 15_000 } = options
    const warn = withoutRepeats(options.onWarning ?? process.emitWarning)
    const credentials = (this.#credentials = readCredentials(options, warn))
    const { identity, authTag, owner, joined } = credentials
    this.pubkey = identity.pubkey
    this.owner = owner
    this.relay = readRelayUrl(options.relay, credentials)
    this.name = joined?.name
    this.stateDir = stateDir || undefined

    const memory = new Memory(credentials, this.stateDir, warn)
    const client = new RelayClient({ url: this.relay, signer: memory.signer, authTag, timeoutMs, connectTimeoutMs })
    const activity = (this.#activity = new Activity(credentials, this.stateDir))
    const sync = new Sync(client, memory, owner)
    const reporter = (this.#reporter = new Reporter(sync, activity))
    const guard = new RevocationGuard(memory, activity, this.relay)
    const feed = new LiveFeed(sync, warn)
    this.#reader = new SignedReader({ sync, feed, activity, reporter, guard }, warn)
    this.#verdicts = new Verdicts({ sync, feed, activity, reporter, guard }, warn)
    this.#proposer = new Proposer({ credentials, sync, feed, activity, guard })
    this.#rethrow = guard.rethrow
  }

  /**
   * Asks for a change to this agent. It resolves once the relay has the draft, which is no approval. If the owner has
   * already approved all of it, nothing is sent, and it gives nothing.
   */
  propose(change: T.Change, options: T.ProposeOptions = {}): Promise<T.Draft | undefined> {
    return this.#inTurn(() => this.#proposer.own(change, options))
  }

  /** Asks for a change to one of this agent's files. Nothing on disk is read or written. */
  proposeFile(change: T.FileChange, options: T.ProposeOptions = {}): Promise<T.Draft> {
    return this.#inTurn(() => this.#proposer.file(change, options))
  }

  /** Asks to be taken on under this name and prompt or, from an agent that has another name, for a new agent. */
  proposeCreate(request: T.CreateRequest, options: T.ProposeOptions = {}): Promise<T.Draft> {
    return this.#inTurn(() => this.#proposer.fields('create', request, options))
  }

  /** Asks for a change to the agent named `agentName`. */
  proposeUpdate(request: T.UpdateRequest, options: T.ProposeOptions = {}): Promise<T.Draft> {
    return this.#inTurn(() => this.#proposer.fields('update', request, options))
  }

  /** Newest first. With the owner's key, the drafts of all their agents. */
  listDrafts(options: T.ListOptions = {}): Promise<T.Draft[]> {
    return this.#verdicts.list(options).catch(this.#rethrow)
  }

  /** What has become of a draft so far. */
  status(draft: T.DraftRef, { signal }: T.Abortable = {}): Promise<T.Draft> {
    return this.#verdicts.status(draft, signal).catch(this.#rethrow)
  }

  /** Resolves once the draft is no longer pending, through any number of lost connections. An abort rejects. */
  waitForVerdict(draft: T.DraftRef, { signal }: T.Abortable = {}): Promise<T.Draft> {
    return this.#verdicts.wait(draft, signal).catch(this.#rethrow)
  }

  /** Takes a pending draft back, and gives its state: a draft that was answered first stays `resolved`. */
  withdraw(draft: T.DraftRef, { signal }: T.Abortable = {}): Promise<T.Draft> {
    return this.#verdicts.withdraw(draft, signal).catch(this.#rethrow)
  }

  /** All that the owner has signed for this key: its fields and its files. */
  async signed(options: T.SignedOptions = {}): Promise<T.Signed> {
    requireOwner(this.#credentials)
    return this.#reader.read(options).catch(this.#rethrow)
  }

  /** Yields all that is signed, now and after each change, until the signal aborts or the loop is left. */
  async *watchSigned(options: T.WatchOptions = {}): AsyncGenerator<T.Signed, void> {
    requireOwner(this.#credentials)
    try {
      yield* this.#reader.watch(options)
    } catch (error) {
      this.#rethrow(error)
    }
  }

  /** The fields that the owner has approved for this key. One that no acceptance has set is absent. */
  async configuration({ fields = FIELDS, ...options }: T.ConfigurationOptions = {}): Promise<T.Settings> {
    return this.#reader.narrowed(await this.signed(options), fields)
  }

  /** Yields the configuration now and after each change, until the signal aborts or the loop is left. */
  async *watchConfiguration(watching: T.WatchConfigurationOptions = {}): AsyncGenerator<T.Settings, void> {
    let last: string | undefined
    for await (const signed of this.watchSigned(watching)) {
      const configuration = this.#reader.narrowed(signed, watching.fields ?? FIELDS)
      const text = JSON.stringify(configuration)
      if (text !== last) yield configuration
      last = text
    }
  }

  /** Tells the owner which watched files cannot be sent for review. The list replaces the one before. */
  setSkippedFiles(files: readonly T.SkippedFile[]): void {
    const some = files.slice(0, REPORT_LIMITS.skipped)
    const skipped = some.map(({ path, size, reason }) => ({ path, bytes: size, cause: reason }))
    this.#activity.update(({ report }) => (report.skipped = skipped))
    this.#reporter.reportSoon()
  }

  /** Reports now, and fails if the relay does not take it. Reading the settings reports by itself, and never fails. */
  report({ signal }: T.Abortable = {}): Promise<void> {
    return this.#reporter.report({ signal }).catch(this.#rethrow)
  }

  /** Fails, with the cause, unless the relay lets this key read and wait, and the key is not revoked. It writes nothing. */
  checkConnection({ signal }: T.Abortable = {}): Promise<void> {
    return this.#reader.checkConnection(signal).catch(this.#rethrow)
  }

  /** For a program that acts as this agent. They include its secret key. */
  variables(): Record<'BUZZ_RELAY_URL' | 'BUZZ_PRIVATE_KEY' | 'BUZZ_AUTH_TAG', string> {
    const { identity, authTag } = this.#credentials
    const tag = authTag ? JSON.stringify(authTag) : ''
    return { BUZZ_RELAY_URL: this.relay, BUZZ_PRIVATE_KEY: hexOf(identity.secretKey), BUZZ_AUTH_TAG: tag }
  }

  /** One proposal at a time, so that each sees the drafts before it. */
  #inTurn<Outcome>(propose: () => Promise<Outcome>): Promise<Outcome> {
    const proposal = this.#lastProposal.then(propose)
    this.#lastProposal = proposal.catch(() => undefined)
    return proposal.catch(this.#rethrow)
  }
}
