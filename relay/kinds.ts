import { isAddressableKind, isReplaceableKind } from 'nostr-tools/kinds'
import { DRAFT_KINDS } from '../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND, tagValue, tagValues, type NostrEvent } from '../shared/protocol/events/event'

export const CHANNEL_MESSAGE_KIND = 9
export const GIFT_WRAP_KIND = 1059
export const PERSONA_KIND = 30175

/** Readable only by the keys in their `p` tags. */
export const ADDRESSED_KINDS = [...DRAFT_KINDS, GIFT_WRAP_KIND]

/** The unnamed ones are notes, relay lists, inbox relays, command manifests and Buzz's managed agents. */
export const CARRIED_KINDS = [
  ...ADDRESSED_KINDS,
  ...[PROFILE_KIND, DELETION_KIND, CHANNEL_MESSAGE_KIND, PERSONA_KIND],
  ...[1, 10002, 10050, 10304, 30177],
]

/** Public means readable by anyone who may sign in. */
export const isPublic = (event: NostrEvent): boolean =>
  event.kind === PERSONA_KIND ? tagValue(event, 'shared') === 'true' : !ADDRESSED_KINDS.includes(event.kind)

export const mayRead = (reader: string, event: NostrEvent): boolean =>
  isPublic(event) || (event.kind === PERSONA_KIND ? event.pubkey === reader : tagValues(event, 'p').includes(reader))

/** The slot that a replaceable event fills, as an `a` tag spells it. */
export function addressOf(event: NostrEvent): string | null {
  if (isReplaceableKind(event.kind)) return `${event.kind}:${event.pubkey}:`
  return isAddressableKind(event.kind) ? `${event.kind}:${event.pubkey}:${tagValue(event, 'd') ?? ''}` : null
}
