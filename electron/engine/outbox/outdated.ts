import { keysOf, labelOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { sourceIds } from '../../../shared/protocol/settings/fold'
import { unmanaged } from '../../../shared/review/agents/roster'
import { findRisks, type FoundRisk } from '../../../shared/review/drafts/risks'
import type { Situation } from '../../../shared/review/drafts/situation'
import { listed } from '../../../shared/review/drafts/wording'
import type { Model } from '../model/examination'
import { readDraft } from '../model/queue'
import { ownSituation, seenValues, situationOf } from '../model/situation'
import type { Answer, Reviewed } from '../store/decision'
import { conclude } from './settling'
import { wholeOf } from './turns'

function situationNow({ store, rosters }: Model, answer: Answer, reviewed: Reviewed): Situation | undefined {
  const { request, targetKey, isNewAgent, replacesSender } = reviewed
  const roster = rosters.signed
  if (answer.kind === 'change') return ownSituation(roster, roster.get(targetKey) ?? unmanaged(targetKey), request)
  const row = store.drafts.get(answer.id)
  const draft = row && readDraft(store, row)
  if (!draft?.ok) return undefined
  const choice = { target: targetKey, replacesSender: isNewAgent ? false : replacesSender }
  const situation = situationOf(store, roster, draft.value, request, choice)
  if (isNewAgent) return { ...situation, agent: unmanaged(targetKey), creates: 'new-agent' }
  // A rename that is half written changes what the name matches.
  return answer.isStarted ? { ...situation, agent: roster.get(targetKey) ?? situation.agent } : situation
}

/** The old key's history may not all have arrived when its settings were copied. */
function whyCopyIsOutdated({ store }: Model, oldKey: string, { copiedFrom }: Reviewed): string | undefined {
  const settings = store.settings.of(oldKey)
  if (!copiedFrom || !settings || sourceIds(settings).every((id) => copiedFrom.includes(id))) return undefined
  return 'The old key has settings that were not copied, so the new invite is void. Replace the old key again.'
}

/** Why an acceptance no longer matches what the owner saw, if it does not. */
function whyOutdated(model: Model, answer: Answer, reviewed: Reviewed): string | undefined {
  const { request, targetKey, seen, risks } = reviewed
  const again = answer.kind === 'change' ? 'Make your change again.' : 'Review it again.'
  const situation = situationNow(model, answer, reviewed)
  if (situation?.agent?.key !== targetKey)
    return `The name in this draft now means another agent than when you accepted. ${again}`
  if (situation.agent.isRevoked || situation.sender?.trust === 'revoked')
    return 'That key was revoked before this was sent.'

  const [now, accepted] = [seenValues(situation), valuesIn(request)]
  const moved = keysOf(accepted).filter((key) => now[key] !== seen[key] && now[key] !== accepted[key])
  if (moved.length > 0) return `The current ${listed(moved.map(labelOf))} changed after you accepted. ${again}`

  // A key that takes another's place takes its name on purpose, so that is no risk.
  const { origin } = answer.payload
  if (origin?.kind === 'new-key') return whyCopyIsOutdated(model, origin.replaces, reviewed)
  const isNew = ({ kind }: FoundRisk): boolean =>
    !risks.includes(kind) && (!answer.isStarted || kind === 'readable-prompt')
  const risk = findRisks(situation).find(isNew)
  return risk && `A risk came up after you accepted. ${risk.explain()} ${again}`
}

/**
 * Hands an acceptance back to the owner if it no longer matches what they saw, or for the `otherCause` given. Until a
 * part of an own change has gone out, all its parts are checked, and all come back.
 */
export function returnIfOutdated(model: Model, answer: Answer, otherCause?: string): boolean {
  const { store } = model
  const whole =
    answer.kind === 'change' ? store.decisions.answers.filter((each) => wholeOf(each) === wholeOf(answer)) : []
  const parts = whole.length > 0 && whole.every(({ isStarted }) => !isStarted) ? whole : [answer]
  const detail =
    parts.map((part) => part.reviewed && whyOutdated(model, part, part.reviewed)).find(Boolean) ?? otherCause
  if (detail) for (const part of parts) conclude(store, part, { state: 'outdated', detail })
  return Boolean(detail)
}
