import { randomBytes, randomUUID } from 'node:crypto'
import type { AgentCalls, ChangePreview, ChangeRequest } from '../../../shared/api/agents'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import type { Origin, ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { keysOf, type SettingValues } from '../../../shared/protocol/drafts/request'
import { shortNpub } from '../../../shared/protocol/events/keys'
import { currentOf, type ManagedAgent, type Roster } from '../../../shared/review/agents/roster'
import { reasonToSend, requestsFor, tidyValue, valueProblem } from '../../../shared/review/drafts/edits'
import { leftToDo, plannedEffects } from '../../../shared/review/drafts/effects'
import { findRisks } from '../../../shared/review/drafts/risks'
import { recordBlockers, type Model } from '../model/examination'
import { agentWithKey } from '../model/naming'
import { basisOf, isStillShown, ownSituation } from '../model/situation'
import type { Reviewed } from '../store/decision'
import { Batch, payloadProblem, reviewedIn } from './batch'

export const newChangeId = (): string => randomBytes(32).toString('hex')

const nameOf = (agent: ManagedAgent, values: SettingValues): string =>
  agent.name ?? values.displayName ?? shortNpub(agent.pubkey)

type Change = { agent: ManagedAgent; values: SettingValues; origin: Origin; reason?: string } & Pick<
  Reviewed,
  'isNewAgent' | 'copiedFrom'
>

/** Adds the acceptances that give an agent these values. Gives the reason, if one of them cannot be sent. */
export function addChange(batch: Batch, roster: Roster, change: Change): string | undefined {
  const { agent, values, origin, reason = '', isNewAgent, copiedFrom } = change
  const name = nameOf(agent, values)
  for (const [index, applied] of requestsFor(name, values).entries()) {
    const situation = ownSituation(roster, agent, applied)
    const payload: ResolutionPayload = {
      version: 1,
      requestId: randomUUID(),
      status: 'accepted',
      timestamp: batch.timestamp,
      agentPubkey: agent.pubkey,
      reason: reasonToSend(reason, false),
      applied,
      origin,
    }
    const problem = payloadProblem(payload, reason)
    if (problem) return problem
    const reviewed = { ...reviewedIn(situation, findRisks(situation)), isNewAgent, ...(index === 0 && { copiedFrom }) }
    const about = { kind: 'change', id: newChangeId(), agent: agent.pubkey, name } as const
    batch.addAnswer({ ...about, payload, reviewed, leftToDo: index === 0 ? leftToDo(situation) : [] })
  }
  return undefined
}

function differingValues(agent: ManagedAgent, typed: SettingValues): SettingValues {
  const tidied = keysOf(typed).map((key) => [key, typed[key] && tidyValue(key, typed[key])] as const)
  // A field that a Buzz record leaves to its default, and a file that was never there, are both already "nothing".
  return Object.fromEntries(tidied.filter(([key, value]) => value !== (currentOf(agent, key)?.value ?? null)))
}

export function previewChange(model: Model, request: ChangeRequest): ChangePreview | null {
  const roster = model.rosters.expected
  const agent = agentWithKey(model, request.agent)
  if (!agent) return null
  const values = differingValues(agent, request.values)
  const situations = requestsFor(nameOf(agent, values), values).map((each) => ownSituation(roster, agent, each))
  const risks = situations.flatMap(findRisks)
  const blockers = [
    agent.isRevoked && 'This key is revoked, so it can be given no settings.',
    agent.pubkey === '' && 'This Buzz persona has no agent to sign a change for. Change it in Buzz Desktop.',
    situations.length === 0 && 'Nothing differs from the current settings.',
    ...keysOf(values).map((key) => valueProblem(key, values[key] ?? null)),
    ...situations.flatMap(recordBlockers),
  ]
  return {
    changes: keysOf(values).map((key) => ({
      key,
      current: currentOf(agent, key) ?? null,
      proposed: values[key] ?? null,
    })),
    risks: risks.map(({ kind, explain }) => ({ kind, explanation: explain() })),
    effects: situations.flatMap((each) => [...plannedEffects(each), ...leftToDo(each)]),
    blockers: blockers.filter((each) => typeof each === 'string'),
    basis: basisOf(situations, [...new Set(risks.map(({ kind }) => kind))]),
  }
}

export function signChange(model: Model, request: Parameters<AgentCalls['signChange']>[0]): Result<{ batch: number }> {
  const roster = model.rosters.expected
  const [agent, preview] = [agentWithKey(model, request.agent), previewChange(model, request)]
  if (!agent || !preview) return fail('This agent is not known.')
  if (preview.blockers.length > 0) return fail(preview.blockers.join(' '))
  if (!isStillShown(request.basis, preview.basis))
    return fail('The current value changed while you were reading. Look again.')
  if (preview.risks.length > 0 && !request.confirmed)
    return fail('This change carries a risk, and needs a confirmation.')

  const batch = new Batch(model.store)
  const problem = addChange(batch, roster, { ...request, agent, values: differingValues(agent, request.values) })
  const saved = problem ? fail(problem) : batch.save()
  return saved.ok ? ok({ batch: saved.value }) : saved
}
