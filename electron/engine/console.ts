import type { Handlers } from '../../shared/api/calls'
import type { Transport } from '../../shared/node/relay/transport'
import { ok } from '../../shared/protocol/base/result'
import { isHex64 } from '../../shared/protocol/events/event'
import { valuesIn } from '../../shared/protocol/drafts/request'
import { sha256Hex } from '../../shared/protocol/events/signatures'
import type { Signer } from '../../shared/protocol/events/signer'
import { chatHandlers } from './chat/chat'
import type { FeatureCalls, Publish, RelayChoice } from './contract'
import type { CurveThreads } from './ingest/curve-work'
import { Ingest } from './ingest/ingest'
import { placeOf } from './model/examination'
import { Folding } from './model/folding'
import { Notifier } from './model/notifier'
import { Queue } from './model/queue'
import { Rosters } from './model/rosters'
import { decide, previewDecision } from './outbox/decide'
import { RosterChanges } from './outbox/roster-changes'
import { Outbox } from './outbox/outbox'
import { previewChange, signChange } from './outbox/own-change'
import { saving } from './store/saving'
import type { Store } from './store/store'
import { describeAgent, listAgents } from './views/agents'
import { historyHandlers } from './views/history/handlers'
import { reviewOf } from './views/review'
import { InboxPublisher } from './views/topics'

export type ConsoleSetup = {
  store: Store
  signer: Signer
  transport: Transport
  threads: CurveThreads
  archiveThreads: Parameters<typeof historyHandlers>[0]['archiveThreads']
  publish: Publish
  /** Differs for each build of the engine. */
  build: string
  /** Aborts just before the store closes. */
  signal: AbortSignal
  /** For an error outside any call. A damaged database gets rebuilt; anything else restarts the engine. */
  onFailure(error: unknown): void
}

export type OwnerConsole = {
  calls: Handlers<FeatureCalls>
  setRelays(choice: RelayChoice): void
  wake(): void
  /** Call it just before closing. */
  saveQueue(): void
}

/** The window's key for unsent work can hold a file's name, which must not reach the disk in the clear. */
const workId = (key: string): string => (isHex64(key) ? key : sha256Hex(key))

/** Joins the parts of one owner's engine, and publishes the queue as it was stored. It throws if that cannot be read. */
export function openConsole(setup: ConsoleSetup): OwnerConsole {
  const { store, signer, transport, threads, archiveThreads, publish, build, signal, onFailure } = setup
  const model = { store, queue: new Queue(store), rosters: new Rosters(store) }
  const ingest = new Ingest({ store, signer, transport, threads, signal, onFailure })
  const folding = new Folding(store, signal, {
    isIngestBusy: () => !ingest.isSettled,
    listenToIngest: (listener) => ingest.listen(listener),
    onFailure,
  })
  const caughtUp = (): Promise<void> => ingest.settled().then(() => folding.finished())
  const outbox = new Outbox({ model, relays: ingest, signer, caughtUp, signal, onFailure })
  const rosterChanges = new RosterChanges(model, signer, () => ingest.urls)
  const notifier = new Notifier(model, signal, {
    settled: () => ingest.settled(),
    tell: (drafts) => publish('arrivals', drafts),
    onFailure,
  })
  const topics = new InboxPublisher({ model, ingest, outbox, publish, signal, onFailure })
  const roster = () => model.rosters.signed
  const lastQueue = saving('', () => store.writeReplaceable(() => store.lastQueue.take(build)))
  topics.start(lastQueue.ok ? lastQueue.value : undefined)

  /** The window has the new queue before it has the answer to its call. */
  function shown<Answer>(answer: Answer): Answer {
    topics.flush()
    return answer
  }

  function wake(): void {
    ingest.wake()
    outbox.wake()
    store.changes.other()
  }

  const calls: Handlers<FeatureCalls> = {
    review: (choice) => reviewOf(model, choice, topics.isProvisional),
    revision: ({ id }) => {
      const request = placeOf(model, id)?.draft.payload.request
      return request ? valuesIn(request) : null
    },
    rejected: () => topics.queue.rejected(),
    decide: (request) => shown(decide(model, ingest.urls, request)),
    previewDecision: (request) => previewDecision(model, ingest.urls, request),
    undo: ({ batch }) => shown(outbox.undo(batch)),
    postpone: ({ batch }) => outbox.postpone(batch),
    dismissDecisions: ({ ids }) => outbox.dismiss(ids),
    saveWork: ({ key, work }) => {
      const saved = saving('Your edit', () =>
        work === null ? store.work.delete(workId(key)) : store.work.set(workId(key), work),
      )
      return saved.ok ? ok(null) : saved
    },
    savedWork: ({ key }) => store.work.get(workId(key)) ?? null,
    retryRelays: wake,

    agents: () => listAgents(model),
    agent: ({ key }) => describeAgent(model, ingest, key),
    previewChange: (request) => previewChange(model, request),
    signChange: (request) => shown(signChange(model, request)),
    inviteAgent: (typed) => shown(rosterChanges.inviteAgent(typed)),
    invite: ({ agent, relay }) => rosterChanges.invite(agent, relay),
    attest: (typed) => shown(rosterChanges.attest(typed)),
    revoke: ({ agent, replace }) => shown(rosterChanges.revoke(agent, replace)),
    mute: ({ pubkey, muted }) => shown(rosterChanges.mute(pubkey, muted)),

    ...historyHandlers({ store, signer, roster, ingest, archiveThreads, signal, publish, onFailure }),
    ...chatHandlers({ store, signer, transport, relays: ingest, roster, caughtUp, publish, signal, onFailure }),
  }

  return {
    calls,
    wake,
    saveQueue() {
      try {
        store.changes.announce()
        store.writeReplaceable(() => store.lastQueue.save(build, topics.wholeQueue()))
      } catch {
        // Nothing may keep the console from closing. The next launch then builds the rows, and meets the same trouble.
      }
    },
    // The first choice comes once the window is drawn, so the work that can wait starts here.
    setRelays(choice) {
      ingest.choose(choice)
      folding.start()
      notifier.start()
    },
  }
}
