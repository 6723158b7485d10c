import * as z from 'zod/mini'
import type { SessionCalls } from '../session'
import { hex64, noArgs, shortText, typedText, type Guards } from './shapes'

const withPassphrase = z.strictObject({ passphrase: typedText })
const switched = z.strictObject({ on: z.boolean() })

export const sessionGuards: Guards<SessionCalls> = {
  reopen: noArgs,
  unlock: withPassphrase,
  stageNewKey: noArgs,
  stageKey: z.strictObject({ text: typedText }),
  stageKeyFile: noArgs,
  decryptStagedKey: withPassphrase,
  discardStagedKey: noArgs,
  keepStagedKey: z.strictObject({ pubkey: hex64, passphrase: z.nullable(typedText) }),
  changeKeyStorage: z.strictObject({ passphrase: z.nullable(typedText) }),
  saveBackup: withPassphrase,
  addRelay: z.strictObject({ address: shortText, allowUnencrypted: z.boolean() }),
  removeRelay: z.strictObject({ url: typedText }),
  startBuiltInRelay: z.strictObject({ port: z.optional(z.int()) }),
  stopBuiltInRelay: noArgs,
  removeBuiltInRelay: noArgs,
  networkChanged: noArgs,
  windowDrawn: noArgs,
  openTextFile: noArgs,
  setNotifications: switched,
  setStartAtLogin: switched,
  dismissNotice: z.strictObject({ id: z.int() }),
  copyText: z.strictObject({ text: typedText }),
  copyDiagnostics: noArgs,
}
