// Paths come from these dialogs alone, so the page cannot choose which file is read or written.
import { join } from 'node:path'
import { app, dialog, type FileFilter } from 'electron'
import type { MainWindow } from './window'

type Question = { title: string; filters?: FileFilter[] }

/** Gives nothing when the owner cancels. */
export async function pickFile({ current }: MainWindow, question: Question): Promise<string | undefined> {
  if (!current) return undefined
  const { canceled, filePaths } = await dialog.showOpenDialog(current, { ...question, properties: ['openFile'] })
  return canceled ? undefined : filePaths[0]
}

/** Gives nothing when the owner cancels. */
export async function pickNewFile(
  { current }: MainWindow,
  name: string,
  question: Question,
): Promise<string | undefined> {
  if (!current) return undefined
  const { canceled, filePath } = await dialog.showSaveDialog(current, {
    ...question,
    defaultPath: join(app.getPath('documents'), name),
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  })
  return canceled ? undefined : filePath
}
