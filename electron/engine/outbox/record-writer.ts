import { chunks } from '../../../shared/protocol/base/collections'
import { DELETION_KIND } from '../../../shared/protocol/events/event'
import { RelayError } from '../../../shared/node/relay/relay-error'
import { signEvent } from '../../../shared/protocol/events/signatures'
import { addressOf, RECORD_KINDS, type BuzzRecord } from '../../../shared/review/agents/buzz-records'
import {
  desktopObjection,
  planWrites,
  recordsOf,
  recordTemplate,
  type RecordWrite,
} from '../../../shared/review/agents/buzz-writes'
import { describeWrite } from '../../../shared/review/drafts/effects'
import { nowSeconds } from '../../../shared/protocol/base/time'
import type { Rosters } from '../model/rosters'
import type { Download } from '../ingest/download'
import type { RelaySet } from '../ingest/relay-set'
import type { Decision, Reviewed } from './decision'
import type { Outbox } from './outbox'
import { overtaken, whyOutdated } from './standing'

export type Delivery = {
  outbox: Outbox
  relays: RelaySet
  rosters: Rosters
  /** Resolves once all that has arrived is verified, stored and folded into the roster. */
  verified(signal: AbortSignal): Promise<void>
}

function recordsFor({ rosters }: Delivery, { request, targetKey }: Reviewed): BuzzRecord[] {
  const target = rosters.signed.get(targetKey)
  return target && request.agentName !== undefined ? recordsOf(target, rosters.signed) : []
}

/** The owner's relays that hold this version of the record. It is never copied to any other. */
const holdersOf = ({ outbox, relays }: Delivery, record: BuzzRecord): string[] =>
  outbox.store.records.holdersOf(record).filter((url) => relays.urls.includes(url))

const liveHoldersOf = (delivery: Delivery, record: BuzzRecord): Download[] =>
  holdersOf(delivery, record).flatMap((url) => delivery.relays.live(url) ?? [])

/** A relay that an acceptance must write a Buzz record to, and that cannot be reached now. */
export function missingHolder(delivery: Delivery, { reviewed, areRecordsWritten }: Decision): string | undefined {
  const records = reviewed && !areRecordsWritten ? recordsFor(delivery, reviewed) : []
  return records.flatMap((record) => (liveHoldersOf(delivery, record).length > 0 ? [] : holdersOf(delivery, record)))[0]
}

/** Gives, for each relay, the ids of the versions that it holds now. */
async function refetch(delivery: Delivery, records: BuzzRecord[]): Promise<Map<Download, Set<unknown>>> {
  const held = new Map<Download, Set<unknown>>()
  const authors = [delivery.outbox.store.owner.pubkey]
  for (const relay of new Set(records.flatMap((record) => liveHoldersOf(delivery, record)))) {
    const ids = new Set<unknown>()
    for (const some of chunks(records, 100)) {
      const heads = { kinds: RECORD_KINDS, authors, '#d': some.map(({ slug }) => slug) }
      const deletions = { kinds: [DELETION_KIND], authors, '#a': some.map(addressOf) }
      await relay.connection.query([heads, deletions], (raw) => {
        ids.add((raw as { id?: unknown } | null)?.id)
        relay.take(raw)
      })
    }
    held.set(relay, ids)
  }
  return held
}

/**
 * Holds an acceptance against the freshest records, and writes the ones that differ. It can be run again after any
 * failure: a record that already has the accepted values is left alone. Sets `areRecordsWritten` when all are done.
 */
export async function checkAndWriteRecords(
  delivery: Delivery,
  decision: Decision,
  reviewed: Reviewed,
  signal: AbortSignal,
): Promise<void> {
  const { outbox, rosters } = delivery
  const { store } = outbox
  const held = await refetch(delivery, recordsFor(delivery, reviewed))
  await delivery.verified(signal)
  if (outbox.get(decision.draftId) !== decision || decision.state !== 'waiting') return
  const outcome = overtaken(outbox, decision)
  if (outcome) return outbox.update(decision, outcome)

  const target = rosters.signed.get(reviewed.targetKey)
  const writes = target ? planWrites(reviewed.request, target, rosters.signed, reviewed.personaName) : []
  const objection = writes.map(desktopObjection).find(Boolean)
  const outdated =
    whyOutdated(store, rosters.signed, decision, reviewed) ??
    (objection && `Buzz Desktop would now discard the record, because ${objection}. Review it again.`)
  if (outdated) return outbox.update(decision, { state: 'outdated', detail: outdated, report: writtenSoFar(decision) })
  if (writes.length === 0) return outbox.update(decision, { isStarted: true, areRecordsWritten: true })

  outbox.update(decision, { isStarted: true })
  for (const write of writes) {
    const relays = [...held].filter(([, ids]) => ids.has(write.record.event.id)).map(([relay]) => relay)
    const line = await publishWrite(delivery, write, relays)
    if (!decision.report.includes(line)) outbox.update(decision, { report: [line, ...decision.report] })
  }
  outbox.update(decision, { areRecordsWritten: true })
}

const WROTE = 'Wrote '

export const writtenSoFar = ({ report }: Decision): string[] => report.filter((line) => line.startsWith(WROTE))

async function publishWrite(delivery: Delivery, write: RecordWrite, relays: Download[]): Promise<string> {
  if (relays.length === 0) {
    const holders = holdersOf(delivery, write.record)
    if (holders.length > 0 && liveHoldersOf(delivery, write.record).length === 0)
      throw new RelayError('relay-error', `${holders[0]}, which holds the Buzz record, cannot be reached.`)
    return `Did not write ${describeWrite(write)}: none of your relays holds that record any more. Change it in Buzz Desktop.`
  }
  const event = signEvent(recordTemplate(write, nowSeconds()), delivery.outbox.store.owner)
  for (const relay of relays) {
    const { duplicate } = await relay.connection.publish(event, { waitOutRateLimit: false })
    // Buzz has no compare-and-swap: a write that lost to a newer record is answered as a duplicate.
    if (duplicate) throw new RelayError('relay-error', 'The Buzz record changed while it was being written.')
    relay.take(event)
  }
  return `${WROTE}${describeWrite(write)}.`
}
