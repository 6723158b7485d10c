import type { Change, Review, ReviewChoice, Target } from '../../../shared/api/inbox'
import { isField, isLongText, keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { gapOver } from '../../../shared/protocol/settings/fold'
import { currentOf, isManaged, type ManagedAgent } from '../../../shared/review/agents/roster'
import { leftToDo, plannedEffects } from '../../../shared/review/drafts/effects'
import type { SentDraft } from '../../../shared/review/drafts/revisions'
import type { Situation } from '../../../shared/review/drafts/situation'
import { declinedBefore, lastAnswered } from '../model/declined'
import { examine, placeOf, type Model } from '../model/examination'
import { draftName } from '../model/naming'
import { senderOf } from '../model/situation'
import type { Store } from '../store/store'
import { channelOf, returned } from './queue'

const ORIGINS = { buzz: 'In Buzz', accepted: 'Accepted by you', attested: 'Added by you' }
/** How many of the sender's answered drafts are searched for one that the open draft repeats. */
const DECLINES_SEARCHED = 20

function asTarget(agent: ManagedAgent, sender: string): Target {
  const { key, pubkey, name, origin, persona } = agent
  const facts = [
    key === sender ? 'The sender' : ORIGINS[origin],
    persona && `persona ${persona.slug}`,
    currentOf(agent, 'model')?.value,
  ]
  return { key, pubkey, name, detail: facts.filter(Boolean).join(' · ') }
}

function changesIn({ payload }: SentDraft, { request, agent, staleBases }: Situation, choice: ReviewChoice): Change[] {
  const [sent, accepted] = [valuesIn(payload.request), valuesIn(request)]
  return keysOf(sent).map((key) => {
    const current = currentOf(agent, key) ?? null
    const isFirst = !isField(key) || (request.action === 'create' && !isManaged(agent))
    return {
      key,
      sent: sent[key] ?? null,
      proposed: (key in accepted ? accepted[key] : (choice.edits?.[key] ?? sent[key])) ?? null,
      isLeftOut: choice.leftOut?.includes(key) === true,
      current,
      isNew: current === null && isFirst && !(agent && gapOver(agent.settings, key)),
      changedSinceSent: staleBases[key] !== undefined,
      base: staleBases[key]?.text ?? null,
    }
  })
}

function versionsOf({ settings }: Store, draft: SentDraft, { agent, staleBases }: Situation): Review['versions'] {
  const current = (agent && settings.versionOf(agent.pubkey)) ?? 0
  const base = agent?.pubkey === draft.agent ? draft.payload.base : undefined
  const stale = Object.keys(staleBases).length > 0
  if (!agent || !base || !stale) return { current, base: base && current > 0 ? current : null }
  const key = keysOf(base).find((each) => isLongText(each) && staleBases[each])
  const id = key && settings.textWithHash(agent.pubkey, key, base[key] ?? '')?.id
  return { current, base: id ? settings.versionOf(agent.pubkey, id) : null }
}

/** Everything that the owner is shown about one draft. */
export function reviewOf(model: Model, choice: ReviewChoice, provisional: boolean): Review | null {
  const { store, rosters } = model
  const standing = placeOf(model, choice.id)
  const row = store.drafts.get(choice.id)
  if (!standing || !row) return null
  const { draft, state, older, newer } = standing
  const { id, agent: sender, payload } = draft
  const { situation, risks, blockers, basis } = examine(model, standing, choice)
  const declined = declinedBefore(draft, lastAnswered(store, sender, DECLINES_SEARCHED))
  const answer = state === 'deciding' ? store.decisions.answer(id) : store.drafts.answersTo(row)[0]
  return {
    id,
    state,
    verdict: answer?.payload.status ?? null,
    name: draftName(model, draft),
    action: payload.request.action,
    sender: senderOf(store, rosters.expected, sender),
    channel: channelOf(store, payload.channelId),
    sentAt: draft.sentAt,
    expiresAt: row.expires_at,
    isHeld: payload.held === true,
    why: payload.why ?? null,
    ignored: payload.ignored ?? [],
    target: situation.agent?.key ? asTarget(situation.agent, sender) : null,
    candidates: situation.candidates.map((candidate) => asTarget(candidate, sender)),
    creates: situation.creates,
    versions: versionsOf(store, draft, situation),
    changes: changesIn(draft, situation, choice),
    risks: risks.map(({ kind, explain }) => ({ kind, explanation: explain() })),
    older: older.map((revision) => ({ id: revision.id, sentAt: revision.sentAt })),
    newerId: newer?.id ?? null,
    declined: declined
      ? {
          id: declined.id,
          decidedAt: declined.decidedAt,
          values: declined.values,
          isRepeat: declined.isRepeat,
          reason: declined.answer.reason ?? '',
          comments: declined.answer.comments ?? [],
        }
      : null,
    effects: [...plannedEffects(situation), ...leftToDo(situation)],
    blockers,
    basis,
    returned: returned(store, id),
    provisional,
  }
}
