import pLimit, { type LimitFunction } from 'p-limit'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { chunks, remembered } from '../../../shared/protocol/base/collections'
import { nowSeconds } from '../../../shared/protocol/base/time'
import { DELETION_KIND } from '../../../shared/protocol/events/event'
import type { Signer } from '../../../shared/protocol/events/signer'
import { addressOf, RECORD_KINDS, type BuzzRecord } from '../../../shared/review/agents/buzz-records'
import { desktopObjection, planWrites, recordsOf, recordTemplate } from '../../../shared/review/agents/buzz-writes'
import type { RecordWrite } from '../../../shared/review/agents/buzz-writes'
import { describeWrite } from '../../../shared/review/drafts/effects'
import type { Ingest, LiveRelay } from '../ingest/ingest'
import type { Model } from '../model/examination'
import type { Answer } from '../store/decision'
import { returnIfOutdated } from './outdated'
import { conclude, settle } from './settling'

/** Writes an accepted update to the owner's Buzz records, on the relays that hold them and on no other. */
export class RecordWriter {
  /** By record. Each write replaces a record whole, so two at once would lose the values of one. */
  readonly #turns = new Map<string, LimitFunction>()

  constructor(
    readonly model: Model,
    readonly relays: Pick<Ingest, 'urls' | 'live'>,
    readonly signer: Signer,
    /** Resolves once all that has arrived is checked, stored and folded. */
    readonly caughtUp: () => Promise<void>,
  ) {}

  /** The records that must be read afresh, and perhaps written, before this answer is sent. */
  recordsFor({ reviewed, areRecordsWritten, signed }: Answer): BuzzRecord[] {
    if (reviewed?.request.action !== 'update' || areRecordsWritten || signed) return []
    const roster = this.model.rosters.signed
    const target = roster.get(reviewed.targetKey)
    return target ? recordsOf(target, roster) : []
  }

  /** A relay that holds one of those records, and that cannot be reached now. */
  missingHolder(answer: Answer): string | undefined {
    const unreachable = this.recordsFor(answer).find(
      (record) => this.#holders(record).length > 0 && this.#liveHolders(record).length === 0,
    )
    return unreachable && this.#holders(unreachable)[0]
  }

  /** It can be run again after any failure: a record that already has the accepted values is left alone. */
  write(answer: Answer): Promise<void> {
    const refused = (error: unknown): void => {
      if (!(error instanceof RelayError) || error.fault !== 'refused') throw error
      conclude(this.model.store, answer, {
        state: 'refused',
        detail: `The Buzz record was not written. ${error.message}`,
      })
    }
    const [shared] = this.recordsFor(answer)
    const inTurn = remembered(this.#turns, shared ? addressOf(shared) : '', () => pLimit(1))
    return inTurn(() => this.#write(answer).catch(refused))
  }

  #holders(record: BuzzRecord): string[] {
    return this.model.store.records.holdersOf(record).filter((url) => this.relays.urls.includes(url))
  }

  #liveHolders(record: BuzzRecord): LiveRelay[] {
    return this.#holders(record).flatMap((url) => this.relays.live(url) ?? [])
  }

  /** Gives, for each relay, the ids of the versions that it holds now. */
  async #refetch(records: BuzzRecord[]): Promise<Map<LiveRelay, Set<unknown>>> {
    const held = new Map<LiveRelay, Set<unknown>>()
    const authors = [this.signer.pubkey]
    for (const relay of new Set(records.flatMap((record) => this.#liveHolders(record)))) {
      const ids = new Set<unknown>()
      for (const some of chunks(records, 100)) {
        const heads = { kinds: RECORD_KINDS, authors, '#d': some.map(({ slug }) => slug) }
        const deletions = { kinds: [DELETION_KIND], authors, '#a': some.map(addressOf) }
        await relay.connection.query([heads, deletions], (raw) => {
          ids.add((raw as { id?: unknown } | null)?.id)
          relay.take(raw)
        })
      }
      await relay.settled()
      held.set(relay, ids)
    }
    return held
  }

  async #write(given: Answer): Promise<void> {
    const { store, rosters } = this.model
    const held = await this.#refetch(this.recordsFor(store.decisions.answer(given.id) ?? given))
    await this.caughtUp()
    const answer = settle(store, this.relays.urls, given)
    const reviewed = answer?.reviewed
    if (answer?.state !== 'waiting' || !reviewed || answer.areRecordsWritten) return

    const target = rosters.signed.get(reviewed.targetKey)
    const writes = target ? planWrites(reviewed.request, target, rosters.signed, reviewed.personaName) : []
    const objection = writes.map(desktopObjection).find(Boolean)
    const discarded = objection && `Buzz Desktop would now discard the record, because ${objection}. Review it again.`
    if (returnIfOutdated(this.model, answer, discarded)) return

    store.decisions.update(answer, { isStarted: true })
    let { records } = answer
    for (const write of writes) {
      const relays = [...held].filter(([, ids]) => ids.has(write.record.event.id)).map(([relay]) => relay)
      const outcome = { what: describeWrite(write), isWritten: await this.#publish(write, relays) }
      records = [outcome, ...records.filter(({ what }) => what !== outcome.what)]
      store.decisions.update(answer, { records })
    }
    store.decisions.update(answer, { areRecordsWritten: true })
  }

  /** False where no relay holds the record any more. */
  async #publish(write: RecordWrite, relays: LiveRelay[]): Promise<boolean> {
    if (relays.length === 0) {
      const [holder] = this.#holders(write.record)
      if (!holder || this.#liveHolders(write.record).length > 0) return false
      throw new RelayError('relay-error', `${holder}, which holds the Buzz record, cannot be reached.`)
    }
    const event = this.signer.sign(recordTemplate(write, nowSeconds()))
    for (const relay of relays) {
      const { duplicate } = await relay.connection.publish(event, { waitOutRateLimit: false })
      // Buzz has no compare-and-swap: a write that lost to a newer record is answered as a duplicate.
      if (duplicate) throw new RelayError('relay-error', 'The Buzz record changed while it was being written.')
      relay.take(event)
      await relay.settled()
    }
    return true
  }
}
