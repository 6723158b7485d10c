import type { DraftRequest, SettingKey } from '../../protocol/drafts/request'
import type { RecordWrite } from '../agents/buzz-writes'
import type { Sender } from '../agents/people'
import type { Roster } from '../agents/roster'
import type { Targeting } from '../agents/target'

/** For each setting that has changed since the agent wrote its draft, the text that it had then, if that is known. */
export type StaleBases = Partial<Record<SettingKey, { text: string | null }>>

/** All that bears on accepting a request: whom it changes, from what, and which Buzz records it would write. */
export type Situation = Targeting & {
  /** With the owner's edits. */
  request: DraftRequest
  /** Null for the owner's own change. */
  sender: Sender | null
  roster: Roster
  writes: RecordWrite[]
  staleBases: StaleBases
  /** The names of the request's keys that are never applied. */
  ignored: string[]
}
