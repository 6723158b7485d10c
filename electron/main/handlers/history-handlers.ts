import type { FileFilter } from 'electron'
import type { Handlers } from '../../../shared/api/calls'
import type { HistoryCalls } from '../../../shared/api/history'
import { ok } from '../../../shared/protocol/base/result'
import type { EngineKeeper } from '../engine-thread/engine-keeper'
import { pickFile, pickNewFile } from '../window/file-dialogs'
import type { MainWindow } from '../window/window'

const ARCHIVE = { name: 'Countersign archive', extensions: ['jsonl'] }
const REPORT = { name: 'CSV', extensions: ['csv'] }
const ANY = { name: 'All files', extensions: ['*'] }

type FileCalls = Pick<HistoryCalls, 'exportArchive' | 'exportReport' | 'importArchive' | 'verifyArchive'>

/** The calls of History that need a file from the owner before the engine can do them. */
export function historyHandlers(engine: EngineKeeper, window: MainWindow): Handlers<FileCalls> {
  function pickExport(what: string, filter: FileFilter): Promise<string | undefined> {
    const today = new Date().toLocaleDateString('sv')
    const name = `countersign-${what}-${today}.${filter.extensions[0]}`
    return pickNewFile(window, name, { title: `Export ${what}`, filters: [filter] })
  }

  return {
    async exportArchive() {
      const path = await pickExport('archive', ARCHIVE)
      return path ? engine.call('writeArchive', { path }) : ok(null)
    },
    async exportReport({ filter }) {
      const path = await pickExport('report', REPORT)
      return path ? engine.call('writeReport', { path, filter }) : ok(null)
    },
    async verifyArchive() {
      const path = await pickFile(window, { title: 'Verify archive', filters: [ARCHIVE, ANY] })
      return path ? engine.call('checkArchive', { path }) : ok(null)
    },
    async importArchive() {
      const path = await pickFile(window, { title: 'Import archive', filters: [ARCHIVE, ANY] })
      return path ? engine.call('restoreArchive', { path }) : ok(null)
    },
  }
}
