import { FIELD_LABELS, fieldsOf } from '../../../shared/protocol/drafts/fields'
import { findRisks } from '../../../shared/review/drafts/risks'
import type { Roster } from '../../../shared/review/agents/roster'
import { listed } from '../../../shared/review/drafts/wording'
import { seenValues, situationOf } from '../model/situation'
import { stateOf } from '../store/drafts'
import type { Store } from '../store/store'
import { holdsDraft, type Decision, type Reviewed } from './decision'
import type { Outbox } from './outbox'

const CLOSED = {
  withdrawn: 'The draft was withdrawn before your decision was sent.',
  expired: 'The draft expired before your decision was sent.',
  'reused-id': 'Another draft with the same requestId was answered first.',
}

/** Someone else's resolution of this draft is stored. */
export function rivalOf({ drafts }: Store, { draftId, sender, signedIds }: Decision): { status: string } | undefined {
  return drafts.resolutionsOf({ id: draftId, agent: sender }).find(({ id }) => !signedIds.includes(id))
}

/** What the stored events say has become of a decision, where that differs from its state. */
export function overtaken(outbox: Outbox, decision: Decision): Partial<Decision> | undefined {
  const { store } = outbox
  const { draftId, signedIds, stackedUnder } = decision
  if (decision.state === 'sent') return undefined
  // A relay that serves our own event has confirmed it, though its OK was lost.
  if (signedIds.some((id) => store.drafts.resolutionSeq(id, draftId) !== undefined))
    return { state: 'sent', detail: null, isDismissed: false }
  if (decision.state !== 'waiting') return undefined
  const rival = rivalOf(store, decision)
  if (rival)
    return {
      state: 'dropped',
      detail: `Another computer ${rival.status} this draft first, so your decision was dropped.`,
    }
  if (decision.isStarted) return undefined

  const newer = stackedUnder === undefined ? undefined : outbox.get(stackedUnder)
  if (newer && !holdsDraft(newer))
    return { state: 'outdated', detail: 'Your decision on the newer revision was not sent.' }
  const row = store.drafts.get(draftId)
  const state = row ? stateOf(row) : 'pending'
  // Answering a draft closes the others with its requestId, and each of those is still owed its own answer.
  if (state === 'pending' || state === 'resolved' || (state === 'reused-id' && stackedUnder)) return undefined
  return { state: 'dropped', detail: CLOSED[state] }
}

/** Why an acceptance no longer matches what the owner saw, if it does not. */
export function whyOutdated(store: Store, roster: Roster, decision: Decision, reviewed: Reviewed): string | undefined {
  const { request, targetKey, seen, risks } = reviewed
  const situation = situationOf(store, roster, decision.sender, request, targetKey)
  // A rename that is half written changes what the name matches.
  const agent = decision.isStarted ? (roster.get(targetKey) ?? situation.agent) : situation.agent
  if (agent?.key !== targetKey)
    return 'The name in this draft now means another agent than when you accepted. Review it again.'

  const now = seenValues({ request, agent })
  const moved = fieldsOf(request).filter((field) => now[field] !== seen[field] && now[field] !== request[field])
  if (moved.length > 0)
    return `The current ${listed(moved.map((field) => FIELD_LABELS[field]))} changed after you accepted. Review it again.`
  const isNew = ({ kind }: { kind: Reviewed['risks'][number] }): boolean =>
    !risks.includes(kind) && (!decision.isStarted || kind === 'readable-prompt')
  const risk = findRisks(situation).find(isNew)
  return risk && `A risk came up after you accepted. ${risk.explain()} Review it again.`
}
