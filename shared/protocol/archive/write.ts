import type { NostrEvent } from '../events/event'
import type { Signer } from '../events/signer'
import { PART_SIZE, signChainRecord } from './format'

const toLines = (events: NostrEvent[]): string => events.map((event) => `${JSON.stringify(event)}\n`).join('')

/** The text of an archive, a part at a time. Each event must be given once. */
export function* archiveText(events: Iterable<NostrEvent>, owner: Pick<Signer, 'sign'>): Generator<string> {
  let place = { number: 1, previous: null as string | null }
  let count = 0
  const part: NostrEvent[] = []
  function takePart(): string {
    const record = signChainRecord({ type: 'part', ...place, ids: part.map(({ id }) => id) }, owner)
    place = { number: place.number + 1, previous: record.id }
    count += part.length
    return toLines([record, ...part.splice(0)])
  }
  for (const event of events) if (part.push(event) === PART_SIZE) yield takePart()
  if (part.length > 0) yield takePart()
  yield toLines([signChainRecord({ type: 'closing', ...place, events: count }, owner)])
}
