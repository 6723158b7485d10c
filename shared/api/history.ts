import type { Result } from '../protocol/base/result'
import type { SettingKey, SettingValues } from '../protocol/drafts/request'
import type { Person } from '../review/agents/people'
import type { HistoryEntry } from '../review/history/entry'
import type { HistoryFilter, HistoryPage } from '../review/history/search'
import type { AgentVersion } from '../review/history/version'
import type { BlameBlock } from '../review/text/blame'

export const QUERY_LIMIT = 1000
export const PAGE_LIMIT = 500

export type Exported = { fileName: string; count: number }
export type Imported = { fileName: string; count: number; added: number }
/** An intact archive, which can be any owner's. */
export type Verified = { fileName: string; count: number; owner: string; isOwn: boolean; fingerprint: string }

/** `agent` is a public key, or the `key` of a Buzz persona that has none. `version` is a version's id. */
type OneVersion = { agent: string; version: string }

export type HistoryViewCalls = {
  /** `round` only tells one asking from the next. */
  searchHistory(args: { filter: HistoryFilter; offset: number; limit: number; round?: number }): HistoryPage
  historyEntry(args: { id: string }): HistoryEntry | null
  /** Everyone who sent a draft or was changed. */
  historyAgents(args: Record<string, never>): Person[]
  /** Oldest first. */
  agentVersions(args: { agent: string }): AgentVersion[]
  /** The settings that are known for a version. With `key`, just that one. */
  agentValues(args: OneVersion & { key?: SettingKey }): SettingValues | null
  /** What a version did to its prompt and files or, with `key`, to one of them. Null if it changed none. */
  versionWords(args: OneVersion & { key?: SettingKey }): { added: number; removed: number } | null
  agentBlame(args: OneVersion & { key: SettingKey }): BlameBlock[]
  /** Stops an export, or an import that is still checking its file. */
  cancelTransfer(args: Record<string, never>): void
}

/** Each opens a file dialog, and gives null when the owner cancels. */
export type HistoryCalls = HistoryViewCalls & {
  exportArchive(args: Record<string, never>): Result<Exported | null>
  exportReport(args: { filter: HistoryFilter }): Result<Exported | null>
  importArchive(args: Record<string, never>): Result<Imported | null>
  verifyArchive(args: Record<string, never>): Result<Verified | null>
}

export type TransferProgress = { step: 'waiting' | 'writing' | 'checking' | 'restoring'; done: number; total: number }

export type HistoryTopics = { historyTransfer: TransferProgress | null }
