import type { SettingKey } from '../../protocol/drafts/request'
import type { Person } from '../agents/people'
import type { OwnChangeKind } from './entry'

/** `draft` is the agent's own, `request` another agent's, and `buzz` a change to the owner's Buzz records. */
export type VersionSource =
  | { kind: 'draft' | 'buzz' | Exclude<OwnChangeKind, 'restore'> }
  | { kind: 'request'; sender: Person }
  | { kind: 'restore'; number: number | null }

/** An agent's settings after one acceptance, or one change to the owner's Buzz records. */
export type AgentVersion = {
  id: string
  /** Version N is the agent's Nth acceptance. A change to Buzz records has no number. */
  number: number | null
  at: number
  source: VersionSource
  /** The settings that differ from the version before. Null where the accepted draft cannot be read. */
  changed: SettingKey[] | null
  /** Its entry in History. */
  entryId: string | null
  /** The owner's reason, and the start of the agent's. */
  reason: string
  why: string
  isEdited: boolean
}
