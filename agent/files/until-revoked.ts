import { backoffMs, pause } from '../../shared/protocol/base/time'
import { AgentError, type Agent, type Signed, type WatchOptions } from '../core'

/**
 * What is signed, at each change, for a caller that is already acting on it. Only a revocation ends it: a relay that
 * starts to misbehave must not leave files unguarded, or stop a program.
 */
export async function* signedUntilRevoked(
  agent: Agent,
  warn: (message: string) => void,
  options: WatchOptions,
): AsyncGenerator<Signed> {
  const { signal } = options
  let lastProblem: string | undefined
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      yield* agent.watchSigned(options)
    } catch (error) {
      if (!(error instanceof AgentError) || error.code === 'revoked') throw error
      if (error.message !== lastProblem) warn(`${error.message} Going by what was last signed, and trying again.`)
      lastProblem = error.message
      await pause(backoffMs(failures), signal)
    }
  }
}
