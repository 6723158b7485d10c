import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { app, dialog, type BrowserWindow } from 'electron'
import { fail, messageOf, ok, type Result } from '../../../shared/protocol/base/result'
import { writeAtomically } from '../platform/stored-file'
import { runKeyJob } from './key-thread'
import { checkNewPassphrase, type Vault } from './vault'

const KEY_FILE_LIMIT_BYTES = 4096

/** Gives the text of the file that the owner picks, or null when they cancel. */
export async function pickKeyFile(window: BrowserWindow): Promise<Result<string | null>> {
  const { filePaths } = await dialog.showOpenDialog(window, { title: 'Open a key backup', properties: ['openFile'] })
  const [path] = filePaths
  if (!path) return ok(null)
  try {
    const file = await stat(path)
    if (!file.isFile() || file.size > KEY_FILE_LIMIT_BYTES)
      return fail('This is not a key backup, which is a text file of one line that starts with ncryptsec1.')
    const bytes = await readFile(path)
    const text = new TextDecoder().decode(bytes)
    bytes.fill(0)
    return ok(text)
  } catch (error) {
    return fail(`The file could not be read (${messageOf(error)}).`)
  }
}

/** Gives the path of the NIP-49 backup, or null when the owner cancels. */
export async function saveBackup(
  window: BrowserWindow,
  vault: Vault,
  passphrase: string,
): Promise<Result<string | null>> {
  const { secretKey, owner } = vault
  if (!secretKey || !owner) return fail('The key is not open.')
  const checked = checkNewPassphrase(passphrase)
  if (!checked.ok) return checked
  const defaultPath = join(app.getPath('documents'), `countersign-key-${owner.pubkey.slice(0, 8)}.txt`)
  const [ncryptsec, { canceled, filePath }] = await Promise.all([
    runKeyJob('encrypt', secretKey, passphrase),
    dialog.showSaveDialog(window, {
      title: 'Save an encrypted backup',
      defaultPath,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    }),
  ])
  if (canceled || !filePath) return ok(null)
  const written = writeAtomically(filePath, `${ncryptsec}\n`)
  if (!written.ok) return written
  // Should this fail, the owner is merely asked for a backup again.
  if (vault.owner?.pubkey === owner.pubkey) vault.markBackedUp()
  return ok(filePath)
}
