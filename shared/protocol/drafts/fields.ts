/** What a draft can set, in the order that a review shows it. */
export const FIELDS = ['displayName', 'respondTo', 'runtime', 'provider', 'model', 'systemPrompt'] as const
export type Field = (typeof FIELDS)[number]
export type FieldValues = Partial<Record<Field, string>>

export const FIELD_LABELS: Record<Field, string> = {
  displayName: 'name',
  respondTo: 'access',
  runtime: 'runtime',
  provider: 'provider',
  model: 'model',
  systemPrompt: 'prompt',
}

export const RESPOND_TO = ['owner-only', 'anyone'] as const
export const VERDICTS = ['accepted', 'declined', 'superseded'] as const
export type Verdict = (typeof VERDICTS)[number]
export type Action = 'create' | 'update'

/** A create has `displayName` and `systemPrompt`. An update has `agentName` and at least one field. */
export type DraftRequest = FieldValues & { agentName?: string }

/** In Unicode code points. NIP-AD sets the first two; the others are what Buzz's CLI sends. */
export const FIELD_LIMITS: Record<Exclude<keyof DraftRequest, 'respondTo'>, number> = {
  displayName: 120,
  systemPrompt: 20_000,
  agentName: 120,
  runtime: 300,
  provider: 300,
  model: 300,
}
export const REASON_LIMIT = 500

/** Begins the reason of an edited acceptance, for agents that ignore the `applied` object. */
export const EDITED_PREFIX = 'Accepted with edits'

export const fieldsOf = (request: FieldValues): Field[] => FIELDS.filter((field) => request[field] !== undefined)

/** The name of the agent that a draft is about. */
export const nameIn = (request: DraftRequest): string => request.agentName ?? request.displayName ?? ''

/** Buzz matches agents by trimmed, lowercased name. */
export const nameKey = (name: string): string => name.trim().toLowerCase()
