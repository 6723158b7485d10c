import type { DraftRequest, Field, Verdict } from '../../../shared/protocol/drafts/fields'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import type { DecisionView, RiskKind } from '../../../shared/api/inbox'
import type { NostrEvent } from '../../../shared/protocol/events/event'

export const UNDO_MS = 5000

/** What the owner was looking at when they accepted. It is held against the facts again just before sending. */
export type Reviewed = {
  /** With the owner's edits. */
  request: DraftRequest
  targetKey: string
  personaName?: string
  /** The current value of each drafted field. A field is missing where that was unknown. */
  seen: Partial<Record<Field, string | null>>
  risks: RiskKind[]
}

/** The outbox holds the decision rather than a signed event, because relays refuse an event that is 15 minutes old. */
export type Decision = {
  draftId: string
  sender: string
  name: string
  batch: number
  decidedAtMs: number
  payload: ResolutionPayload
  reviewed?: Reviewed
  /** The newer revision whose decision supersedes this draft, and must go out first. */
  stackedUnder?: string
  state: Exclude<DecisionView['state'], 'undoable'>
  detail: string | null
  report: string[]
  /** Something may have reached a relay, so it is too late to undo or to ask again. */
  isStarted?: boolean
  areRecordsWritten?: boolean
  /** The latest signature, sent to every relay for as long as they take it, and the ids of all. */
  signed?: NostrEvent
  signedIds: string[]
  confirmedBy: string[]
  refusedBy: Record<string, string>
  isDismissed?: boolean
}

export const verdictOf = (decision: Decision): Verdict => decision.payload.status

/** The draft is out of the queue. */
export const holdsDraft = ({ state }: Decision): boolean => state === 'waiting' || state === 'sent'

/** A clock that was set back must not hold a decision up. */
export function undoMsLeft({ decidedAtMs }: Decision): number {
  const left = decidedAtMs + UNDO_MS - Date.now()
  return left > 0 && left <= UNDO_MS + 1000 ? left : 0
}
