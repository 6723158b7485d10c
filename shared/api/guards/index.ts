import type { Calls } from '../calls'
import { agentGuards } from './agents'
import { chatGuards } from './chat'
import { historyGuards } from './history'
import { inboxGuards } from './inbox'
import { sessionGuards } from './session'
import type { Guards } from './shapes'

export const guards: Guards<Calls> = {
  ...sessionGuards,
  ...inboxGuards,
  ...agentGuards,
  ...historyGuards,
  ...chatGuards,
}
