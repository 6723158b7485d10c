import { fieldsOf, nameIn, type Field } from '../../../shared/protocol/drafts/fields'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { serialiseResolution } from '../../../shared/protocol/drafts/sealing'
import type { Change, CurrentValue, Review, ReviewChoice, Target } from '../../../shared/api/inbox'
import { addressOf, isPersona, recordName } from '../../../shared/review/agents/buzz-records'
import { desktopObjection } from '../../../shared/review/agents/buzz-writes'
import { applyEdits, reasonToSend } from '../../../shared/review/drafts/edits'
import { leftToDo, plannedEffects } from '../../../shared/review/drafts/effects'
import { replaces, type SentDraft } from '../../../shared/review/drafts/revisions'
import { findRisks, type Situation } from '../../../shared/review/drafts/risks'
import { valueIn, type ManagedAgent } from '../../../shared/review/agents/roster'
import { changedPubkey } from '../../../shared/review/agents/target'
import { stateOf } from '../store/drafts'
import type { Inbox } from './inbox'
import { NOT_YET_SIGNED } from './rosters'
import { basisOf, situationOf } from './situation'

export type Examined = {
  review: Review
  draft: SentDraft
  situation: Situation
  /** The resolution that accepting with this reason would send. */
  acceptance(reason: string, timestamp: string): ResolutionPayload
}

const ORIGINS = { buzz: 'In Buzz', accepted: 'Accepted by you', attested: 'Added by you' }

function asTarget({ key, pubkey, name, origin, persona, values }: ManagedAgent, sender: string): Target {
  const facts = [
    key === sender ? 'The sender' : ORIGINS[origin],
    persona && `persona ${persona.slug}`,
    values.model?.value,
  ]
  return { key, pubkey, name, detail: facts.filter(Boolean).join(' · ') }
}

export function shownValue({ outbox }: Inbox, current: CurrentValue): CurrentValue {
  const { id, at } = current.source
  if (at !== NOT_YET_SIGNED) return current
  return {
    value: current.value,
    source: { from: 'outbox', id, at: Math.floor((outbox.get(id)?.decidedAtMs ?? 0) / 1000) },
  }
}

/** A record is dated as a whole, so its earlier version tells whether this field is what changed. */
function hasChangedSince(inbox: Inbox, agent: ManagedAgent, field: Field, sentAt: number): boolean {
  const current = agent.values[field]
  if (!current || current.source.at <= sentAt) return false
  const record = [agent.persona, agent.instance].find((each) => each?.event.id === current.source.id)
  const earlier = record && inbox.store.records.versionAt(addressOf(record), sentAt)
  return valueIn(earlier, field)?.value !== current.value
}

function changesIn(inbox: Inbox, { request, agent }: Situation, sentAt: number): Change[] {
  return fieldsOf(request).map((field) => {
    const current = agent?.values[field]
    return {
      field,
      proposed: request[field] ?? '',
      current: current ? shownValue(inbox, current) : null,
      changedSinceSent: agent !== undefined && hasChangedSince(inbox, agent, field, sentAt),
    }
  })
}

function blockersIn({ agent, candidates, request, writes }: Situation): string[] {
  if (!agent)
    return [
      `${candidates.length} of your agents are called ${request.agentName}. Pick the one that this draft changes.`,
    ]
  return writes.flatMap((write) => {
    const objection = desktopObjection(write)
    const what = `${isPersona(write.record) ? 'persona' : 'agent record'} ${recordName(write.record)}`
    return objection
      ? [`Buzz Desktop would silently discard the ${what}, because ${objection}. Edit that out to accept.`]
      : []
  })
}

/** Everything that the owner is shown about one draft. Deciding goes through here too, so the two cannot differ. */
export function examine(inbox: Inbox, { id, target, edits }: ReviewChoice, provisional: boolean): Examined | undefined {
  const { store, rosters } = inbox
  const row = store.drafts.get(id)
  const stack = inbox.view.stackOf.get(id)
  const revisions = stack ? [stack.newest, ...stack.older] : []
  const position = revisions.findIndex((revision) => revision.id === id)
  const opened =
    row && (revisions[position] ? { ok: true, value: revisions[position].payload } : store.drafts.openDraft(row))
  if (!row || !opened?.ok) return undefined

  const payload = opened.value
  const draft = { id, agent: row.agent, sentAt: row.created_at, payload }
  const { request, isEdited, problems } = applyEdits(payload.request, edits)
  const roster = stack ? rosters.expected : rosters.signed
  const situation = situationOf(store, roster, row.agent, request, target)
  const { agent } = situation
  const risks = findRisks(situation).map(({ kind, explain }) => ({ kind, explanation: explain() }))
  const acceptance = (reason: string, timestamp: string): ResolutionPayload => ({
    version: 1,
    requestId: payload.requestId,
    status: 'accepted',
    timestamp,
    agentPubkey: agent ? changedPubkey(agent, row.agent, store.owner.pubkey, roster) : row.agent,
    reason: reasonToSend(reason, isEdited),
    applied: isEdited ? request : undefined,
  })
  const sized =
    isEdited && problems.length === 0 ? serialiseResolution(acceptance('', new Date().toISOString())) : undefined
  const state = stateOf(row)
  const isDeciding = state !== 'resolved' && inbox.isDeciding(id)

  const review: Review = {
    id,
    state: isDeciding ? 'deciding' : state,
    verdict: (isDeciding ? inbox.outbox.get(id)?.payload.status : store.drafts.resolutionsOf(row)[0]?.status) ?? null,
    name: nameIn(payload.request),
    action: payload.action,
    request: payload.request,
    sender: situation.sender,
    channel: inbox.channel(payload.channelId),
    sentAt: row.created_at,
    expiresAt: row.expires_at,
    target: agent ? asTarget(agent, row.agent) : null,
    candidates: situation.candidates.map((candidate) => asTarget(candidate, row.agent)),
    changes: changesIn(inbox, situation, row.created_at),
    risks,
    older: revisions
      .slice(position + 1)
      .filter((older) => position === 0 || replaces(draft, older))
      .map((older) => ({ id: older.id, sentAt: older.sentAt, request: older.payload.request })),
    newerId: position > 0 ? (stack?.newest.id ?? null) : null,
    effects: [...plannedEffects(situation), ...leftToDo(situation)],
    blockers: [
      ...problems,
      ...(sized?.ok === false ? [`Too large to send: ${sized.error}.`] : []),
      ...blockersIn(situation),
    ],
    basis: basisOf(
      situation,
      risks.map(({ kind }) => kind),
    ),
    returned: inbox.returned(id),
    provisional,
  }
  return { review, draft, situation, acceptance }
}
