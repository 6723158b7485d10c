import { DRAFT_KINDS, readEnvelope } from '../shared/protocol/drafts/envelope'
import { parseJson } from '../shared/protocol/base/json'
import { expiryOf, isHex64, PROFILE_KIND, PUBLISH_WINDOW_SECONDS, tagValues } from '../shared/protocol/events/event'
import type { NostrEvent } from '../shared/protocol/events/event'
import { nowSeconds } from '../shared/protocol/base/time'
import { deletesOwnWraps } from './deletion'
import { CARRIED_KINDS, CHANNEL_MESSAGE_KIND, GIFT_WRAP_KIND, PERSONA_KIND } from './kinds'
import type { Limits } from './limits'
import type { EventStore } from './store'

export const NOT_THE_AUTHOR = 'invalid: event pubkey does not match authenticated identity'
export const NOT_THE_OWNER = 'restricted: agent draft is not authorized for this agent owner'

/** NIP-59 backdates a wrap by up to two days, and the sender may have been offline for a while after sealing it. */
const WRAP_BACKDATING_SECONDS = 7 * 86_400

function kindProblem(event: NostrEvent): string | undefined {
  const hasOne = (name: string, isValid: (value: string) => boolean): boolean => {
    const values = tagValues(event, name)
    return values.length === 1 && values.every(isValid)
  }
  if (event.kind === PROFILE_KIND && parseJson(event.content) === undefined) return 'kind 0 content must be valid JSON'
  if (event.kind === CHANNEL_MESSAGE_KIND && !hasOne('h', Boolean))
    return 'a channel message must have exactly one `h` tag'
  if (event.kind === GIFT_WRAP_KIND && !hasOne('p', isHex64))
    return 'a gift wrap must have exactly one `p` tag of 64 lowercase hex chars'
  if (event.kind !== PERSONA_KIND) return undefined
  if (!hasOne('d', (slug) => /^[a-z0-9][a-z0-9_-]{0,63}$/.test(slug)))
    return 'a persona must have exactly one `d` tag matching ^[a-z0-9][a-z0-9_-]{0,63}$'
  const sharing = event.tags.filter(([name]) => name === 'shared')
  const isClear = sharing.length === 0 || JSON.stringify(sharing) === '[["shared","true"]]'
  return isClear ? undefined : 'a persona\'s `shared` tag must be exactly ["shared","true"]'
}

/** Every rule for storing an event but its signature, in the order and the words of Buzz's relay. */
export function admissionProblem(
  event: NostrEvent,
  sender: string,
  store: Pick<EventStore, 'ownerOf' | 'byId'>,
  limits: Limits,
): string | undefined {
  const now = nowSeconds()
  const isWrap = event.kind === GIFT_WRAP_KIND
  const earliest = now - (isWrap ? WRAP_BACKDATING_SECONDS : PUBLISH_WINDOW_SECONDS)
  if (event.created_at < earliest || event.created_at > now + PUBLISH_WINDOW_SECONDS)
    return 'invalid: event timestamp too far from server time'
  const size = Buffer.byteLength(event.content)
  if (size > limits.contentBytes)
    return `invalid: content exceeds maximum size of ${limits.contentBytes} bytes (got ${size})`
  if (event.tags.length > limits.tagsPerEvent)
    return `invalid: event exceeds maximum of ${limits.tagsPerEvent} tags (got ${event.tags.length})`
  const isDraftKind = DRAFT_KINDS.includes(event.kind)
  if (event.pubkey !== sender && !isWrap && !deletesOwnWraps(store, event))
    return isDraftKind && !tagValues(event, 'p').includes(sender) ? NOT_THE_OWNER : NOT_THE_AUTHOR
  if (!CARRIED_KINDS.includes(event.kind)) return 'restricted: unknown event kind'
  if ((expiryOf(event) ?? Infinity) <= now) return 'invalid: event has expired'
  if (!isDraftKind) {
    const problem = kindProblem(event)
    return problem && `invalid: ${problem}`
  }
  const envelope = readEnvelope(event)
  if (!envelope.ok) return `invalid: ${envelope.error}`
  return store.ownerOf(envelope.value.agent) === envelope.value.owner ? undefined : NOT_THE_OWNER
}
