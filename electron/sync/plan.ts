import { addTo, chunks } from '../../shared/collections'
import { DRAFT_KIND, RESOLUTION_KIND } from '../../shared/drafts/envelope'
import { tagValue } from '../../shared/nostr/event'
import type { Arrival } from './arrival'

/** Each inner list is checked and stored as one. */
export type Plan = { urgent: Arrival[][]; history: Arrival[][] }

const URGENT_JOB_SIZE = 50
const HISTORY_JOB_SIZE = 128

/**
 * Puts first what the queue needs. A draft for which a resolution has arrived waits with that resolution: if the
 * resolution then fails its checks, the draft joins the queue. So nothing unchecked is ever stored.
 */
export function planChecks(arrivals: Arrival[]): Plan {
  const resolutions = new Map<string | undefined, Arrival[]>()
  const others: Arrival[] = []
  const drafts: Arrival[] = []
  for (const arrival of arrivals) {
    if (arrival.event.kind === RESOLUTION_KIND) addTo(resolutions, tagValue(arrival.event, 'e'), arrival)
    else (arrival.event.kind === DRAFT_KIND ? drafts : others).push(arrival)
  }

  const unanswered: Arrival[] = []
  const history: Arrival[][] = []
  for (const draft of drafts) {
    const answers = resolutions.get(draft.event.id)
    if (!answers) {
      unanswered.push(draft)
      continue
    }
    resolutions.delete(draft.event.id)
    const job = history.at(-1)
    if (job && job.length < HISTORY_JOB_SIZE) for (const arrival of [...answers, draft]) job.push(arrival)
    else history.push([...answers, draft])
  }

  // With each sender's drafts side by side, few conversation keys get derived on two threads at once.
  unanswered.sort(({ event: a }, { event: b }) => (a.pubkey < b.pubkey ? -1 : a.pubkey > b.pubkey ? 1 : 0))
  return { urgent: chunks([...others, ...[...resolutions.values()].flat(), ...unanswered], URGENT_JOB_SIZE), history }
}
