import { signerOf } from '../../../shared/protocol/events/signer'
import { RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { sealResolution } from '../../../shared/protocol/drafts/sealing'
import { PUBLISH_WINDOW_SECONDS, type NostrEvent } from '../../../shared/protocol/events/event'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { isWriteFailure, RETRY_WRITE_MS } from '../../../shared/node/sqlite/database'
import { backoffMs, nowSeconds, pause } from '../../../shared/protocol/base/time'
import type { Download } from '../ingest/download'
import { holdsDraft, undoMsLeft, type Decision } from './decision'
import { checkAndWriteRecords, missingHolder, writtenSoFar, type Delivery } from './record-writer'
import { overtaken } from './standing'

const DECISIONS_PER_LOOK = 100
/** Leaves room for the two clocks to differ. */
const RESEND_FOR_SECONDS = PUBLISH_WINDOW_SECONDS - 120

type Setback = { failures: number; untilMs: number; message: string }

/** Takes each decision to every relay that delivered its draft, until that relay confirms or refuses it. */
export class Courier {
  readonly #busy = new Set<Download>()
  readonly #preparing = new Map<Decision, Promise<void>>()
  readonly #setbacks = new WeakMap<Decision, Map<string, Setback>>()
  #timer?: ReturnType<typeof setTimeout>

  constructor(
    readonly delivery: Delivery,
    readonly signal: AbortSignal,
    readonly hooks: { onChange(): void; onFailure(error: unknown): void },
  ) {
    signal.addEventListener('abort', () => clearTimeout(this.#timer))
  }

  /** Call whenever the outbox, the store or a relay has changed. */
  proceed(): void {
    const { outbox, relays } = this.delivery
    const waits: number[] = []
    for (const decision of outbox.all) {
      const setbacks = [...(this.#setbacks.get(decision)?.values() ?? [])]
      waits.push(
        ...[undoMsLeft(decision), ...setbacks.map(({ untilMs }) => untilMs - Date.now())].filter((ms) => ms > 0),
      )
      try {
        this.#settle(decision)
      } catch (error) {
        if (!isWriteFailure(error)) throw error
        waits.push(RETRY_WRITE_MS)
      }
    }
    clearTimeout(this.#timer)
    if (waits.length > 0) this.#timer = setTimeout(this.hooks.onChange, waits.reduce((a, b) => Math.min(a, b)) + 1)

    for (const relay of relays.urls.flatMap((url) => relays.live(url) ?? [])) {
      if (this.#busy.has(relay)) continue
      this.#busy.add(relay)
      this.#serve(relay).catch((error: unknown) => this.signal.aborted || this.hooks.onFailure(error))
    }
  }

  /**
   * The relays that have yet to confirm or refuse, and hold no answer to the draft. With none that delivered the draft
   * left, any will do. Of two computers that answered at once, only the one whose answer stands carries on.
   */
  owed(decision: Decision): string[] {
    const { outbox, relays } = this.delivery
    const { store } = outbox
    const { draftId, sender, state, signedIds, confirmedBy, refusedBy } = decision
    const open = relays.urls.filter((url) => !confirmedBy.includes(url) && !(url in refusedBy))
    if (!holdsDraft(decision) || open.length === 0) return []
    const answers = store.drafts.resolutionsOf({ id: draftId, agent: sender })
    if (answers[0] && !signedIds.includes(answers[0].id)) return []
    const seq = store.drafts.get(draftId)?.seq
    const deliverers = relays.urls.filter((url) => seq !== undefined && store.relays.hasDelivered(url, seq))
    const isOwed = (url: string): boolean =>
      deliverers.includes(url) || (deliverers.length === 0 && state === 'waiting')
    return open.filter((url) => isOwed(url) && !answers.some((answer) => store.relays.hasDelivered(url, answer.seq)))
  }

  /** What a decision is waiting for, in a sentence. */
  holdUp(decision: Decision): string | null {
    const { relays } = this.delivery
    const holder = decision.state === 'waiting' ? missingHolder(this.delivery, decision) : undefined
    if (holder) return `Waiting for ${holder}, which holds the Buzz record.`
    const reasons = this.owed(decision).flatMap((url) => {
      const trouble = relays.live(url)
        ? this.#setbacks.get(decision)?.get(url)?.message
        : (relays.stateOf(url)?.problem?.message ?? '')
      return trouble === undefined ? [] : [`Waiting for ${url}. ${trouble}`.trim()]
    })
    const refusals = Object.entries(decision.refusedBy).map(([url, why]) => `${url}: ${why}`)
    if (relays.urls.length === 0 && decision.state === 'waiting') return 'Waiting for a relay: add one in Settings.'
    return [...reasons, ...refusals].join(' ') || null
  }

  #settle(decision: Decision): void {
    const { outbox } = this.delivery
    const outcome = overtaken(outbox, decision)
    if (outcome)
      return outbox.update(decision, {
        ...outcome,
        ...(outcome.state !== 'sent' && { report: writtenSoFar(decision) }),
      })
    const refusals = Object.entries(decision.refusedBy).map(([url, why]) => `${url}: ${why}`)
    if (decision.state === 'waiting' && refusals.length > 0 && this.owed(decision).length === 0)
      outbox.update(decision, { state: 'refused', detail: refusals.join(' '), report: writtenSoFar(decision) })
  }

  /** A superseded revision follows the newer one, and acceptances for one agent go out in the order they were made. */
  #due(url: string): Decision[] {
    const { outbox } = this.delivery
    const targetsAhead = new Set<string>()
    const due: Decision[] = []
    for (const decision of outbox.all) {
      const { state, reviewed, stackedUnder } = decision
      const isBehind =
        state === 'waiting' &&
        ((reviewed && targetsAhead.has(reviewed.targetKey)) ||
          (stackedUnder && outbox.get(stackedUnder)?.state === 'waiting'))
      if (state === 'waiting' && reviewed) targetsAhead.add(reviewed.targetKey)
      if (isBehind || undoMsLeft(decision) > 0 || (this.#setbacks.get(decision)?.get(url)?.untilMs ?? 0) > Date.now())
        continue
      if (this.owed(decision).includes(url) && !missingHolder(this.delivery, decision)) due.push(decision)
      if (due.length === DECISIONS_PER_LOOK) break
    }
    return due
  }

  async #serve(relay: Download): Promise<void> {
    const { connection } = relay
    const { url } = connection.options
    try {
      for (let due = this.#due(url); due.length > 0 && connection.isOpen; due = this.#due(url)) {
        let current: Decision[] = due
        try {
          const filter = {
            kinds: [RESOLUTION_KIND],
            '#p': [connection.options.identity.pubkey],
            '#e': due.map(({ draftId }) => draftId),
          }
          await connection.query([filter], relay.take)
          for (const decision of due) {
            current = [decision]
            await this.#send(relay, decision)
          }
        } catch (error) {
          if (!connection.isOpen || this.signal.aborted) return
          await this.#setBack(relay, current, error)
        }
      }
    } finally {
      this.#busy.delete(relay)
    }
  }

  /** After any setback the relay is asked again for an existing answer, before anything is resent. */
  async #setBack({ connection }: Download, decisions: Decision[], error: unknown): Promise<void> {
    if (!(error instanceof RelayError) && !isWriteFailure(error)) throw error
    const { url } = connection.options
    const isThrottled = error instanceof RelayError && error.fault === 'rate-limited'
    const message = error instanceof RelayError ? error.message : 'The disk is full or cannot be written.'
    for (const decision of decisions) {
      const setbacks = this.#setbacks.get(decision) ?? new Map<string, Setback>()
      const failures = (setbacks.get(url)?.failures ?? 0) + 1
      const untilMs = Date.now() + (isThrottled ? 0 : backoffMs(failures))
      this.#setbacks.set(decision, setbacks.set(url, { failures, untilMs, message }))
    }
    this.hooks.onChange()
    if (isThrottled) await pause(error.retryAfterMs, connection.signal)
  }

  async #send(relay: Download, decision: Decision): Promise<void> {
    const { outbox } = this.delivery
    const { connection } = relay
    const { url } = connection.options
    const isStillOwed = async (): Promise<boolean> => {
      await this.delivery.verified(connection.signal)
      if (outbox.get(decision.draftId) !== decision) return false
      this.#settle(decision)
      return this.owed(decision).includes(url)
    }
    if (!(await isStillOwed())) return
    if (decision.reviewed && !decision.areRecordsWritten) {
      await this.#prepare(decision, connection.signal)
      if (!decision.areRecordsWritten || !(await isStillOwed())) return
    }

    const event = this.#signed(decision)
    try {
      await connection.publish(event, { waitOutRateLimit: false })
    } catch (error) {
      if (!(error instanceof RelayError) || error.fault !== 'refused') throw error
      outbox.update(decision, { refusedBy: { ...decision.refusedBy, [url]: error.message } })
      return this.#settle(decision)
    }
    relay.take(event)
    outbox.update(decision, { state: 'sent', detail: null, confirmedBy: [...decision.confirmedBy, url] })
  }

  /** Two relays can reach the same acceptance at once, and its records are written only once. */
  #prepare(decision: Decision, signal: AbortSignal): Promise<void> {
    const { outbox } = this.delivery
    const write = async (): Promise<void> => {
      try {
        if (decision.reviewed) await checkAndWriteRecords(this.delivery, decision, decision.reviewed, signal)
      } catch (error) {
        if (!(error instanceof RelayError) || error.fault !== 'refused') throw error
        outbox.update(decision, {
          state: 'refused',
          detail: `The Buzz record was not written. ${error.message}`,
          report: writtenSoFar(decision),
        })
      }
    }
    const preparing = this.#preparing.get(decision) ?? write().finally(() => this.#preparing.delete(decision))
    this.#preparing.set(decision, preparing)
    return preparing
  }

  /** The signature is on disk before it is sent, so a crash or a lost OK leads to the same event, never a second. */
  #signed(decision: Decision): NostrEvent {
    const { outbox } = this.delivery
    const { owner, senders } = outbox.store
    const { signed, payload, sender, draftId } = decision
    if (signed && Math.abs(nowSeconds() - signed.created_at) < RESEND_FOR_SECONDS) return signed
    const event = sealResolution(
      payload,
      signerOf(owner),
      { agent: sender, draftId },
      { key: senders.conversationKey(sender) },
    )
    if (!event.ok) throw new Error(`A decision that passed its checks cannot be sealed: ${event.error}`)
    outbox.update(decision, {
      isStarted: true,
      signed: event.value,
      signedIds: [...decision.signedIds, event.value.id],
    })
    return event.value
  }
}
