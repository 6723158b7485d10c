import type { DraftState } from '../../../shared/protocol/drafts/lifecycle'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { passingOnProblem, sizeProblem } from '../../../shared/protocol/settings/copies'
import { isPersona, recordName } from '../../../shared/review/agents/buzz-records'
import { desktopObjection } from '../../../shared/review/agents/buzz-writes'
import { changedPubkey, type TargetChoice } from '../../../shared/review/agents/target'
import { applyEdits, reasonToSend, type Edits } from '../../../shared/review/drafts/edits'
import { coveredBy, type SentDraft } from '../../../shared/review/drafts/revisions'
import { findRisks, type FoundRisk } from '../../../shared/review/drafts/risks'
import type { Situation } from '../../../shared/review/drafts/situation'
import { stateOf } from '../store/drafts'
import type { Store } from '../store/store'
import { readDraft, type Queue } from './queue'
import type { Rosters } from './rosters'
import { basisOf, situationOf } from './situation'

/** What the stored events mean. */
export type Model = { store: Store; queue: Queue; rosters: Rosters }

export type DraftPlace = {
  draft: SentDraft
  state: DraftState | 'deciding'
  /** The pending revisions that deciding this draft supersedes, newest first, and one that covers it. */
  older: SentDraft[]
  newer: SentDraft | undefined
}

export type Examination = {
  situation: Situation
  risks: FoundRisk[]
  blockers: string[]
  basis: string
  /** The resolution that accepting with this reason would send. A new agent's key is filled in later. */
  acceptance(reason: string, timestamp: string): ResolutionPayload
}

export function placeOf({ store, queue }: Model, id: string): DraftPlace | undefined {
  const stack = queue.stackOf(id)
  if (stack) {
    const revisions = [stack.newest, ...stack.older]
    const position = revisions.findIndex((revision) => revision.id === id)
    const draft = revisions[position]!
    const older = coveredBy(draft, revisions.slice(position + 1))
    return { draft, state: 'pending', older, newer: position > 0 ? stack.newest : undefined }
  }
  const row = store.drafts.get(id)
  const draft = row && readDraft(store, row)
  if (!row || !draft?.ok) return undefined
  const state = stateOf(row)
  const isDeciding = state !== 'resolved' && queue.isDeciding(id)
  return { draft: draft.value, state: isDeciding ? 'deciding' : state, older: [], newer: undefined }
}

export function recordBlockers({ writes }: Situation): string[] {
  return writes.flatMap((write) => {
    const objection = desktopObjection(write)
    const what = `${isPersona(write.record) ? 'persona' : 'agent record'} ${recordName(write.record)}`
    return objection ? [`Buzz Desktop would silently discard the ${what}, because ${objection}. Edit that out.`] : []
  })
}

/** All that accepting a draft would mean. Both the review and the decision go through here, so they cannot differ. */
export function examine(
  { store, rosters }: Model,
  { draft, state }: DraftPlace,
  choice: TargetChoice & Edits,
): Examination {
  const { request, problems, ...edited } = applyEdits(draft.payload.request, choice)
  const roster = state === 'pending' ? rosters.expected : rosters.signed
  const situation = situationOf(store, roster, draft, request, choice)
  const { agent, candidates, sender } = situation
  const isEdited = edited.isEdited || situation.ignored.length > 0
  const risks = findRisks(situation)

  const acceptance = (reason: string, timestamp: string): ResolutionPayload => ({
    version: 1,
    requestId: draft.payload.requestId,
    status: 'accepted',
    timestamp,
    agentPubkey: agent ? changedPubkey(agent, draft.agent, store.owner.pubkey, roster) : draft.agent,
    reason: reasonToSend(reason, isEdited),
    // A client that cannot read a file's draft would otherwise take its acceptance for a gap in the agent's history.
    applied: isEdited || request.action === 'file' ? request : undefined,
  })

  const plain = acceptance('', new Date().toISOString())
  const isPassedOn = agent !== undefined && agent.key !== draft.agent
  const blockers = [
    ...problems,
    problems.length === 0 && (isPassedOn ? passingOnProblem(plain, request) : isEdited && sizeProblem(plain)),
    sender?.trust === 'revoked' && 'You revoked the key that sent it.',
    !agent && `${candidates.length} of your agents could be meant by this name. Pick the one that this draft changes.`,
    ...recordBlockers(situation),
  ].filter((each) => typeof each === 'string')

  const kinds = risks.map(({ kind }) => kind)
  return { situation, risks, blockers, basis: basisOf([situation], kinds), acceptance }
}
