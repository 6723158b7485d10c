export type SessionCalls = Record<never, never>

export type SessionTopics = Record<never, never>
