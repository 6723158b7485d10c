import type { Agent, Change, CreateRequest, Draft, ProposeOptions } from '../../agent/core'
import { AgentError, UNKNOWN_REQUEST } from '../../agent/core/errors'
import { withAgent, type AgentFlags } from '../common/agent'
import { readCount, readExpiry, readTimeoutMs } from '../common/input'
import { printFailure, printJson } from '../common/output'
import { draftRow, noVerdictLine, verdictCode } from '../common/rows'
import { readPrompt } from '../common/text-input'
import { changeFrom, type ChangeFlags } from './change-flags'
import { runConfig, type ConfigFlags } from './config'
import { waitAtMost } from './wait'

/** The flags of every `agents` command. commander has checked that each command has those that it requires. */
export type Flags = AgentFlags &
  ChangeFlags &
  ConfigFlags & {
    agentName: string
    systemPromptFile?: string
    channel?: string
    requestId: string
    expiresIn?: string
    all?: boolean
    limit: string
    timeout?: string
  }

const NOTICE = 'Draft sent for owner review. Nothing changes until the owner accepts it.'

const readChange = async (flags: Flags): Promise<Change> =>
  changeFrom(flags, await readPrompt('--system-prompt', flags.systemPrompt, flags.systemPromptFile))

const proposeOptions = ({ channel, requestId, expiresIn }: Flags): ProposeOptions => ({
  channelId: channel,
  requestId,
  expiresAt: readExpiry(expiresIn),
})

function printReceipt({ eventId, requestId, action }: Draft): number {
  printJson({ event_id: eventId, accepted: true, request_id: requestId, action, saved: false, message: NOTICE })
  return 0
}

const COMMANDS = {
  async create(agent, flags) {
    const change = await readChange(flags)
    if (change.systemPrompt === undefined)
      return printFailure('user_error', 'Give --system-prompt or --system-prompt-file. Add --help for usage.')
    return printReceipt(await agent.proposeCreate(change as CreateRequest, proposeOptions(flags)))
  },

  async update(agent, flags) {
    const request = { agentName: flags.agentName, ...(await readChange(flags)) }
    return printReceipt(await agent.proposeUpdate(request, proposeOptions(flags)))
  },

  async list(agent, { channel, all, limit }) {
    const drafts = await agent.listDrafts({ channelId: channel, pendingOnly: !all, limit: readCount(limit, '--limit') })
    printJson(drafts.map(draftRow))
    return 0
  },

  async status(agent, { requestId }) {
    printJson(draftRow(await agent.status(requestId)))
    return 0
  },

  async wait(agent, { requestId, timeout }) {
    const draft = await waitAtMost(agent, requestId, readTimeoutMs(timeout, '--timeout'))
    if (!draft) return printFailure('timeout', 'No verdict came in time. Run the same command to go on waiting.', true)
    printJson(draftRow(draft))
    if (!draft.resolution) printFailure('user_error', noVerdictLine(draft.status))
    return verdictCode(draft)
  },

  async withdraw(agent, { requestId }) {
    const draft = await agent.withdraw(requestId)
    printJson(draftRow(draft))
    if (draft.status === 'missing')
      return printFailure('user_error', 'This relay does not have the draft. The owner may still see it.')
    return draft.resolution ? printFailure('user_error', 'Too late: the owner has answered this draft.') : 0
  },

  config: runConfig,
} satisfies Record<string, (agent: Agent, flags: Flags) => Promise<number>>

export type AgentsCommand = keyof typeof COMMANDS

export const runAgents = (command: AgentsCommand, flags: Flags): Promise<number> =>
  withAgent({ ...flags, json: true }, (agent) =>
    COMMANDS[command](agent, flags).catch((error: unknown) => {
      if (!(error instanceof AgentError) || error.message !== UNKNOWN_REQUEST) throw error
      // Buzz prints this one on standard output.
      printJson({ error: UNKNOWN_REQUEST })
      const advice = 'check the id, and that the key and the relay are those that sent it.'
      return printFailure(error.code, `${UNKNOWN_REQUEST}: ${advice}`)
    }),
  )
