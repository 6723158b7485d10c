import { RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { fail, type Result } from '../../../shared/protocol/base/result'
import { revocationSlot } from '../../../shared/protocol/control/notes'
import type { Signer } from '../../../shared/protocol/events/signer'
import type { Ingest } from '../ingest/ingest'
import type { Model } from '../model/examination'
import { isPastUndoing, UNDO_MS, undoMsLeft, type Decision, type Revocation } from '../store/decision'
import { saving } from '../store/saving'
import { jobIdOf, type Sending } from './answer-jobs'
import { Courier } from './courier'
import { RecordWriter } from './record-writer'
import { owed } from './routes'
import { signNote } from './signing'
import { discardInvite, settle } from './settling'

/** History has the signed ones for good. */
const MOST_FINISHED_KEPT = 100
/** Tidying looks at every decision, so while many go out it waits for several writes. Signing never relies on it. */
const BULK_TIDY_MS = 250

export type OutboxParts = {
  model: Model
  relays: Pick<Ingest, 'urls' | 'live' | 'stateOf' | 'listen'>
  signer: Signer
  /** Resolves once all that has arrived is checked, stored and folded. */
  caughtUp(): Promise<void>
  signal: AbortSignal
  onFailure(error: unknown): void
}

/** A relay that holds a decision up, and why. */
export type Wait = { url: string; trouble: string } | { url: string; holdsRecord: true }

/** Keeps the saved decisions moving: a courier for each live relay, and each decision's state in line with the facts. */
export class Outbox {
  /** Grows when the time to undo ends or a relay is in trouble, neither of which the store announces. */
  progress = 0
  readonly #sending: Sending
  readonly #couriers = new Map<string, Courier>()
  readonly #listeners: (() => void)[] = []
  #unsettled: Set<string>
  #timer?: ReturnType<typeof setTimeout>
  #undoTimer?: ReturnType<typeof setTimeout>
  #relaysAsSeen = ''

  constructor(readonly parts: OutboxParts) {
    const { model, relays, signer, caughtUp, signal } = parts
    const { decisions, changes } = model.store
    this.#sending = { model, relays, signer, caughtUp, records: new RecordWriter(model, relays, signer, caughtUp) }
    this.#unsettled = new Set(decisions.table.keys)
    changes.listen((changed) => {
      for (const id of [...changed.drafts, ...changed.decisions])
        if (decisions.table.has(id) || model.store.work.has(id)) this.#unsettled.add(id)
      for (const courier of this.#couriers.values()) courier.notice(changed)
      this.#tidyAfter(changed.decisions.size > 1 ? BULK_TIDY_MS : 0)
    })
    relays.listen(() => this.#followRelays())
    signal.addEventListener('abort', () => [this.#timer, this.#undoTimer].forEach(clearTimeout))
    this.#tidyAfter(0)
  }

  listen(listener: () => void): void {
    this.#listeners.push(listener)
  }

  /** Timers stand still while the computer sleeps, so waking calls this too. */
  wake(): void {
    for (const courier of this.#couriers.values()) courier.wake()
    this.#tidyAfter(0)
    this.#progressed()
  }

  waitsOf(decision: Decision): Wait[] {
    const { model, relays } = this.parts
    const holder = decision.kind !== 'revocation' && this.#sending.records.missingHolder(decision)
    if (holder) return [{ url: holder, holdsRecord: true }]
    const jobId = decision.kind === 'revocation' ? revocationSlot(decision.agent) : jobIdOf(decision)
    const waits = relays.urls.flatMap((url) => {
      const trouble = relays.live(url)
        ? this.#couriers.get(url)?.troubleWith(jobId)
        : (relays.stateOf(url)?.problem?.message ?? '')
      return trouble === undefined ? [] : { url, trouble }
    })
    if (waits.length === 0) return []
    if (decision.kind === 'revocation')
      return waits.filter(({ url }) => model.store.notes.lackingOn(url).includes(jobId))
    const urls = owed(model.store, relays.urls, decision)
    return waits.filter(({ url }) => urls.includes(url))
  }

  /** The owner's own change counts once it is signed, though no relay takes it until its agent has connected. */
  isUndelivered(decision: Decision): boolean {
    if (decision.kind !== 'change' || decision.state !== 'sent' || decision.confirmedBy.length > 0) return false
    const { drafts, relays } = this.parts.model.store
    return !drafts
      .resolutionsOf(decision)
      .some(({ seq }) => this.parts.relays.urls.some((url) => relays.hasDelivered(url, seq)))
  }

  /** Works past the five seconds too, for as long as nothing has left this computer. Gives the drafts' ids. */
  undo(batch: number): Result<string[]> {
    const { store } = this.parts.model
    const decisions = this.#inBatch(batch)
    if (decisions.some(isPastUndoing)) return fail('It is too late to undo: the decision has been sent.')
    const waiting = decisions.filter(({ state }) => state === 'waiting')
    if (waiting.length === 0) return fail('There is nothing to undo.')
    return saving('The undo', () =>
      store.write(() => {
        for (const decision of waiting) {
          store.decisions.remove(decision)
          if (decision.kind !== 'revocation') discardInvite(store, decision)
        }
        return waiting.filter(({ kind }) => kind === 'verdict').map(({ id }) => id)
      }),
    )
  }

  postpone(batch: number): void {
    const undoable = this.#inBatch(batch).filter((decision) => undoMsLeft(decision) > 0)
    this.#updateAll(undoable, { undoUntilMs: Date.now() + UNDO_MS })
  }

  dismiss(ids: string[]): void {
    const decisions = ids.flatMap((id) => this.parts.model.store.decisions.get(id) ?? [])
    this.#updateAll(
      decisions.filter(({ state }) => state !== 'waiting'),
      { isDismissed: true },
    )
  }

  #inBatch(batch: number): Decision[] {
    return this.parts.model.store.decisions.all.filter((decision) => decision.batch === batch)
  }

  #updateAll(decisions: Decision[], change: Partial<Pick<Decision, 'undoUntilMs' | 'isDismissed'>>): void {
    const { store } = this.parts.model
    store.write(() => decisions.forEach((decision) => store.decisions.update(decision, change)))
  }

  #followRelays(): void {
    const { relays, onFailure } = this.parts
    for (const url of relays.urls) {
      const relay = relays.live(url)
      if (!relay || this.#couriers.get(url)?.relay === relay) continue
      const courier = new Courier(this.#sending, relay, () => this.#progressed())
      this.#couriers.set(url, courier)
      const forget = (): unknown => this.#couriers.get(url) === courier && this.#couriers.delete(url)
      courier.run().catch(onFailure).finally(forget)
    }
    // A decision may have been waiting for a relay that has now come back, or has been removed.
    const seen = JSON.stringify(relays.urls.map((url) => relays.stateOf(url)))
    if (seen === this.#relaysAsSeen) return
    this.#relaysAsSeen = seen
    for (const decision of this.parts.model.store.decisions.answers)
      if (Object.keys(decision.refusedBy).length > 0) this.#unsettled.add(decision.id)
    this.wake()
  }

  #progressed(): void {
    this.progress++
    for (const listener of this.#listeners) listener()
  }

  #tidyAfter(ms: number): void {
    if (this.parts.signal.aborted) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      try {
        if (!saving('', () => this.#tidy()).ok) this.#tidyAfter(RETRY_WRITE_MS)
      } catch (error) {
        this.parts.onFailure(error)
      }
    }, ms)
  }

  #tidy(): void {
    const { model, relays } = this.parts
    const { store } = model
    const { all } = store.decisions
    const waits = all.map(undoMsLeft).filter((ms) => ms > 0)
    clearTimeout(this.#undoTimer)
    if (waits.length > 0) this.#undoTimer = setTimeout(() => this.wake(), waits.reduce((a, b) => Math.min(a, b)) + 1)
    if (all.length + this.#unsettled.size === 0) return

    const touched = this.#unsettled
    store.writeReplaceable(() => {
      for (const decision of all)
        if (decision.kind === 'revocation') this.#advance(decision)
        else if (touched.has(decision.id) || touched.has(decision.follows ?? '')) settle(store, relays.urls, decision)
      for (const id of touched)
        if (store.work.has(id) && store.drafts.get(id)?.state === 'resolved') store.work.delete(id)
      for (const decision of this.#spent()) store.decisions.remove(decision)
      this.#unsettled = new Set()
    })
  }

  /** A revocation needs no relay to take effect here. */
  #advance(revocation: Revocation): void {
    const { store } = this.parts.model
    const { agent, replacedBy, state, isStarted } = revocation
    if (state !== 'waiting' || undoMsLeft(revocation) > 0) return
    if (!isStarted) {
      signNote(store, this.parts.signer, { agent, fact: 'revoked', replacedBy })
      store.decisions.update(revocation, { isStarted: true })
    } else if (store.notes.isOnAnyRelay(revocationSlot(agent))) store.decisions.update(revocation, { state: 'sent' })
  }

  /** Old decisions that nothing more will happen to. */
  #spent(): Decision[] {
    const { model, relays } = this.parts
    const { store } = model
    const finished = store.decisions.all.filter(
      ({ state, isDismissed }) => state === 'sent' || (state !== 'waiting' && isDismissed),
    )
    // Until the relays are chosen, it cannot be told which are still owed.
    return (relays.urls.length === 0 ? [] : finished.slice(0, -MOST_FINISHED_KEPT)).filter(
      (each) => each.kind === 'revocation' || owed(store, relays.urls, each).length === 0,
    )
  }
}
