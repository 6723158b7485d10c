import type { AgentCalls } from './agents'
import type { ChatCalls, ChatTopics } from './chat'
import type { HistoryCalls, HistoryTopics } from './history'
import type { InboxCalls, InboxTopics } from './inbox'
import type { SessionCalls, SessionTopics } from './session'

/** All that the window can ask for. Each call takes one object, which a guard checks in the main process. */
export type Calls = SessionCalls & InboxCalls & AgentCalls & HistoryCalls & ChatCalls
/** All that the window is told. Each message is the topic's whole value, but for those in `patches.ts`. */
export type Topics = SessionTopics & InboxTopics & HistoryTopics & ChatTopics

export type ArgsOf<Call> = Call extends (args: infer Args) => unknown ? Args : never
export type ResultOf<Call> = Call extends (args: never) => infer Answer ? Answer : never

/** A map of calls, as seen from another process or thread. */
export type Remote<Map> = { [Name in keyof Map]: (args: ArgsOf<Map[Name]>) => Promise<ResultOf<Map[Name]>> }
/** A map of calls, as implemented. */
export type Handlers<Map> = {
  [Name in keyof Map]: (args: ArgsOf<Map[Name]>) => ResultOf<Map[Name]> | Promise<ResultOf<Map[Name]>>
}

/**
 * `window.countersign`. `watch` calls the listener with the latest value, then with each change, until stopped. Values
 * come as JSON: Electron copies an object into the page field by field, which for a long queue takes several frames.
 */
export type Bridge = Remote<Calls> & {
  watch(topic: keyof Topics, listener: (json: string) => void): () => void
}
