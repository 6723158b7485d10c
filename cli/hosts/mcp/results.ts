// What the tools answer. Each result about a draft says what to do next, since a model reads it.
import type { CallToolResult } from '@modelcontextprotocol/server'
import type { Draft } from '../../../agent/core'
import { fieldsOf } from '../../../shared/protocol/drafts/fields'
import { snakeCase } from '../../common/input'
import { withSnakeKeys } from '../../common/rows'

const NEXT_STEPS = {
  pending: 'Your owner has not decided yet, and nothing has changed. Do not propose it again. Carry on, and ask later.',
  accepted: 'Your owner signed it. Most hosts load new instructions when the next conversation starts.',
  edited: 'Your owner changed it before signing. What counts is in "applied".',
  declined: 'Nothing has changed. Read the reason and comments, and propose again only if you can address them.',
  superseded: 'Your owner set it aside, usually for a newer draft. Call list_drafts to see those.',
  withdrawn: 'It was taken back, and no verdict will come.',
  expired: 'It ran out before your owner decided, and no verdict will come.',
  'reused-id': 'Its request_id belongs to a draft that was already decided, so no verdict will come.',
  missing: 'The relay no longer has it, so your owner may not see it. Propose it again.',
}

/** Hosts differ in which of the two forms they show to the model. */
export const result = (value: Record<string, unknown>): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: JSON.parse(JSON.stringify(value)) as Record<string, unknown>,
})

const statusOf = ({ status, resolution }: Draft): keyof typeof NEXT_STEPS =>
  status === 'resolved' ? (resolution?.status ?? 'pending') : status

/** Without the texts, which would fill a model's context. */
export const draftSummary = (draft: Draft): Record<string, unknown> => ({
  request_id: draft.requestId,
  status: statusOf(draft),
  changes: draft.request.path === undefined ? fieldsOf(draft.request).map(snakeCase) : [draft.request.path],
  sent_at: new Date(draft.createdAt * 1000).toISOString(),
  why: draft.why,
  reason: draft.resolution?.reason,
  edited: draft.resolution?.edited,
})

export function draftResult(draft: Draft): CallToolResult {
  const { applied, comments, edited } = draft.resolution ?? {}
  const next = NEXT_STEPS[edited ? 'edited' : statusOf(draft)]
  return result({
    ...draftSummary(draft),
    applied: edited && applied ? withSnakeKeys(applied) : undefined,
    comments,
    next,
  })
}
