export type ChatCalls = Record<never, never>

export type ChatTopics = Record<never, never>
