import { DRAFT_KIND } from '../../shared/protocol/drafts/envelope'
import { FIELDS, type Action, type Field } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { DELETION_KIND } from '../../shared/protocol/events/event'
import { signEvent } from '../../shared/protocol/events/signatures'
import { backoffMs, pause } from '../../shared/protocol/base/time'
import { approvedSettings } from './approved'
import { AgentError, explained } from './errors'
import { defaultStateDir, Journal } from './journal'
import { Link } from './link'
import { readIdentity, readRelayUrl, type AgentOptions } from './options'
import { canonicalUuid, readUuid } from './proposal'
import { propose } from './propose'
import { Records, type Served } from './records'
import type { Abortable, ConfigurationOptions, CreateRequest, Draft, DraftRef, ListOptions } from './types'
import type { ProposeOptions, Settings, UpdateRequest } from './types'

export const UNKNOWN_REQUEST = 'unknown request_id'

export type DraftingOptions = AgentOptions & {
  /** The journal's folder, or `false` for none. Defaults to `COUNTERSIGN_STATE_DIR`, then `~/.local/state/countersign`. */
  stateDir?: string | false
  /** For each attempt at a request. The default is 30 s. */
  timeoutMs?: number
  /** For each attempt to connect. The default is 15 s. */
  connectTimeoutMs?: number
  /** Hears of trouble that stops nothing, such as a lost connection. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void
}

const rethrow = (error: unknown): never => {
  throw explained(error)
}

/** One key's drafts on one relay. It holds a connection only while it waits or watches, so it needs no closing. */
export class Agent {
  /** In hex, as is `owner`, which comes from the auth tag. */
  readonly pubkey: string
  readonly owner?: string
  readonly #link: Link
  readonly #records: Records
  readonly #warn: (message: string) => void
  #lastProposal: Promise<unknown> = Promise.resolve()

  constructor(options: DraftingOptions = {}) {
    const credentials = readIdentity(options)
    const { stateDir = defaultStateDir(), timeoutMs, connectTimeoutMs = 15_000, onWarning } = options
    this.pubkey = credentials.identity.pubkey
    this.owner = credentials.owner
    let lastWarning: string | undefined
    this.#warn = (message) => {
      if (message !== lastWarning) (onWarning ?? process.emitWarning)((lastWarning = message))
    }
    this.#link = new Link({ ...credentials, url: readRelayUrl(options.relay), timeoutMs, connectTimeoutMs })
    const journal = stateDir && this.owner ? new Journal(stateDir, this.pubkey, this.#warn) : undefined
    this.#records = new Records(this.#link, journal)
  }

  /** Asks to be taken on under this name and prompt. It resolves once the relay has the draft, which is no approval. */
  proposeCreate(request: CreateRequest, options: ProposeOptions = {}): Promise<Draft> {
    return this.#proposeInTurn('create', request, options)
  }

  /** Asks for a change to the agent named `agentName`. */
  proposeUpdate(request: UpdateRequest, options: ProposeOptions = {}): Promise<Draft> {
    return this.#proposeInTurn('update', request, options)
  }

  /** Newest first. With the owner's key, the drafts of all their agents. */
  async listDrafts({ channelId, pendingOnly, limit = Infinity, signal }: ListOptions = {}): Promise<Draft[]> {
    const channel = channelId === undefined ? undefined : readUuid(channelId, 'channel')
    const isSought = (payload: DraftPayload): boolean => !channel || canonicalUuid(payload.channelId) === channel
    const records = this.#records
    // The newest pages may be enough for a plain listing, but a pending draft can lie behind any number of others.
    const isEnough = (served: Served): boolean =>
      !pendingOnly && [...served].filter((id) => records.ledger.draft(id, isSought)).length >= limit
    const served = await records.readDrafts(isEnough, signal).catch(rethrow)
    const entries = [...records.ledger.drafts(isSought)].slice(0, pendingOnly ? Infinity : limit)
    const drafts = await records.describe(entries, served, signal).catch(rethrow)
    return drafts.filter(({ status }) => !pendingOnly || status === 'pending').slice(0, limit)
  }

  /** What has become of a draft so far. */
  status(draft: DraftRef, { signal }: Abortable = {}): Promise<Draft> {
    return this.#status(draft, signal).catch(rethrow)
  }

  /** Resolves once the draft is no longer pending, through any number of lost connections. An abort rejects. */
  async waitForVerdict(draft: DraftRef, { signal }: Abortable = {}): Promise<Draft> {
    const first = await this.#statusOnceReachable(draft, signal)
    if (first.status !== 'pending') return first
    const { follow } = await import('./socket')
    const states = follow(this.#link.options, {
      filters: [this.#records.answersFilter, { kinds: [DELETION_KIND], '#e': [first.eventId] }],
      onEvent: (raw) => this.#records.ledger.add(raw),
      read: (_, connected) => this.#status(first, connected),
      changesAtMs: (first.expiresAt ?? Infinity) * 1000,
      onProblem: this.#warn,
      signal,
    })
    try {
      for await (const state of states) if (state.status !== 'pending') return state
    } catch (error) {
      rethrow(error)
    }
    throw signal?.reason
  }

  /** Takes a pending draft back, and gives its state: a draft that was answered first stays `resolved`. */
  async withdraw(draft: DraftRef, { signal }: Abortable = {}): Promise<Draft> {
    const before = await this.status(draft, { signal })
    if (before.status !== 'pending') return before
    const tags = [
      ['e', before.eventId],
      ['k', String(DRAFT_KIND)],
    ]
    const deletion = signEvent({ kind: DELETION_KIND, tags }, this.#link.options.identity)
    try {
      await this.#link.publish(deletion, signal)
      this.#records.keep([deletion])
    } catch (error) {
      // The relay refuses if the owner's answer, or another withdrawal, came in between.
      const after = await this.status(before, { signal })
      return after.status === 'pending' ? rethrow(error) : after
    }
    return this.status(before, { signal })
  }

  /** What the owner has approved for this key. A field that no accepted draft has set is absent. */
  configuration({ fields = FIELDS, signal }: ConfigurationOptions = {}): Promise<Settings> {
    return this.#configuration(fields, true, signal).catch(rethrow)
  }

  /** Yields the configuration now and after each change, until the signal aborts or the loop is left. */
  async *watchConfiguration({ fields = FIELDS, signal }: ConfigurationOptions = {}): AsyncGenerator<Settings, void> {
    this.#requireOwner()
    const { follow } = await import('./socket')
    const configurations = follow(this.#link.options, {
      filters: [this.#records.answersFilter],
      onEvent: (raw) => this.#records.ledger.add(raw),
      read: (isAfterGap, connected) => this.#configuration(fields, isAfterGap, connected),
      onProblem: this.#warn,
      signal,
    })
    let last: string | undefined
    try {
      for await (const configuration of configurations) {
        const text = JSON.stringify(configuration)
        if (text !== last) yield configuration
        last = text
      }
    } catch (error) {
      rethrow(error)
    }
  }

  /** One at a time, so that each sees the drafts before it. */
  #proposeInTurn(action: Action, request: object, options: ProposeOptions): Promise<Draft> {
    const proposal = this.#lastProposal.then(() =>
      propose(this.#records, this.#requireOwner(), action, request, options),
    )
    this.#lastProposal = proposal.catch(() => undefined)
    return proposal.catch(rethrow)
  }

  async #statusOnceReachable(draft: DraftRef, signal?: AbortSignal): Promise<Draft> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.status(draft, { signal })
      } catch (error) {
        if (!(error instanceof AgentError) || !error.retryable) throw error
        this.#warn(`${error.message} Trying again.`)
        await pause(backoffMs(failures), signal)
      }
    }
  }

  #requireOwner(): string {
    if (this.owner) return this.owner
    const fix = 'The owner makes one under "Add agent" in the console, from this public key'
    throw new AgentError('auth_error', `agent draft requests require BUZZ_AUTH_TAG. ${fix}: ${this.pubkey}`)
  }

  async #configuration(fields: readonly Field[], fromRelay: boolean, signal?: AbortSignal): Promise<Settings> {
    const answers = await this.#records.readAnswers(this.#requireOwner(), fromRelay, signal)
    return approvedSettings(this.#records.ledger, answers, fields)
  }

  async #status(ref: DraftRef, signal?: AbortSignal): Promise<Draft> {
    const records = this.#records
    const [entry, served] = await records.find(ref, signal)
    const [draft] = await records.describe(entry ? [entry] : [], served, signal)
    if (!draft) throw new AgentError('user_error', UNKNOWN_REQUEST)
    return draft
  }
}
