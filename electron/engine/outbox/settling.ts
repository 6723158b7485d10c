import { isInForce, type Answer } from '../store/decision'
import { stateOf } from '../store/drafts'
import type { Store } from '../store/store'
import { owed, signaturesOf } from './routes'

const CLOSED = {
  withdrawn: 'The draft was withdrawn before your decision was sent.',
  expired: 'The draft expired before your decision was sent.',
  'reused-id': 'Another draft with the same request id was answered first.',
}

export const refusalsOf = ({ refusedBy }: Answer): string[] =>
  Object.entries(refusedBy).map(([url, why]) => `${url}: ${why}`)

/** What the stored events and the relays' refusals say has become of an answer, where that differs from its state. */
function outcomeOf(store: Store, urls: string[], answer: Answer): Partial<Answer> | undefined {
  if (answer.state === 'sent') return undefined
  const { ours, rival } = signaturesOf(store, answer)
  // A relay that serves our own event has confirmed it, though its OK was lost.
  if (ours.length > 0) return { state: 'sent', detail: null, isDismissed: false }
  if (answer.state !== 'waiting') return undefined
  if (rival)
    return {
      state: 'dropped',
      detail: `Another computer ${rival.status} this draft first, so your decision was dropped.`,
    }
  const refusals = refusalsOf(answer)
  if (refusals.length > 0 && owed(store, urls, answer).length === 0)
    return { state: 'refused', detail: refusals.join(' ') }
  if (answer.isStarted) return undefined

  const leader = answer.follows === undefined ? undefined : store.decisions.get(answer.follows)
  if (leader && !isInForce(leader))
    return { state: 'outdated', detail: 'Your decision on the newer revision was not sent.' }
  const row = store.drafts.get(answer.id)
  const state = row ? stateOf(row) : 'pending'
  return state === 'pending' || state === 'resolved' ? undefined : { state: 'dropped', detail: CLOSED[state] }
}

/** A new agent's key goes with the decision that made it, unless that may have reached a relay. */
export function discardInvite(store: Store, { reviewed, isStarted }: Answer): void {
  if (reviewed?.isNewAgent && !isStarted) store.invites.delete(reviewed.targetKey)
}

export function conclude(store: Store, answer: Answer, outcome: Partial<Answer>): void {
  store.decisions.update(answer, outcome)
  if (outcome.state !== 'sent') discardInvite(store, answer)
}

/** Brings an answer's state into line with the facts. Gives it as it now is, unless it has been undone. */
export function settle(store: Store, urls: string[], { id, serial }: Answer): Answer | undefined {
  const answer = store.decisions.answer(id)
  if (answer?.serial !== serial) return undefined
  const outcome = outcomeOf(store, urls, answer)
  if (outcome) conclude(store, answer, outcome)
  return store.decisions.answer(id)
}
