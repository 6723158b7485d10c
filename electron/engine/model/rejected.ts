import { DRAFT_KIND } from '../../../shared/protocol/drafts/envelope'
import type { RejectedEvent } from '../../../shared/api/inbox'
import type { Inbox } from './inbox'
import { senderOf } from './situation'

const REUSED_ID =
  'it reuses the requestId of a draft that you already answered, so it is not pending and that verdict does not apply to it'

export function listRejected(inbox: Inbox): RejectedEvent[] {
  const { store, rosters } = inbox
  const reused = store.drafts
    .inState('reused-id')
    .filter(({ id }) => !inbox.isDeciding(id))
    .map(({ id, agent, created_at }) => ({
      id,
      kind: DRAFT_KIND,
      sender: agent,
      created_at,
      relay: null,
      cause: REUSED_ID,
    }))
  return [...store.rejections.list(), ...reused]
    .sort((a, b) => b.created_at - a.created_at)
    .map(({ id, kind, sender, created_at, relay, cause }) => {
      const person = sender === null ? null : { pubkey: sender, name: senderOf(store, rosters.signed, sender).name }
      return { id, kind, sender: person, at: created_at, relay, cause }
    })
}
