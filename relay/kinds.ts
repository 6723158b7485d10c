import { isAddressableKind, isReplaceableKind } from 'nostr-tools/kinds'
import { APP_DATA_KIND } from '../shared/protocol/control/app-data'
import { DRAFT_KINDS } from '../shared/protocol/drafts/envelope'
import { DELETION_KIND, PROFILE_KIND, tagValue, tagValues, type NostrEvent } from '../shared/protocol/events/event'

export const CHANNEL_MESSAGE_KIND = 9
export const GIFT_WRAP_KIND = 1059
export const PERSONA_KIND = 30175

/** Readable only by the keys in their `p` tags. */
export const ADDRESSED_KINDS = [...DRAFT_KINDS, GIFT_WRAP_KIND]

/** Who may read an event that is not public: its author, the keys in its `p` tags, or both. */
export const READ_BY_AUTHOR = [PERSONA_KIND, APP_DATA_KIND]
export const READ_BY_RECIPIENTS = [...ADDRESSED_KINDS, APP_DATA_KIND]

/** The unnamed ones are notes, relay lists, inbox relays, command manifests and Buzz's managed agents. */
export const CARRIED_KINDS = [
  ...ADDRESSED_KINDS,
  ...[PROFILE_KIND, DELETION_KIND, CHANNEL_MESSAGE_KIND, PERSONA_KIND, APP_DATA_KIND],
  ...[1, 10002, 10050, 10304, 30177],
]

/** Public means readable by anyone who may sign in. */
export const isPublic = (event: NostrEvent): boolean =>
  event.kind === PERSONA_KIND ? tagValue(event, 'shared') === 'true' : !READ_BY_RECIPIENTS.includes(event.kind)

export const mayRead = (reader: string, event: NostrEvent): boolean =>
  isPublic(event) ||
  (READ_BY_AUTHOR.includes(event.kind) && event.pubkey === reader) ||
  (READ_BY_RECIPIENTS.includes(event.kind) && tagValues(event, 'p').includes(reader))

/** The slot that a replaceable event fills, as an `a` tag spells it. */
export function addressOf(event: NostrEvent): string | null {
  if (isReplaceableKind(event.kind)) return `${event.kind}:${event.pubkey}:`
  return isAddressableKind(event.kind) ? `${event.kind}:${event.pubkey}:${tagValue(event, 'd') ?? ''}` : null
}
