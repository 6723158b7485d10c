import type { Agent, Draft, DraftRef } from '../../agent/core'

/** Gives nothing if the time passes first. */
export async function waitAtMost(agent: Agent, draft: DraftRef, timeoutMs?: number): Promise<Draft | undefined> {
  const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs)
  try {
    return await agent.waitForVerdict(draft, { signal })
  } catch (error) {
    if (signal?.aborted) return undefined
    throw error
  }
}
