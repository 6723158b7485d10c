import { revokedKey } from '../shared/protocol/control/notes'
import { DRAFT_KIND } from '../shared/protocol/drafts/envelope'
import { DELETION_KIND, isHex64, tagValues, type NostrEvent } from '../shared/protocol/events/event'
import { GIFT_WRAP_KIND, mayRead } from './kinds'
import type { EventStore } from './store'

function targetProblem(store: EventStore, target: NostrEvent, requester: string): string | undefined {
  if (revokedKey(target)) return 'invalid: a revocation is permanent'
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

  // What the requester may not read counts as unknown, so that the answer does not confirm a draft's id.
  const isKnownToRequester = (target: NostrEvent): boolean => target.pubkey === requester || mayRead(requester, target)
  const named = ids.flatMap((id) => store.byId(id) ?? []).filter(isKnownToRequester)
  const authors = addresses.map((address) => address.split(':')[1] ?? '')
  if (authors.some((author) => author !== requester && store.ownerOf(author) !== requester))
    return 'invalid: must be event author'
  const heads = addresses.flatMap((address) => store.byAddress(address) ?? [])
  const targets = [...named, ...heads.filter((head) => head.created_at <= created_at)]
  const problem = targets.map((target) => targetProblem(store, target, requester)).find(Boolean)
  if (problem) return problem

  for (const target of targets) if (target.kind !== DELETION_KIND) store.delete(target)
  for (const address of addresses) store.bury(address, created_at)
  const namedIds = new Set(named.map(({ id }) => id))
  for (const id of ids) if (isHex64(id) && !namedIds.has(id)) store.buryIfBy(requester, id)
  return undefined
}

/** A wrap is signed by a throwaway key, which no relay with a list of owners lets sign in. So a member sends this for it. */
export function deletesOwnWraps(store: Pick<EventStore, 'byId'>, event: NostrEvent): boolean {
  const isOwnWrap = ([name, id]: string[]): boolean => {
    const target = name === 'e' && isHex64(id) ? store.byId(id) : undefined
    return name === 'k' || (target?.kind === GIFT_WRAP_KIND && target.pubkey === event.pubkey)
  }
  return event.kind === DELETION_KIND && event.tags.every(isOwnWrap)
}
