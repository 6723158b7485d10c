/** The page asks once, as it loads, for the names of the calls and the topics so far. */
export const HELLO_CHANNEL = 'hello'
export const CALL_CHANNEL = 'call'
export const TOPIC_CHANNEL = 'topic'

export type Update = { topic: string; json: string; isPatch: boolean }
export type Hello = { calls: string[]; updates: Update[] }
/** Electron would log a thrown error and wrap its message, so a failure travels as a value. */
export type CallReply = { result: unknown } | { error: string }
