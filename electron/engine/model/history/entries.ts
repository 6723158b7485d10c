import { nameKey } from '../../../../shared/protocol/drafts/fields'
import { isEdited } from '../../../../shared/protocol/drafts/payloads'
import { keysOf, nameIn, valuesIn, type DraftRequest } from '../../../../shared/protocol/drafts/request'
import { decisionTimeMs, disagree } from '../../../../shared/protocol/settings/acceptance'
import type { Sender } from '../../../../shared/review/agents/people'
import type { Roster } from '../../../../shared/review/agents/roster'
import { findTarget } from '../../../../shared/review/agents/target'
import type {
  HistoryEntry,
  HistoryRow,
  Outcome,
  OwnChangeKind,
  RecordedChange,
} from '../../../../shared/review/history/entry'
import { stateOf } from '../../store/drafts'
import type { Store } from '../../store/store'
import type { Case } from './cases'
import { decidedMs, type Timeline } from './timeline'

export type SenderOf = (pubkey: string) => Sender
export type EntrySources = {
  store: Pick<Store, 'channels' | 'history'>
  owner: string
  roster: Roster
  senderOf: SenderOf
  timelineOf(key: string): Timeline
}

export const outcomeOf = ({ row, decisions }: Case): Outcome =>
  decisions[0]?.payload.status ?? (stateOf(row!) as Outcome)

export const hasConflict = ({ decisions }: Case): boolean => decisions.length > 1 && disagree(decisions)

export const ownChangeOf = ({ origin }: Case): OwnChangeKind | null =>
  origin && origin.kind !== 'request' ? origin.kind : null

/** When it was decided or, if it never was, sent. */
export const timeOf = ({ row, decisions }: Case): number => decisions[0]?.created_at ?? row!.created_at

/** Where there is no draft, the acceptance may still say what was accepted. */
const requestOf = ({ draft, acceptance }: Case): DraftRequest | undefined =>
  draft?.request ?? acceptance?.request ?? undefined

/** A request that was passed on came from another agent than the one that it went to. */
export const senderKeyOf = ({ origin, agent }: Case): string => (origin?.kind === 'request' ? origin.sender : agent)

export function rowOf(each: Case, senderOf: SenderOf): HistoryRow {
  const [standing] = each.decisions
  const request = requestOf(each)
  return {
    id: each.id,
    name: (request && nameIn(request)) ?? senderOf(each.agent).name ?? 'Unknown agent',
    action: request?.action ?? null,
    keys: request ? keysOf(valuesIn(request)) : [],
    sender: senderOf(senderKeyOf(each)),
    ownChange: ownChangeOf(each),
    sentAt: each.row?.created_at ?? null,
    decidedAt: standing?.created_at ?? null,
    outcome: outcomeOf(each),
    reason: standing?.payload.reason ?? '',
    isEdited: standing !== undefined && isEdited(standing.payload),
    hasConflict: hasConflict(each),
  }
}

/** The step that a draft is compared with: the last before it was decided or closed, or else the last of all. */
function indexBefore(each: Case, timeline: Timeline): number {
  const own = each.acceptance && timeline.step(each.acceptance.id)
  if (own) return own.index - 1
  if (outcomeOf(each) === 'pending') return Infinity
  const [standing] = each.decisions
  return timeline.indexAt(decidedMs({ at: timeOf(each), decidedAtMs: standing ? decisionTimeMs(standing.payload) : 0 }))
}

/** The agents whose timelines `entryOf` reads, likeliest target first. Empty when the draft's name is ambiguous. */
export function possibleTargets(each: Case, { owner, roster }: Pick<EntrySources, 'owner' | 'roster'>): string[] {
  const changed = each.acceptance?.agent
  // The owner's key stands in for a persona that has no agent key.
  if (changed && changed !== owner) return [changed]
  const request = requestOf(each)
  const agent = request && findTarget(request, each.agent, roster).agent
  return agent ? [...new Set([agent.key, each.agent])] : []
}

/** Names move between agents, so the one that counts is the one that bore the name at the time. */
function targetKeyOf(each: Case, sources: EntrySources): string | undefined {
  const keys = possibleTargets(each, sources)
  const request = requestOf(each)
  function bore(key: string): boolean {
    const timeline = sources.timelineOf(key)
    const name = timeline.valueAt('displayName', indexBefore(each, timeline))?.value
    return nameKey(name ?? '') === nameKey((request && nameIn(request)) ?? '')
  }
  return keys.length > 1 ? (keys.find(bore) ?? keys[0]) : keys[0]
}

function changesOf(each: Case, timeline: Timeline | undefined): RecordedChange[] {
  const request = requestOf(each)
  if (!request) return []
  const proposed = valuesIn(request)
  const applied = valuesIn(each.acceptance?.request ?? request)
  const index = timeline ? indexBefore(each, timeline) : -1
  return keysOf({ ...proposed, ...applied }).map((key) => {
    const value = applied[key]
    return {
      key,
      proposed: proposed[key] ?? null,
      edited: value === proposed[key] ? null : value === undefined ? 'left-out' : { value },
      before: timeline?.valueAt(key, index) ?? null,
    }
  })
}

export function entryOf(each: Case, sources: EntrySources): HistoryEntry {
  const { store, roster, senderOf } = sources
  const { draft, decisions, acceptance } = each
  const key = targetKeyOf(each, sources)
  const timeline = key === undefined ? undefined : sources.timelineOf(key)
  return {
    ...rowOf(each, senderOf),
    requestId: (draft ?? decisions[0]?.payload)?.requestId ?? '',
    channel: draft ? { id: draft.channelId, name: store.channels.nameOf(draft.channelId) } : null,
    target: key ? { key, pubkey: roster.get(key)?.pubkey ?? key, name: senderOf(key).name } : null,
    version: (acceptance && timeline?.step(acceptance.id)?.number) ?? null,
    why: draft?.why ?? '',
    comments: decisions[0]?.payload.comments ?? [],
    changes: changesOf(each, timeline),
    decisions: decisions.map(({ id, created_at: at, payload: { status, reason = '' } }) => ({
      id,
      at,
      verdict: status,
      reason,
    })),
    reusedFrom: (each.row?.state === 'reused-id' && store.history.answeredUnderSameId(each.id)) || null,
  }
}
