import { AUTH_WINDOW_SECONDS, parseEvent, type NostrEvent } from '../shared/protocol/events/event'
import { verifyEvent } from '../shared/protocol/events/signatures'
import { fail, type Result } from '../shared/protocol/base/result'
import { nowSeconds } from '../shared/protocol/base/time'

/** What NIP-42 and NIP-98 have in common: a fresh, signed event of the right kind. */
export function readProof(raw: unknown, kind: number): Result<NostrEvent> {
  const event = parseEvent(raw)
  if (!event.ok) return event
  if (event.value.kind !== kind) return fail(`the event is not of kind ${kind}`)
  if (Math.abs(event.value.created_at - nowSeconds()) > AUTH_WINDOW_SECONDS)
    return fail('event timestamp too far from server time')
  return verifyEvent(event.value)
}
