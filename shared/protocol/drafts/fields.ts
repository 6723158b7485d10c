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

/** In Unicode code points. NIP-AD sets the first two; the others are what Buzz's CLI sends. */
export const FIELD_LIMITS: Record<Exclude<Field | 'agentName', 'respondTo'>, number> = {
  displayName: 120,
  systemPrompt: 20_000,
  agentName: 120,
  runtime: 300,
  provider: 300,
  model: 300,
}
export const REASON_LIMIT = 500
export const WHY_LIMIT = 2000
export const COMMENT_LIMITS = { count: 100, text: 1000, quote: 200 }

/** In bytes, once written as JSON. They leave room in one event for the rest of a draft, or of its acceptance. */
export const FILE_LIMITS = { path: 1000, content: 61_440 }

/** Begins the reason of an edited acceptance, for agents that ignore the `applied` object. */
export const EDITED_PREFIX = 'Accepted with edits'

export const fieldsOf = (values: FieldValues): Field[] => FIELDS.filter((field) => values[field] !== undefined)

/** Buzz matches agents by trimmed, lowercased name. */
export const nameKey = (name: string): string => name.trim().toLowerCase()
