import { isField, isLongText, keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import type { DraftRequest, SettingKey, SettingValues } from '../../../shared/protocol/drafts/request'
import { sha256Hex } from '../../../shared/protocol/events/signatures'
import { hashOf } from '../../../shared/protocol/settings/fold'
import { addressOf } from '../../../shared/review/agents/buzz-records'
import { planWrites } from '../../../shared/review/agents/buzz-writes'
import type { Sender } from '../../../shared/review/agents/people'
import { currentOf, valueIn, type ManagedAgent, type Roster } from '../../../shared/review/agents/roster'
import { findTarget, only, type TargetChoice } from '../../../shared/review/agents/target'
import type { SentDraft } from '../../../shared/review/drafts/revisions'
import type { RiskKind } from '../../../shared/review/drafts/risk-kinds'
import type { Situation, StaleBases } from '../../../shared/review/drafts/situation'
import type { Store } from '../store/store'

export function senderOf(
  { senders, profiles }: Pick<Store, 'senders' | 'profiles'>,
  roster: Roster,
  pubkey: string,
): Sender {
  const facts = senders.all.get(pubkey)
  const name = roster.get(pubkey)?.name ?? profiles.of(pubkey)?.name ?? null
  return { pubkey, name, trust: senders.trust(pubkey), muted: facts?.isMuted === true }
}

/** The signed text with this hash. A setting that had no value counts as the empty text. */
export const textWithHash = (store: Store, agent: string, key: SettingKey, hash: string): string | undefined =>
  hash === hashOf('') ? '' : store.settings.textWithHash(agent, key, hash)?.value

/** Undefined if the agent had seen the current value. Otherwise what it had seen, or null where that is unknown. */
function staleBase(store: Store, draft: SentDraft, agent: ManagedAgent, key: SettingKey): string | null | undefined {
  const current = currentOf(agent, key)
  if (!current) return undefined
  const { id, at, from } = current.source
  const record = [agent.persona, agent.instance].find((each) => each?.event.id === id)
  if (record && isField(key)) {
    if (at <= draft.sentAt) return undefined
    // A record is dated as a whole, so its earlier version tells whether this field is what changed.
    const earlier = valueIn(store.records.versionAt(addressOf(record), draft.sentAt), key)?.value
    return earlier === current.value ? undefined : (earlier ?? null)
  }

  // An agent can vouch only for what it has read of its own settings. Otherwise the dates must tell.
  const hash = agent.pubkey === draft.agent ? draft.payload.base?.[key] : undefined
  if (hash ? hash === hashOf(current.value) : from !== 'outbox' && at <= draft.sentAt) return undefined
  const origin = store.decisions.answer(id)?.payload.origin ?? store.settings.originOf(agent.pubkey, id)
  // Entering what the agent already runs changes nothing for it.
  if (origin?.kind === 'baseline') return undefined
  const seen = hash
    ? textWithHash(store, agent.pubkey, key, hash)
    : store.settings.valueAt(agent.pubkey, key, draft.sentAt)
  return seen === current.value ? undefined : (seen ?? null)
}

/** `request` is the draft's, with the owner's edits. */
export function situationOf(
  store: Store,
  roster: Roster,
  draft: SentDraft,
  request = draft.payload.request,
  choice?: TargetChoice,
): Situation {
  // An edit to a name must not turn a new agent into a replacement of its sender.
  const targeting = findTarget(draft.payload.request, draft.agent, roster, choice)
  const { agent } = targeting
  const staleBases: StaleBases = {}
  for (const key of agent ? keysOf(valuesIn(draft.payload.request)) : []) {
    const base = agent && staleBase(store, draft, agent, key)
    if (base !== undefined) staleBases[key] = { text: isLongText(key) ? base : null }
  }
  return {
    ...targeting,
    request,
    roster,
    staleBases,
    writes: agent ? planWrites(request, agent, roster) : [],
    sender: senderOf(store, roster, draft.agent),
    ignored: draft.payload.ignored?.map(({ name }) => name) ?? [],
  }
}

export const ownSituation = (roster: Roster, agent: ManagedAgent, request: DraftRequest): Situation => ({
  ...only(agent),
  request,
  roster,
  staleBases: {},
  writes: planWrites(request, agent, roster),
  sender: null,
  ignored: [],
})

/** The current value of each setting that a request changes. One is missing where it is unknown. */
export function seenValues({ request, agent }: Pick<Situation, 'request' | 'agent'>): SettingValues {
  const seen = keysOf(valuesIn(request)).map((key) => [key, currentOf(agent, key)?.value] as const)
  return Object.fromEntries(seen.filter(([, value]) => value !== undefined))
}

/** A short stand-in for what the owner is shown, which the window hands back with a decision. */
export function basisOf(situations: Situation[], risks: RiskKind[]): string {
  const shown = JSON.stringify(situations.map((each) => [each.agent?.key, seenValues(each)]))
  return [sha256Hex(shown).slice(0, 24), ...risks].join(' ')
}

/** A risk that has gone away since is no reason to ask again. */
export function isStillShown(shownBasis: string, basis: string): boolean {
  const [shown, now] = [shownBasis.split(' '), basis.split(' ')]
  return shown[0] === now[0] && now.every((part) => shown.includes(part))
}
