export type HistoryEngineCalls = Record<never, never>
