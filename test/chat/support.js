import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { startBot } from '../../agent/bot'

export const eventually = (check) => vi.waitFor(check, { timeout: 45_000, interval: 20 })

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-chat-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** An SDK bot with this agent's key, stopped when the test ends. `errors` collects what it would log. */
export async function runBot({ secretKey, authTag }, relays, commands, options = {}) {
  const errors = []
  const defaults = { secretKey, authTag, stateFolder: temporaryFolder(), onError: (error) => errors.push(error) }
  const bot = await startBot({ ...defaults, relays: relays.map(({ url }) => url), commands, ...options })
  onTestFinished(bot.stop)
  return { ...bot, errors }
}
