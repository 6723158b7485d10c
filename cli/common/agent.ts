import { Agent, type DraftingOptions } from '../../agent/core/agent'
import { AgentError } from '../../agent/core/errors'
import { readTimeoutMs } from './input'
import { printFailure, printJson, printLine, printPlainFailure, type Failure } from './output'

/** The flags that every command of an agent takes. With `json`, warnings and failures are JSON too. */
export type AgentFlags = { agent?: string; relay?: string; privateKey?: string; authTag?: string; json?: boolean }

export function printWarning({ json }: AgentFlags, warning: string): void {
  if (json) printJson({ warning }, process.stderr)
  else printLine(warning, process.stderr)
}

/** Gives the exit code. */
export const printProblem = ({ json }: AgentFlags, failure: Failure, message: string, retryable = false): number =>
  json ? printFailure(failure, message, retryable) : printPlainFailure(failure, message)

export const optionsFrom = (flags: AgentFlags): Omit<DraftingOptions, 'stateDir'> => ({
  name: flags.agent,
  relay: flags.relay,
  secretKey: flags.privateKey,
  authTag: flags.authTag,
  timeoutMs: readTimeoutMs(process.env.BUZZ_TIMEOUT_SECS, 'BUZZ_TIMEOUT_SECS'),
  connectTimeoutMs: readTimeoutMs(process.env.BUZZ_CONNECT_TIMEOUT_SECS, 'BUZZ_CONNECT_TIMEOUT_SECS'),
  onWarning: (warning) => printWarning(flags, warning),
})

/** Runs a command, prints the SDK's error if it ends in one, and gives the exit code. */
export async function exitCodeOf(flags: AgentFlags, work: () => Promise<number>): Promise<number> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof AgentError)) throw error
    return printProblem(flags, error.code, error.message, error.retryable)
  }
}

export const withAgent = (flags: AgentFlags, work: (agent: Agent) => Promise<number>): Promise<number> =>
  exitCodeOf(flags, () => work(new Agent(optionsFrom(flags))))
