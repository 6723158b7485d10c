import './short-run'
import { Agent, UNKNOWN_REQUEST } from '../agent/core/agent'
import { AgentError } from '../agent/core/errors'
import type { CreateRequest, Draft, ProposeOptions, Settings, UpdateRequest } from '../agent/core/types'
import type { DraftRequest, Field } from '../shared/protocol/drafts/fields'
import { readCount, readField, readPrompt, readSeconds, readTimeoutMs, snakeCase } from './common/input'
import { printFailure, printJson, printText } from './common/output'

/** The flags of every `agents` command. commander has checked that each command has those that it requires. */
export type Flags = DraftRequest & {
  relay?: string
  privateKey?: string
  authTag?: string
  channel?: string
  requestId: string
  expiresIn?: string
  all?: boolean
  limit: string
  timeout?: string
  field?: string[]
  watch?: boolean
}

const NOTICE = 'Draft sent for owner review. Nothing changes until the owner accepts it.'

const withSnakeKeys = (values: object): object =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [snakeCase(key), value]))

const toRow = ({ resolution, ...draft }: Draft): object => ({
  request_id: draft.requestId,
  event_id: draft.eventId,
  action: draft.action,
  channel_id: draft.channelId,
  agent_pubkey: draft.agentPubkey,
  created_at: draft.createdAt,
  status: draft.status,
  expires_at: draft.expiresAt,
  resolution:
    resolution && withSnakeKeys({ ...resolution, applied: resolution.applied && withSnakeKeys(resolution.applied) }),
})

function printRow(draft: Draft): number {
  printJson(toRow(draft))
  return 0
}

function proposeOptions({ channel, requestId, expiresIn }: Flags): ProposeOptions {
  const lifetime = expiresIn === undefined ? undefined : readSeconds(expiresIn, '--expires-in')
  return { channelId: channel, requestId, expiresAt: lifetime ? new Date(Date.now() + lifetime * 1000) : undefined }
}

function printReceipt({ eventId, requestId, action }: Draft): number {
  printJson({ event_id: eventId, accepted: true, request_id: requestId, action, saved: false, message: NOTICE })
  return 0
}

function printField(settings: Settings, field: Field): number {
  const value = settings[field]
  if (value === undefined) return printFailure('user_error', `The owner has not approved any ${snakeCase(field)} yet.`)
  printText(value)
  return 0
}

const COMMANDS = {
  async create(agent, flags) {
    const request = { displayName: flags.displayName, systemPrompt: await readPrompt(flags.systemPrompt) }
    return printReceipt(await agent.proposeCreate(request as CreateRequest, proposeOptions(flags)))
  },

  async update(agent, flags) {
    const { agentName, displayName, runtime, provider, model } = flags
    const [systemPrompt, respondTo] = [await readPrompt(flags.systemPrompt), flags.respondTo?.toLowerCase()]
    const request = { agentName, displayName, systemPrompt, runtime, provider, model, respondTo }
    return printReceipt(await agent.proposeUpdate(request as UpdateRequest, proposeOptions(flags)))
  },

  async list(agent, { channel, all, limit }) {
    const drafts = await agent.listDrafts({ channelId: channel, pendingOnly: !all, limit: readCount(limit, '--limit') })
    printJson(drafts.map(toRow))
    return 0
  },

  status: async (agent, { requestId }) => printRow(await agent.status(requestId)),

  async wait(agent, { requestId, timeout }) {
    const timeoutMs = readTimeoutMs(timeout, '--timeout')
    const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs)
    try {
      const draft = await agent.waitForVerdict(requestId, { signal })
      printRow(draft)
      return draft.resolution ? 0 : printFailure('user_error', `No verdict will come: the draft is ${draft.status}.`)
    } catch (error) {
      if (!signal?.aborted) throw error
      return printFailure('timeout', 'No verdict came in time. Run the same command to go on waiting.', true)
    }
  },

  async withdraw(agent, { requestId }) {
    const draft = await agent.withdraw(requestId)
    printRow(draft)
    return draft.resolution ? printFailure('user_error', 'Too late: the owner has answered this draft.') : 0
  },

  async config(agent, { field, watch }) {
    const fields = field?.map(readField)
    if (watch) for await (const settings of agent.watchConfiguration({ fields })) printJson(withSnakeKeys(settings))
    const settings = await agent.configuration({ fields })
    if (fields?.[0] && fields.length === 1) return printField(settings, fields[0])
    printJson(withSnakeKeys(settings))
    return 0
  },
} satisfies Record<string, (agent: Agent, flags: Flags) => Promise<number>>

export type AgentsCommand = keyof typeof COMMANDS

export async function runAgents(command: AgentsCommand, flags: Flags): Promise<number> {
  try {
    const agent = new Agent({
      relay: flags.relay,
      secretKey: flags.privateKey,
      authTag: flags.authTag,
      timeoutMs: readTimeoutMs(process.env.BUZZ_TIMEOUT_SECS, 'BUZZ_TIMEOUT_SECS'),
      connectTimeoutMs: readTimeoutMs(process.env.BUZZ_CONNECT_TIMEOUT_SECS, 'BUZZ_CONNECT_TIMEOUT_SECS'),
      onWarning: (warning) => printJson({ warning }, process.stderr),
    })
    return await COMMANDS[command](agent, flags)
  } catch (error) {
    if (!(error instanceof AgentError)) throw error
    if (error.message !== UNKNOWN_REQUEST) return printFailure(error.code, error.message, error.retryable)
    // Buzz prints this one on standard output.
    printJson({ error: UNKNOWN_REQUEST })
    return printFailure(
      error.code,
      `${UNKNOWN_REQUEST}: check the id, and that the key and the relay are those that sent it.`,
    )
  }
}
