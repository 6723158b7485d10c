import type { Comment, Draft, Resolution } from '../../agent/core'
import { FIELD_LABELS, fieldsOf } from '../../shared/protocol/drafts/fields'
import { labelOf } from '../../shared/protocol/drafts/request'
import { snakeCase } from './input'
import { EXIT_CODES } from './output'

export const withSnakeKeys = (values: object): object =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [snakeCase(key), value]))

const resolutionRow = ({ applied, comments, ...rest }: Resolution): object => ({
  ...withSnakeKeys(rest),
  applied: applied && withSnakeKeys(applied),
  comments: comments?.map((each) => ({
    ...each,
    setting: each.setting.includes(':') ? each.setting : snakeCase(each.setting),
  })),
})

/** Buzz's JSON for a draft, with the verdict added. */
export const draftRow = ({ resolution, ...draft }: Draft): Record<string, unknown> => ({
  request_id: draft.requestId,
  event_id: draft.eventId,
  action: draft.action,
  channel_id: draft.channelId,
  agent_pubkey: draft.agentPubkey,
  created_at: draft.createdAt,
  status: draft.status,
  expires_at: draft.expiresAt,
  path: draft.request.path,
  why: draft.why,
  resolution: resolution && resolutionRow(resolution),
})

/** What a draft changes, such as "model, prompt" or a file's path. */
export const subjectOf = ({ request }: Draft): string =>
  request.path ??
  fieldsOf(request)
    .map((field) => FIELD_LABELS[field])
    .join(', ')

function commentLine({ setting, side, line, quote, text }: Comment): string {
  const place = `${side === 'before' ? 'removed line' : 'line'} ${line} of ${labelOf(setting)}`
  return `Comment on ${place}${quote && ` ("${quote}")`}: ${text}`
}

function editLines({ request }: Draft, { applied = {} }: Resolution): string[] {
  if (applied.content !== request.content) return [`${request.path} as accepted:\n${applied.content ?? '(deleted)'}`]
  return fieldsOf({ ...request, ...applied }).flatMap((field) => {
    const [label, value] = [FIELD_LABELS[field], applied[field]]
    if (value === request[field]) return []
    if (value === undefined) return `The ${label} was left as it is.`
    return `The ${label} as accepted:${field === 'systemPrompt' ? '\n' : ' '}${value}`
  })
}

export function noVerdictLine(status: Draft['status']): string {
  if (status === 'missing')
    return 'The relay no longer has the draft. The owner may still answer it, if their console has it. To be sure, send it again.'
  return status === 'pending' ? 'No verdict yet.' : `No verdict will come: the draft is ${status}.`
}

/** For a person, or a model, to read. */
export function verdictLines(draft: Draft): string[] {
  const { resolution, status } = draft
  if (!resolution) return [noVerdictLine(status)]
  const { reason, edited, comments = [] } = resolution
  return [
    `The owner ${resolution.status} it${edited ? ', with edits' : ''}.`,
    ...(reason ? [`Reason: ${reason}`] : []),
    ...(edited ? editLines(draft, resolution) : []),
    ...comments.map(commentLine),
  ]
}

/** 0 only for an acceptance, so that `wait && deploy` is safe. */
export function verdictCode({ resolution }: Draft): number {
  if (!resolution) return EXIT_CODES.user_error
  return resolution.status === 'accepted' ? 0 : EXIT_CODES.not_accepted
}
