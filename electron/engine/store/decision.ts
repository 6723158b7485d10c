import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import type { DraftRequest, SettingValues } from '../../../shared/protocol/drafts/request'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import type { RiskKind } from '../../../shared/review/drafts/risk-kinds'

export const UNDO_MS = 5000

/** What the owner was looking at when they accepted. It is held against the facts again just before sending. */
export type Reviewed = {
  /** With the owner's edits. */
  request: DraftRequest
  /** The roster key of the agent that is changed. */
  targetKey: string
  /** The key of that agent was made for this decision, and its invite lasts only if the decision does. */
  isNewAgent?: boolean
  replacesSender?: boolean
  /** For a key that takes another's place: the acceptances that gave the old one its settings. */
  copiedFrom?: string[]
  personaName?: string
  /** The current value of each setting that is changed. One is missing where that was unknown. */
  seen: SettingValues
  risks: RiskKind[]
}

/** `what` is a phrase such as "the model to the Buzz persona Ada". */
export type RecordOutcome = { what: string; isWritten: boolean }

type Common = {
  id: string
  /** Whom it is addressed to. */
  agent: string
  name: string
  /** Decisions that were made by one action share a batch. */
  batch: number
  serial: number
  undoUntilMs: number
  /** The decision that must go out first, and without which this one is void. */
  follows?: string
  state: 'waiting' | 'sent' | 'refused' | 'outdated' | 'dropped'
  /** Why it was not sent. */
  detail: string | null
  /** Something may have reached a relay, so it is too late to undo or to ask again. */
  isStarted?: boolean
  isDismissed?: boolean
}

/**
 * A 44301 to be: a `verdict` on the draft whose id it has, or a `change` of the owner's own under a new id. The outbox
 * holds this rather than a signed event, because relays refuse an event that is 15 minutes old.
 */
export type Answer = Common & {
  kind: 'verdict' | 'change'
  payload: ResolutionPayload
  reviewed?: Reviewed
  /** What must still happen before the agent runs with the change, a sentence each. */
  leftToDo: string[]
  records: RecordOutcome[]
  areRecordsWritten?: boolean
  /** The latest signature, sent to every relay for as long as they take it, and the ids of all. */
  signed?: NostrEvent
  signedIds: string[]
  /** The relays that were sent it, and may hold it. Release 0.1.0 did not record them. */
  triedOn?: string[]
  confirmedBy: string[]
  refusedBy: Record<string, string>
}

export type Revocation = Common & { kind: 'revocation'; replacedBy?: string }

export type Decision = Answer | Revocation

/** It has not come back unsent. A verdict's draft is then out of the queue. */
export const isInForce = ({ state }: Decision): boolean => state === 'waiting' || state === 'sent'

export const isPastUndoing = ({ isStarted, state }: Decision): boolean => isStarted === true && state !== 'refused'

/** A clock that was set back must not hold a decision up. */
export function undoMsLeft({ undoUntilMs }: Decision): number {
  const left = undoUntilMs - Date.now()
  return left > 0 && left <= UNDO_MS + 1000 ? left : 0
}
