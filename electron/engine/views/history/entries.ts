import { decisionTimeMs } from '../../../../shared/protocol/settings/settings'
import { FIELDS, fieldsOf, nameIn, nameKey } from '../../../../shared/protocol/drafts/fields'
import { disagree } from '../../../../shared/protocol/drafts/lifecycle'
import type { HistoryEntry, HistoryRow, Outcome, RecordedChange } from '../../../../shared/api/history'
import type { Person } from '../../../../shared/api/inbox'
import type { Roster } from '../../../../shared/review/agents/roster'
import { findTarget } from '../../../../shared/review/agents/target'
import { senderOf } from '../../model/situation'
import { stateOf } from '../../store/drafts'
import type { Store } from '../../store/store'
import type { Case } from './cases'
import type { Moment, Timeline } from './timeline'

export type Sources = { store: Store; roster: Roster; timelineOf(key: string): Timeline }

export function outcomeOf({ row, resolutions }: Case): Outcome {
  return resolutions[0]?.payload.status ?? (stateOf(row!) as Outcome)
}

export const hasConflict = ({ resolutions }: Case): boolean =>
  resolutions.length > 1 && disagree(resolutions.map(({ payload }) => payload))

/** When it was decided or, if it never was, sent. */
export const timeOf = ({ row, resolutions }: Case): number => resolutions[0]?.created_at ?? row!.created_at

export function rowOf(each: Case, { store, roster }: Pick<Sources, 'store' | 'roster'>): HistoryRow {
  const { id, row, payload, resolutions } = each
  const [standing] = resolutions
  const sender = senderOf(store, roster, each.sender)
  return {
    id,
    name: payload ? nameIn(payload.request) : (sender.name ?? 'Unknown agent'),
    action: payload?.action ?? null,
    fields: fieldsOf(payload?.request ?? {}),
    sender,
    sentAt: row?.created_at ?? null,
    decidedAt: standing?.created_at ?? null,
    outcome: outcomeOf(each),
    reason: standing?.payload.reason ?? '',
    isEdited: standing?.payload.applied !== undefined,
    hasConflict: hasConflict(each),
  }
}

/** What a draft is compared with: the agent as it was when the draft was decided, closed, or else as it is now. */
function momentOf(each: Case): Moment {
  const [standing] = each.resolutions
  if (standing) return { at: standing.created_at, decidedAtMs: decisionTimeMs(standing.payload), draftId: each.id }
  const at = outcomeOf(each) === 'pending' ? Number.MAX_SAFE_INTEGER : timeOf(each)
  return { at, decidedAtMs: Number.MAX_SAFE_INTEGER, draftId: each.id }
}

/** The agents whose timelines `entryOf` reads, likeliest target first. Empty when the draft's name is ambiguous. */
export function possibleTargets(each: Case, { store, roster }: Pick<Sources, 'store' | 'roster'>): string[] {
  const subject = each.resolutions[0]?.payload.agentPubkey
  // The owner's key stands in for a persona that has no agent key.
  if (subject && subject !== store.owner.pubkey) return [subject]
  const agent = each.payload && findTarget(each.payload.request, each.sender, roster).agent
  return agent ? [...new Set([agent.key, each.sender])] : []
}

/** Names move between agents, so the one that counts is the one that bore the name at the time. */
function targetKeyOf(each: Case, sources: Sources): string | undefined {
  const keys = possibleTargets(each, sources)
  const bore = (key: string): boolean =>
    nameKey(sources.timelineOf(key).valuesBefore(momentOf(each)).displayName?.value ?? '') ===
    nameKey(each.payload?.request.agentName ?? '')
  return keys.length > 1 ? (keys.find(bore) ?? keys[0]) : keys[0]
}

function changesOf(each: Case, timeline: Timeline | undefined): RecordedChange[] {
  const proposed = each.payload?.request ?? {}
  const applied = each.resolutions[0]?.payload.applied ?? proposed
  const before = timeline?.valuesBefore(momentOf(each)) ?? {}
  return FIELDS.filter((field) => (proposed[field] ?? applied[field]) !== undefined).map((field) => ({
    field,
    proposed: proposed[field] ?? '',
    edited: applied[field] === proposed[field] ? null : (applied[field] ?? before[field]?.value ?? ''),
    before: before[field] ?? null,
  }))
}

function answeredUnderSameId({ row }: Case, { db }: Store): string | null {
  if (row?.state !== 'reused-id') return null
  const sql = 'SELECT draft_id FROM resolutions WHERE request_key = ? AND agent = ? ORDER BY created_at, id'
  return db.get<{ draft_id: string }>(sql, row.request_key, row.agent)?.draft_id ?? null
}

export function entryOf(each: Case, sources: Sources): HistoryEntry {
  const { store, roster } = sources
  const { payload, resolutions } = each
  const key = targetKeyOf(each, sources)
  const person = (pubkey: string): Person => ({ pubkey, name: senderOf(store, roster, pubkey).name })
  return {
    ...rowOf(each, sources),
    requestId: (payload ?? resolutions[0]?.payload)?.requestId ?? '',
    channel: payload ? { id: payload.channelId, name: store.channels.nameOf(payload.channelId) } : null,
    target: key ? { ...person(key), pubkey: roster.get(key)?.pubkey ?? key, key } : null,
    changes: changesOf(each, key === undefined ? undefined : sources.timelineOf(key)),
    decisions: resolutions.map(({ id, created_at: at, payload: { status, reason = '' } }) => ({
      id,
      at,
      verdict: status,
      reason,
    })),
    reusedFrom: answeredUnderSameId(each, store),
  }
}
