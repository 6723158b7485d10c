import type { Handlers } from '../../shared/ipc'
import type { InboxCalls, InboxTopics } from '../../shared/ipc/inbox'
import type { Transport } from '../../shared/nostr/transport'
import { isWriteFailure } from '../../shared/sqlite/database'
import { Courier } from '../decisions/courier'
import { decide } from '../decisions/decide'
import { Outbox, saving } from '../decisions/outbox'
import { decisionViews, spentDecisions } from '../decisions/views'
import { addAgent, describeAgent, listAgents } from '../review/agents'
import { Arrivals } from '../review/arrivals'
import { Inbox } from '../review/inbox'
import { listRejected } from '../review/rejected'
import { examine } from '../review/review'
import { Rosters } from '../review/rosters'
import type { Store } from '../store/store'
import type { CheckThreads } from '../sync/check'
import { Filing } from '../sync/filing'
import { Intake, type Stored } from '../sync/intake'
import { Latch } from '../sync/latch'
import { RelaySet } from '../sync/relay-set'
import { Strangers } from '../sync/strangers'
import type { EngineContext } from './context'
import type { Publish } from './contract'
import { Pacer } from './pacer'

export type ConsoleSetup = {
  store: Store
  transport: Transport
  threads: CheckThreads
  archiveThreads: EngineContext['archiveThreads']
  publish: Publish
  onFailure(error: unknown): void
}

const FOLDS_PER_TURN = 200
/** Enough of one sender's latest acceptances to find its current prompt while the rest are still being folded. */
const FOLDS_PER_REVIEW = 20
/** Folding that the last run left undone waits until the window has been drawn. */
const FIRST_SCREEN_MS = 500
/** After a long sync, "Up to date" goes out before the folding begins. */
const STATUS_FIRST_MS = 60
const LONGEST_TIMER_MS = 3_600_000
const RETRY_WRITE_MS = 5000

/** One owner's open console. It joins the parts: relays, intake, store, views, outbox, and back to the relays. */
export class OwnerConsole {
  readonly relays: RelaySet
  readonly context: EngineContext
  readonly #stopping = new AbortController()
  readonly #latch = new Latch()
  readonly #listeners: (() => void)[] = []
  readonly #published = new Map<keyof InboxTopics, string>()
  readonly #pacer = new Pacer(() => this.#guarded(() => this.#refresh()))
  readonly #strangers: Strangers
  readonly #intake: Intake
  readonly #inbox: Inbox
  readonly #courier: Courier
  readonly #arrivals: Arrivals
  #hasDataChanged = true
  #wasVerified = false
  #refusals = 0
  #revision = 0
  #expiry?: ReturnType<typeof setTimeout>
  #folding?: ReturnType<typeof setTimeout>

  constructor(readonly setup: ConsoleSetup) {
    const { store, transport, threads, archiveThreads, publish, onFailure } = setup
    const { signal } = this.#stopping
    const onChange = (): void => this.#changed(false)
    const outbox = new Outbox(store, () => this.#changed(true))
    const rosters = new Rosters(store, outbox)
    const strangers = (this.#strangers = new Strangers(store))
    const inbox = (this.#inbox = new Inbox(store, outbox, rosters))
    const onProgress = (stored: Stored): void => {
      this.#changed(stored !== 'nothing')
      if (stored === 'urgent') this.#pacer.request(false)
      if (intake.isIdle && intake.progress.checked > FOLDS_PER_TURN) this.#foldAfter(STATUS_FIRST_MS)
      else this.#fold()
    }
    const intake: Intake = (this.#intake = new Intake(store, new Filing(store, strangers), threads, signal, {
      onProgress,
      onFailure,
    }))
    const channelsInQueue = (): Set<string> => inbox.view.channels
    const relays = (this.relays = new RelaySet({
      store,
      intake,
      strangers,
      transport,
      channelsInQueue,
      onChange,
      onFailure,
    }))
    const verified = (until = signal): Promise<void> => this.#latch.until(() => this.#isVerified, until)
    this.#courier = new Courier({ outbox, relays, rosters, verified }, signal, { onChange, onFailure })
    this.#arrivals = new Arrivals(
      inbox,
      () => relays.isSettled,
      (arrivals) => publish('arrivals', arrivals),
    )
    this.context = {
      ...{ store, publish, transport, signal, intake, archiveThreads, verified, onFailure },
      roster: () => rosters.signed,
      relayUrls: () => relays.urls,
      connection: (url) => relays.live(url)?.connection,
      onChange: (listener) => void this.#listeners.push(listener),
    }
  }

  /** Publishes the queue as it was stored. It throws if that cannot be read. */
  start(): void {
    this.#refresh()
    const { configurations, relays } = this.setup.store
    if (configurations.isBehind) this.#foldAfter(FIRST_SCREEN_MS)
    if (!relays.hasAny) this.#intake.warmUp()
  }

  readonly calls: Handlers<InboxCalls> = {
    review: (choice) => {
      const sender = this.setup.store.drafts.get(choice.id)?.agent
      if (sender) this.#foldSome(FOLDS_PER_REVIEW, sender)
      return examine(this.#inbox, choice, !this.#isVerified)?.review ?? null
    },
    decide: (request) => this.#shown(decide(this.#inbox, request)),
    undo: ({ batch }) => this.#shown(this.#inbox.outbox.undo(batch)),
    dismissDecisions: ({ draftIds }) => {
      const { outbox } = this.#inbox
      for (const decision of draftIds.flatMap((id) => outbox.get(id) ?? []))
        if (decision.state !== 'waiting') outbox.update(decision, { isDismissed: true })
    },
    mute: ({ pubkey, muted }) => {
      this.setup.store.senders.update(pubkey, { isMuted: muted })
      this.#shown(undefined)
    },
    rejected: () => listRejected(this.#inbox),
    agents: () => listAgents(this.#inbox),
    agent: ({ key }) => describeAgent(this.#inbox, key),
    attest: ({ publicKey, name }) => this.#shown(addAgent(this.setup.store, publicKey, name, this.relays.urls)),
    retryRelays: () => this.wake(),
  }

  wake(): void {
    this.relays.wake()
    this.#changed(true)
  }

  close(): void {
    this.#stopping.abort()
    this.relays.stop()
    this.#pacer.stop()
    this.#arrivals.stop()
    clearTimeout(this.#expiry)
    clearTimeout(this.#folding)
    this.setup.store.close()
  }

  get #isVerified(): boolean {
    return this.relays.isSettled && !this.setup.store.configurations.isBehind
  }

  /** The window has the new queue before it has the answer to its call. */
  #shown<T>(answer: T): T {
    this.#changed(true)
    this.#refresh()
    return answer
  }

  #changed(hasDataChanged: boolean): void {
    if (this.#stopping.signal.aborted) return
    if (hasDataChanged) {
      this.#hasDataChanged = true
      this.#inbox.forget()
      this.#inbox.rosters.forget()
    }
    this.#pacer.request(!this.#intake.isIdle)
    if (this.#intake.isIdle) queueMicrotask(() => this.#guarded(() => this.#latch.poke()))
  }

  /** Decrypting old acceptances waits until every signature is checked, and takes turns with the window's calls. */
  #fold(): void {
    if (this.#folding || !this.#intake.isIdle) return
    if (!this.setup.store.configurations.isBehind) return
    this.#foldAfter(this.#foldSome(FOLDS_PER_TURN) ? 0 : RETRY_WRITE_MS)
  }

  /** False when nothing was left to fold, or the disk would not take it. */
  #foldSome(most: number, sender?: string): boolean {
    const { store } = this.setup
    if (!store.configurations.isBehind) return false
    const folded = saving('', () => store.writeReplaceable(() => store.configurations.catchUp(most, sender)))
    if (folded.ok && folded.value) this.#changed(true)
    return folded.ok && folded.value
  }

  #foldAfter(ms: number): void {
    this.#folding ??= setTimeout(() => {
      this.#folding = undefined
      this.#guarded(() => this.#fold())
    }, ms)
  }

  #refresh(): void {
    const { outbox } = this.#inbox
    const wasVerified = this.#wasVerified
    this.#wasVerified = this.#isVerified
    this.#courier.proceed()
    const spent = spentDecisions(this.#courier)
    if (spent.length > 0) saving('', () => outbox.remove(spent))

    // The queue goes out first, so that "Up to date" is never shown beside an older count.
    if (this.#hasDataChanged || this.#strangers.refusals !== this.#refusals) {
      this.#refusals = this.#strangers.refusals
      this.#publishIfNew('queue', this.#inbox.queue(this.#strangers.leftOutCount))
      this.#watchExpiry()
    }
    this.#publishIfNew('decisions', decisionViews(this.#courier))
    this.relays.poke()
    this.#publishIfNew('sync', this.relays.state)
    if (this.#hasDataChanged || wasVerified !== this.#wasVerified) this.setup.publish('revision', ++this.#revision)
    this.#hasDataChanged = false
    this.#latch.poke()
    this.#arrivals.consider()
    for (const listener of this.#listeners) listener()
  }

  #publishIfNew<Name extends keyof InboxTopics>(name: Name, value: InboxTopics[Name]): void {
    const text = JSON.stringify(value)
    if (text !== this.#published.get(name)) this.setup.publish(name, value as never)
    this.#published.set(name, text)
  }

  #watchExpiry(): void {
    clearTimeout(this.#expiry)
    const next = this.#inbox.view.drafts.reduce(
      (soonest, { expiresAt }) => Math.min(soonest, expiresAt ?? Infinity),
      Infinity,
    )
    if (next < Infinity)
      this.#expiry = setTimeout(() => this.#changed(true), Math.min(next * 1000 - Date.now() + 1, LONGEST_TIMER_MS))
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#stopping.signal.aborted) work()
    } catch (error) {
      if (!isWriteFailure(error)) this.setup.onFailure(error)
    }
  }
}
