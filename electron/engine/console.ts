import type { Handlers } from '../../shared/api/calls'
import type { InboxCalls } from '../../shared/api/inbox'
import type { Transport } from '../../shared/node/relay/transport'
import { isWriteFailure } from '../../shared/node/sqlite/database'
import { Courier } from './outbox/courier'
import { decide } from './outbox/decide'
import { Outbox, saving } from './outbox/outbox'
import { decisionViews, spentDecisions } from './outbox/views'
import { addAgent, describeAgent, listAgents } from './model/agents'
import { Arrivals } from './model/arrivals'
import { Inbox } from './model/inbox'
import { listRejected } from './model/rejected'
import { examine } from './model/review'
import { Rosters } from './model/rosters'
import type { Store } from './store/store'
import type { CheckThreads } from './ingest/check'
import { Filing } from './ingest/filing'
import { Intake, type Stored } from './ingest/intake'
import { Latch } from './ingest/latch'
import { RelaySet } from './ingest/relay-set'
import { Strangers } from './ingest/strangers'
import { changesOnly } from './changes-only'
import type { EngineContext } from './context'
import type { Publish } from './contract'
import { Folding } from './folding'
import { Pacer } from './pacer'

export type ConsoleSetup = {
  store: Store
  transport: Transport
  threads: CheckThreads
  archiveThreads: EngineContext['archiveThreads']
  publish: Publish
  onFailure(error: unknown): void
}

const LONGEST_TIMER_MS = 3_600_000

/** One owner's open console. It joins the parts: relays, intake, store, views, outbox, and back to the relays. */
export class OwnerConsole {
  readonly relays: RelaySet
  readonly context: EngineContext
  readonly #stopping = new AbortController()
  readonly #latch = new Latch()
  readonly #listeners: (() => void)[] = []
  readonly #publishIfNew: Publish
  readonly #pacer = new Pacer(() => this.#guarded(() => this.#refresh()))
  readonly #strangers: Strangers
  readonly #intake: Intake
  readonly #folding: Folding
  readonly #inbox: Inbox
  readonly #courier: Courier
  readonly #arrivals: Arrivals
  #hasDataChanged = true
  #wasVerified = false
  #refusals = 0
  #revision = 0
  #expiry?: ReturnType<typeof setTimeout>

  constructor(readonly setup: ConsoleSetup) {
    const { store, transport, threads, archiveThreads, publish, onFailure } = setup
    const { signal } = this.#stopping
    this.#publishIfNew = changesOnly(publish)
    const onChange = (): void => this.#changed(false)
    const outbox = new Outbox(store, () => this.#changed(true))
    const rosters = new Rosters(store, outbox)
    const strangers = (this.#strangers = new Strangers(store))
    const inbox = (this.#inbox = new Inbox(store, outbox, rosters))
    const onProgress = (stored: Stored): void => {
      this.#changed(stored !== 'nothing')
      if (stored === 'urgent') this.#pacer.request(false)
      this.#folding.proceed()
    }
    const intake = (this.#intake = new Intake(store, new Filing(store, strangers), threads, signal, {
      onProgress,
      onFailure,
    }))
    const guarded = (work: () => void): void => this.#guarded(work)
    this.#folding = new Folding(store, intake, {
      onChange: () => this.#changed(true, store.configurations.isBehind),
      guarded,
    })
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
    this.#folding.start()
    if (!this.setup.store.relays.hasAny) this.#intake.warmUp()
  }

  readonly calls: Handlers<InboxCalls> = {
    review: (choice) => {
      const sender = this.setup.store.drafts.get(choice.id)?.agent
      if (sender) this.#folding.hurry(sender)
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
    this.#folding.stop()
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

  #changed(hasDataChanged: boolean, isMoreComing = false): void {
    if (this.#stopping.signal.aborted) return
    if (hasDataChanged) {
      this.#hasDataChanged = true
      this.#inbox.forget()
      this.#inbox.rosters.forget()
    }
    this.#pacer.request(isMoreComing || !this.#intake.isIdle)
    if (this.#intake.isIdle) queueMicrotask(() => this.#guarded(() => this.#latch.poke()))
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
