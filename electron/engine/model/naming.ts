import { nameIn } from '../../../shared/protocol/drafts/request'
import { isVerified } from '../../../shared/review/agents/people'
import { realName, unmanaged, type ManagedAgent } from '../../../shared/review/agents/roster'
import type { SentDraft } from '../../../shared/review/drafts/revisions'
import type { Model } from './examination'
import { senderOf } from './situation'

/** What a draft is listed as: the name in it or, where it has none, its sender's. */
export const draftName = ({ store, rosters }: Model, { agent, payload }: SentDraft): string =>
  realName(nameIn(payload.request), agent) ?? senderOf(store, rosters.expected, agent).name ?? 'Unnamed agent'

/** Also finds a verified sender that nothing was accepted for yet. One with no name goes by that in its draft. */
export function agentWithKey({ store, rosters, queue }: Model, key: string): ManagedAgent | undefined {
  const agent = rosters.expected.get(key) ?? (isVerified(store.senders.trust(key)) ? unmanaged(key) : undefined)
  if (!agent || agent.name !== null) return agent
  const ownName = [...queue.drafts.values()]
    .map((draft) => draft.agent === key && realName(nameIn(draft.payload.request), key))
    .find((name) => name && rosters.expected.named(name).length === 0)
  return { ...agent, name: ownName || senderOf(store, rosters.expected, key).name }
}
