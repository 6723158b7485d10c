import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { serialiseResolution } from '../../../shared/protocol/drafts/sealing'
import { oldestFirst, type NostrEvent } from '../../../shared/protocol/events/event'
import { firstSignature, passedOnId } from '../../../shared/protocol/settings/acceptance'
import { copyOf, passedOn, takenBack } from '../../../shared/protocol/settings/copies'
import type { StoredResolution } from '../store/drafts'
import type { AnswerKey } from '../store/settings'
import type { Store } from '../store/store'
import { isFresh } from './signing'

/** Where an agent looks for an answer. `source` is the draft of another agent that it is passed on from. */
export type Destination = AnswerKey & { source?: AnswerKey }

/** `event` is set where the stored one can still be sent as it is. */
export type Copy = { payload: ResolutionPayload; event?: NostrEvent }

/** For one of the agent's acceptances. */
export function destinationOf({ history }: Store, agent: string, id: string): Destination {
  const sender = history.agentAnsweredUnder(id)
  if (sender === agent) return { id, agent }
  return { id: passedOnId(id), agent, source: sender === undefined ? undefined : { id, agent: sender } }
}

/** False where the relay holds all that this computer does. It decrypts nothing, so it is cheap to ask first. */
export function mayLack({ drafts, holdings, relays }: Store, url: string, to: Destination): boolean {
  if (to.source || (drafts.get(to.id) && !holdings.hasDraft(url, to.id))) return true
  return drafts.resolutionsOf(to).some(({ seq }) => !relays.hasDelivered(url, seq))
}

/** What the relay needs, if anything, for the agent to find the standing answer there and read what it accepts. */
export function lackingCopy(store: Store, url: string, to: Destination): Copy | undefined {
  const answers = store.drafts.answersTo(to)
  const [[own], [original]] = [answers, to.source ? store.drafts.answersTo(to.source) : []]
  if (!to.source || !original || (own && oldestFirst(firstSignature(own), firstSignature(original)) <= 0))
    return own && copyOfStanding(store, url, to, own, answers)

  const acceptance = store.settings.acceptance(to.source)
  if (acceptance?.agent !== to.agent) return own && { payload: takenBack(original, to.source.id) }
  return acceptance.request ? { payload: passedOn(original, to.source, acceptance.request) } : undefined
}

function copyOfStanding(
  { drafts, holdings, relays, settings }: Store,
  url: string,
  to: AnswerKey,
  standing: StoredResolution,
  answers: StoredResolution[],
): Copy | undefined {
  const hasDraft = holdings.hasDraft(url, to.id)
  const isEnough = ({ payload }: StoredResolution): boolean =>
    hasDraft || payload.applied !== undefined || payload.status !== 'accepted'
  const held = answers.filter(
    (each) => relays.hasDelivered(url, each.seq) && firstSignature(each).id === firstSignature(standing).id,
  )
  if (held.some(isEnough)) return undefined

  const applied = isEnough(standing) ? undefined : settings.acceptance(to)?.request
  const completed = applied && copyOf(standing, { applied })
  if (completed && serialiseResolution(completed).ok) return { payload: completed }
  // Even with no request beside it, an acceptance tells the agent that older values no longer hold.
  if (held.length > 0 && !isEnough(standing)) return undefined
  const event = drafts.event(standing.seq)
  return isFresh(event) ? { payload: standing.payload, event } : { payload: copyOf(standing) }
}
