import { AgentError, type Agent, type Signed } from '../core'
import { readScopes } from './scopes'
import type { WatchFilesOptions } from './types'
import { signedUntilRevoked } from './until-revoked'
import { FileWatcher } from './watcher'

/** From the journal if the relay is down, or refuses as it does while a clock is wrong. With no journal, it waits. */
async function firstSigned(agent: Agent, signal?: AbortSignal): Promise<Signed | undefined> {
  try {
    for await (const signed of agent.watchSigned({ offline: 'fallback', signal })) return signed
  } catch (error) {
    if (!(error instanceof AgentError) || error.code === 'revoked') throw error
    return agent.signed({ offline: true }).catch(() => Promise.reject(error))
  }
}

/** Keeps files as the owner signed them, and proposes each edit, until the signal aborts. Rejects on revocation. */
export async function watchFiles(agent: Agent, options: WatchFilesOptions): Promise<void> {
  const { signal, onEvent } = options
  const scopes = readScopes(agent, options)
  const first = await firstSigned(agent, signal)
  if (!first) return
  const watcher = new FileWatcher(agent, scopes, first, options)
  try {
    watcher.start()
    const warn = (message: string): void => onEvent?.({ type: 'warning', message })
    for await (const signed of signedUntilRevoked(agent, warn, { signal })) watcher.update(signed)
  } finally {
    watcher.stop()
  }
}
