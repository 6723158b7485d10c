/** Whatever names a stored profile's trouble, as the engine reports it when it opens. */
export type StoreProblem = { kind: 'newer-format' | 'unreadable'; message: string }

/** What the engine tells the main process alone. */
export type EngineSignals = {
  /** Verified drafts that the owner has not been told of. Each is signalled once, across restarts. */
  arrivals: { count: number; newestId: string; names: string[] }
  /** Something that the owner must be told, such as a database that was set aside. */
  notice: string
  /** For the log. It never holds a payload. */
  log: string
}
