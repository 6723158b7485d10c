import { firstSignature } from '../../../shared/protocol/settings/acceptance'
import { isInForce, type Answer } from '../store/decision'
import type { ResolutionRow } from '../store/drafts'
import type { Store } from '../store/store'

/** Those of `urls` that an agent has written on, or was invited to. */
export function relaysUsedBy(store: Store, urls: string[], agent: string): string[] {
  const [reportedOn, invitedTo] = [store.reports.of(agent)?.urls, store.invites.get(agent)?.relay]
  return urls.filter(
    (url) => reportedOn?.includes(url) || url === invitedTo || store.holdings.hasAnyDraftOf(url, agent),
  )
}

/** Where an agent's settings belong. If it is on none of the owner's relays yet, it could turn up on any. */
export function relaysFor(store: Store, urls: string[], agent: string): string[] {
  const used = relaysUsedBy(store, urls, agent)
  return used.length > 0 ? used : urls
}

/** The stored signatures of an answer, and the first resolution of the same draft that is someone else's. */
export function signaturesOf(
  { drafts }: Store,
  answer: Answer,
): { ours: ResolutionRow[]; rival?: ResolutionRow; isOverruled?: boolean } {
  const rows = drafts.resolutionsOf(answer)
  if (rows.every(({ id }) => answer.signedIds.includes(id))) return { ours: rows }
  // Another computer may have signed a copy of ours, which only its text can tell.
  const all = drafts.answersTo(answer)
  const ours = all.filter((each) => [each.id, firstSignature(each).id].some((id) => answer.signedIds.includes(id)))
  const rival = all.find((each) => !ours.includes(each))
  return { ours, rival, isOverruled: rival === all[0] }
}

export function deliverersOf(store: Store, urls: string[], draftId: string): string[] {
  return urls.filter((url) => store.relays.hasDeliveredDraft(url, draftId))
}

/**
 * The relays that have yet to confirm or refuse an answer. A verdict goes to each that delivered its draft. Anything
 * else needs only one relay to take it, since the others are then resupplied. Of two computers that answered at once,
 * only the one whose answer stands carries on.
 */
export function owed(store: Store, urls: string[], answer: Answer): string[] {
  const { id, agent, state, confirmedBy, refusedBy } = answer
  const isOpen = (url: string): boolean => !confirmedBy.includes(url) && !(url in refusedBy)
  if (!isInForce(answer) || !urls.some(isOpen)) return []
  const deliverers = deliverersOf(store, urls, id)
  const open = (deliverers.length > 0 ? deliverers : state === 'waiting' ? relaysFor(store, urls, agent) : []).filter(
    isOpen,
  )
  if (open.length === 0) return []
  const { ours, isOverruled } = signaturesOf(store, answer)
  if (isOverruled) return []
  return open.filter((url) => !ours.some(({ seq }) => store.relays.hasDelivered(url, seq)))
}
