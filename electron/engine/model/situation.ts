import { fieldsOf, type DraftRequest } from '../../../shared/protocol/drafts/fields'
import type { RiskKind, Sender } from '../../../shared/api/inbox'
import { sha256Hex } from '../../../shared/protocol/events/signatures'
import { planWrites } from '../../../shared/review/agents/buzz-writes'
import type { Situation } from '../../../shared/review/drafts/risks'
import type { Roster } from '../../../shared/review/agents/roster'
import { findTarget } from '../../../shared/review/agents/target'
import type { Reviewed } from '../outbox/decision'
import type { Store } from '../store/store'

export function senderOf({ senders }: Store, roster: Roster, pubkey: string): Sender {
  const facts = senders.all.get(pubkey)
  const name = roster.get(pubkey)?.name ?? facts?.profile?.name ?? null
  return { pubkey, name, trust: senders.trust(pubkey), muted: facts?.isMuted === true }
}

/** All that bears on accepting a request: who it changes, from what, and which records it would write. */
export function situationOf(
  store: Store,
  roster: Roster,
  sender: string,
  request: DraftRequest,
  picked?: string,
): Situation {
  const targeting = findTarget(request, sender, roster, picked)
  const writes = targeting.agent ? planWrites(request, targeting.agent, roster) : []
  return { ...targeting, request, roster, writes, sender: senderOf(store, roster, sender) }
}

export function seenValues({ request, agent }: Pick<Situation, 'request' | 'agent'>): Reviewed['seen'] {
  return Object.fromEntries(
    fieldsOf(request).flatMap((field) => (agent?.values[field] ? [[field, agent.values[field].value]] : [])),
  )
}

/** A short stand-in for what a review shows, which the window hands back with a decision. */
export function basisOf(situation: Situation, risks: RiskKind[]): string {
  const shown = JSON.stringify([situation.agent?.key, seenValues(situation)])
  return [sha256Hex(shown).slice(0, 24), ...risks].join(' ')
}

/** A risk that has gone away since is no reason to ask again. */
export function isStillShown(shownBasis: string, basis: string): boolean {
  const [shown, now] = [shownBasis.split(' '), basis.split(' ')]
  return shown[0] === now[0] && now.every((part) => shown.includes(part))
}
