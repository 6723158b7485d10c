import { AgentError, type Agent } from '../../agent/core'
import { fieldsOf } from '../../shared/protocol/drafts/fields'
import { printProblem, withAgent, type AgentFlags } from '../common/agent'
import { readExpiry, readTimeoutMs } from '../common/input'
import { printJson, printLine } from '../common/output'
import { draftRow, subjectOf, verdictCode, verdictLines } from '../common/rows'
import { readPrompt } from '../common/text-input'
import { changeFrom, type ChangeFlags } from './change-flags'
import { waitAtMost } from './wait'

export type ProposeFlags = AgentFlags &
  ChangeFlags & {
    prompt?: string
    promptFile?: string
    systemPromptFile?: string
    expiresIn?: string
    wait?: boolean
    timeout?: string
  }

const NOTHING_GIVEN =
  'Say what to change: --prompt-file, --prompt, --model, --provider, --runtime, --display-name or --respond-to.'

async function propose(agent: Agent, flags: ProposeFlags): Promise<number> {
  const timeoutMs = readTimeoutMs(flags.timeout, '--timeout')
  const prompt = await readPrompt(
    '--prompt',
    flags.prompt ?? flags.systemPrompt,
    flags.promptFile ?? flags.systemPromptFile,
  )
  const change = changeFrom(flags, prompt)
  if (fieldsOf(change).length === 0) throw new AgentError('user_error', NOTHING_GIVEN)

  const sent = await agent.propose(change, { expiresAt: readExpiry(flags.expiresIn) })
  if (!sent) {
    if (flags.json) printJson({ status: 'already-approved' })
    else printLine('The owner has already approved this. Nothing was sent.')
    return 0
  }
  if (!flags.json) printLine(`Sent for review: ${subjectOf(sent)}. The request id is ${sent.requestId}.`)
  const waits = flags.wait || timeoutMs !== undefined
  const draft = waits ? await waitAtMost(agent, sent, timeoutMs) : sent
  if (flags.json) printJson(draftRow(draft ?? sent))
  if (!draft) return printProblem(flags, 'timeout', 'No verdict came in time. The draft is still pending.', true)
  const lines = waits ? verdictLines(draft) : ['Nothing changes until the owner accepts it.']
  if (!flags.json) for (const line of lines) printLine(line)
  return waits ? verdictCode(draft) : 0
}

export const runPropose = (flags: ProposeFlags): Promise<number> => withAgent(flags, (agent) => propose(agent, flags))
