export type HistoryCalls = Record<never, never>

export type HistoryTopics = Record<never, never>
