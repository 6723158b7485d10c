import type { AgentDetail, AgentState, AgentSummary } from '../../../shared/api/agents'
import { groupBy } from '../../../shared/protocol/base/collections'
import { compareNames } from '../../../shared/protocol/base/text'
import { FIELDS } from '../../../shared/protocol/drafts/fields'
import { keysOf, pathOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { gapOver, knownKeys, lastRank, settingsDigest } from '../../../shared/protocol/settings/fold'
import { allowlistIn } from '../../../shared/review/agents/buzz-records'
import { isVerified, type Person } from '../../../shared/review/agents/people'
import { currentOf, NOT_YET_SIGNED, type ManagedAgent } from '../../../shared/review/agents/roster'
import { findTarget } from '../../../shared/review/agents/target'
import type { SentDraft, Stack } from '../../../shared/review/drafts/revisions'
import type { Ingest } from '../ingest/ingest'
import type { Model } from '../model/examination'
import { agentWithKey } from '../model/naming'
import { senderOf } from '../model/situation'
import type { Revocation } from '../store/decision'
import { isDeleted } from '../store/settings'

/** A stranger's draft does not count against the agent that it names. A new agent's counts against its sender. */
function pendingByTarget({ queue, rosters, store }: Model): Map<string, Stack<SentDraft>[]> {
  return groupBy(
    queue.stacks.filter(({ newest }) => isVerified(store.senders.trust(newest.agent))),
    ({ newest }) => findTarget(newest.payload.request, newest.agent, rosters.expected).agent?.key || newest.agent,
  )
}

function stateOf(model: Model, { pubkey, settings, isRevoked }: ManagedAgent, revocations: Revocation[]): AgentState {
  if (isRevoked || revocations.some(({ agent }) => agent === pubkey)) return 'revoked'
  const report = model.store.reports.of(pubkey)
  if (!report) return 'never-seen'
  return report.digest === settingsDigest(settings) ? 'in-sync' : 'behind'
}

function changedAt({ settings, persona, instance }: ManagedAgent): number | null {
  const last = lastRank(settings)
  const accepted = last?.at === NOT_YET_SIGNED ? Math.floor(last.decidedAtMs / 1000) : last?.at
  return Math.max(accepted ?? 0, persona?.event.created_at ?? 0, instance?.event.created_at ?? 0) || null
}

function summarise(
  model: Model,
  agent: ManagedAgent,
  revocations: Revocation[],
  stacks: Stack<SentDraft>[] = [],
): AgentSummary {
  const { store, rosters } = model
  const { key, pubkey, origin, settings } = agent
  const { name, muted } = senderOf(store, rosters.expected, pubkey)
  const report = store.reports.of(pubkey)
  return {
    key,
    pubkey,
    name: agent.name ?? name,
    origin,
    muted,
    pending: stacks.reduce((count, { older }) => count + 1 + older.length, 0),
    addedAt: store.senders.all.get(pubkey)?.added?.at ?? store.settings.firstAcceptedAt(pubkey),
    changedAt: changedAt(agent),
    model: currentOf(agent, 'model')?.value ?? null,
    files: knownKeys(settings)
      .filter((each) => !isDeleted(settings.values[each]))
      .flatMap((each) => pathOf(each) ?? [])
      .sort(),
    version: store.settings.versionOf(pubkey) ?? 0,
    state: stateOf(model, agent, revocations),
    seenAt: report?.seenAt ?? null,
    readVersion: report ? (report.last ? store.settings.versionOf(pubkey, report.last.id) : 0) : null,
    hasInvite: store.invites.has(pubkey),
  }
}

export function listAgents(model: Model): AgentSummary[] {
  const pending = pendingByTarget(model)
  const { revocations } = model.store.decisions
  const isRevoked = ({ state }: AgentSummary): number => Number(state === 'revoked')
  return model.rosters.expected.agents
    .map((agent) => summarise(model, agent, revocations, pending.get(agent.key)))
    .sort((a, b) => isRevoked(a) - isRevoked(b) || compareNames(a.name ?? a.key, b.name ?? b.key))
}

export async function describeAgent(
  model: Model,
  relays: Pick<Ingest, 'urls' | 'live'>,
  key: string,
): Promise<AgentDetail | null> {
  const infos = await Promise.all(
    relays.urls.map(async (url) => ({ url, info: await relays.live(url)?.connection.info })),
  )
  const { store, rosters } = model
  const roster = rosters.expected
  const agent = agentWithKey(model, key)
  if (!agent) return null
  const stacks = pendingByTarget(model).get(key) ?? []
  const person = (pubkey: string): Person => ({ pubkey, name: senderOf(store, roster, pubkey).name })
  const record = agent.instance ?? agent.persona
  const values = [...new Set([...FIELDS, ...knownKeys(agent.settings)])].map(
    (each) => [each, currentOf(agent, each)] as const,
  )
  return {
    ...summarise(model, agent, store.decisions.revocations, stacks),
    settings: Object.fromEntries(values.filter(([, current]) => current)),
    unknown: FIELDS.filter((field) => gapOver(agent.settings, field) && !currentOf(agent, field)),
    allowlist: record && currentOf(agent, 'respondTo')?.value === 'allowlist' ? allowlistIn(record).map(person) : [],
    sharesPersonaWith: roster.siblingsOf(agent).map(({ pubkey }) => person(pubkey)),
    pendingDrafts: stacks.map(({ newest: { id, sentAt, payload } }) => ({
      id,
      sentAt,
      keys: keysOf(valuesIn(payload.request)),
    })),
    skipped: store.reports.of(agent.pubkey)?.skipped ?? [],
    replacedBy: roster.get(store.senders.all.get(agent.pubkey)?.revoked?.replacedBy ?? '')?.pubkey ?? null,
    relays: infos.map(({ url, info }) => ({ url, refusesRevoked: info?.refusesRevoked === true })),
  }
}
