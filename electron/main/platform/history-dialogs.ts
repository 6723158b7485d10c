import { join } from 'node:path'
import { app, dialog, type BaseWindow, type FileFilter } from 'electron'
import type { ArgsOf, Handlers, ResultOf } from '../../../shared/api/calls'
import type { HistoryCalls } from '../../../shared/api/history'
import { ok } from '../../../shared/protocol/base/result'
import type { HistoryEngineCalls } from '../../engine/views/history/contract'

type CallEngine = <Name extends keyof HistoryEngineCalls>(
  name: Name,
  args: ArgsOf<HistoryEngineCalls[Name]>,
) => Promise<ResultOf<HistoryEngineCalls[Name]>>

const ARCHIVE = { name: 'Countersign archive', extensions: ['jsonl'] }
const REPORT = { name: 'CSV', extensions: ['csv'] }
const ANY = { name: 'All files', extensions: ['*'] }

/** Paths come from these dialogs alone, so the window cannot choose which file is read or written. */
export function historyHandlers(
  callEngine: CallEngine,
  getWindow: () => BaseWindow | null | undefined,
): Handlers<HistoryCalls> {
  async function pickNewFile(what: string, filter: FileFilter): Promise<string | undefined> {
    const today = new Date().toLocaleDateString('sv')
    const options = {
      title: `Export ${what}`,
      defaultPath: join(app.getPath('documents'), `countersign-${what}-${today}.${filter.extensions[0]}`),
      filters: [filter],
      properties: ['showOverwriteConfirmation' as const],
    }
    const window = getWindow()
    const { canceled, filePath } = await (window
      ? dialog.showSaveDialog(window, options)
      : dialog.showSaveDialog(options))
    return canceled ? undefined : filePath
  }

  async function pickArchive(): Promise<string | undefined> {
    const options = { title: 'Import archive', filters: [ARCHIVE, ANY], properties: ['openFile' as const] }
    const window = getWindow()
    const { canceled, filePaths } = await (window
      ? dialog.showOpenDialog(window, options)
      : dialog.showOpenDialog(options))
    return canceled ? undefined : filePaths[0]
  }

  return {
    searchHistory: (args) => callEngine('searchHistory', args),
    historyEntry: (args) => callEngine('historyEntry', args),
    historyAgents: (args) => callEngine('historyAgents', args),
    agentVersions: (args) => callEngine('agentVersions', args),
    agentValues: (args) => callEngine('agentValues', args),
    agentBlame: (args) => callEngine('agentBlame', args),
    cancelTransfer: (args) => callEngine('cancelTransfer', args),
    async exportArchive() {
      const path = await pickNewFile('archive', ARCHIVE)
      return path ? callEngine('writeArchive', { path }) : ok(null)
    },
    async exportReport({ filter }) {
      const path = await pickNewFile('report', REPORT)
      return path ? callEngine('writeReport', { path, filter }) : ok(null)
    },
    async importArchive() {
      const path = await pickArchive()
      return path ? callEngine('restoreArchive', { path }) : ok(null)
    },
  }
}
