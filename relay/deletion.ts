import { DRAFT_KIND } from '../shared/protocol/drafts/envelope'
import { DELETION_KIND, tagValues, type NostrEvent } from '../shared/protocol/events/event'
import { GIFT_WRAP_KIND, mayRead } from './kinds'
import type { EventStore } from './store'

function targetProblem(store: EventStore, target: NostrEvent, requester: string): string | undefined {
  if (store.ownerOf(target.pubkey) === requester || target.kind === GIFT_WRAP_KIND) return undefined
  if (target.pubkey !== requester) return 'invalid: must be event author'
  const isOnRecord = target.kind === DRAFT_KIND && store.isAnswered(target)
  return isOnRecord ? 'invalid: the draft is already answered, so only its owner may delete it' : undefined
}

/** NIP-09, for an event's author, that author's owner, and a gift wrap's recipient. A refusal deletes nothing. */
export function applyDeletion(store: EventStore, deletion: NostrEvent): string | undefined {
  const { pubkey: requester, created_at } = deletion
  const [ids, addresses] = [tagValues(deletion, 'e'), tagValues(deletion, 'a')]
  if (ids.length + addresses.length === 0)
    return 'invalid: deletion events must reference a target via e or a tag (got e=0, a=0)'

  // What the requester may not read is "not found", so that a refusal does not confirm a draft's id.
  const targets = ids.flatMap((id) => store.byId(id) ?? []).filter((target) => mayRead(requester, target))
  if (targets.length + addresses.length === 0) return 'invalid: target event not found'
  const problem = targets.map((target) => targetProblem(store, target, requester)).find(Boolean)
  if (problem) return problem
  const authors = addresses.map((address) => address.split(':')[1] ?? '')
  if (authors.some((author) => author !== requester && store.ownerOf(author) !== requester))
    return 'invalid: must be event author'

  for (const target of targets) if (target.kind !== DELETION_KIND) store.delete(target)
  for (const address of addresses) {
    store.bury(address, created_at)
    const head = store.byAddress(address)
    if (head && head.created_at <= created_at) store.delete(head)
  }
  return undefined
}
