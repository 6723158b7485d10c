import { nowSeconds } from '../../shared/protocol/base/time'
import { draftState, type DraftState } from '../../shared/protocol/drafts/lifecycle'
import { isEdited } from '../../shared/protocol/drafts/payloads'
import { bodyOf } from '../../shared/protocol/drafts/request'
import { expiryOf } from '../../shared/protocol/events/event'
import { acceptanceOf, standing } from '../../shared/protocol/settings/acceptance'
import type { AnswerEntry, DraftBook, DraftEntry } from './draft-book'
import type { Draft, DraftRequest, Resolution } from './types'

export function stateOf(book: DraftBook, draft: DraftEntry): DraftState {
  const isAnswered = book.answersTo(draft).length > 0
  const isRequestIdAnswered = isAnswered || book.isRequestIdAnswered(draft)
  const facts = { isAnswered, isRequestIdAnswered, isDeleted: book.isWithdrawn(draft), expiresAt: expiryOf(draft) }
  return draftState(facts, nowSeconds())
}

function resolutionOf(draft: DraftEntry, answers: AnswerEntry[]): Resolution | undefined {
  const answer = standing(answers)
  if (!answer) return undefined
  const { status, reason, comments } = answer.payload
  const { agent, request } = acceptanceOf(draft.id, answers, draft.payload.request) ?? {}
  const accepted = request && { agentPubkey: agent, applied: bodyOf(request) as DraftRequest }
  const edited = isEdited(answer.payload)
  return { eventId: answer.id, status, reason, comments, createdAt: answer.created_at, edited, ...accepted }
}

/** A draft as the SDK's callers see it. */
export function describe(book: DraftBook, draft: DraftEntry, isOnRelay: boolean): Draft {
  const { requestId, channelId, request, why, held } = draft.payload
  const state = stateOf(book, draft)
  return {
    requestId,
    eventId: draft.id,
    action: request.action,
    channelId,
    agentPubkey: draft.agent,
    ownerPubkey: draft.owner,
    createdAt: draft.created_at,
    expiresAt: expiryOf(draft) ?? undefined,
    request: bodyOf(request) as DraftRequest,
    why,
    held,
    status: state === 'pending' && !isOnRelay ? 'missing' : state,
    resolution: resolutionOf(draft, book.answersTo(draft)),
  }
}
