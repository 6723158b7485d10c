import type { Exported, HistoryViewCalls, Imported, Verified } from '../../../../shared/api/history'
import type { Result } from '../../../../shared/protocol/base/result'
import type { HistoryFilter } from '../../../../shared/review/history/search'

/** The paths come from the main process's file dialogs. Null means that the owner cancelled. */
export type HistoryEngineCalls = HistoryViewCalls & {
  writeArchive(args: { path: string }): Result<Exported | null>
  writeReport(args: { path: string; filter: HistoryFilter }): Result<Exported | null>
  restoreArchive(args: { path: string }): Result<Imported | null>
  checkArchive(args: { path: string }): Result<Verified | null>
}
