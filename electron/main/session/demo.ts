import { app } from 'electron'
import * as z from 'zod/mini'
import { parseJson } from '../../../shared/protocol/base/json'
import { runKeyJob } from '../identity/key-thread'
import { hex64 } from '../../../shared/api/guards/shapes'
import type { OwnerSession } from './owner-session'

/** `npm run demo` passes a throwaway key and its own relay. A package takes no key from its environment. */
export const isDemo = !app.isPackaged && process.argv.includes('--demo')

export async function openDemo(session: OwnerSession): Promise<void> {
  const shape = z.object({ secretKey: hex64, relayUrl: z.string() })
  const { secretKey, relayUrl } = shape.parse(parseJson(process.env.COUNTERSIGN_DEMO ?? ''))
  const read = await runKeyJob('read', secretKey)
  if (!read.ok || typeof read.value === 'string') throw new Error('COUNTERSIGN_DEMO holds no usable key.')
  session.ownerKey.holdUnstored(read.value)
  session.preferences.load(session.tell)
  session.relays.add(relayUrl, false)
  await session.open()
  // The demo's script may be killed outright. On Windows, Electron's standard input is always at its end.
  if (process.platform !== 'win32') process.stdin.on('end', () => app.quit()).resume()
}
