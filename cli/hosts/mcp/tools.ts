import type { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { AgentError, type Agent, type Draft, type Signed } from '../../../agent/core'
import { findWatchedFile } from '../../../agent/files'
import { withSnakeKeys } from '../../common/rows'
import { CHANGE, proposeChange } from './proposals'
import { draftResult, draftSummary, result } from './results'

/** Several hosts give up on a call after 60 s, and a model takes that for a reason to propose again. */
const LONGEST_WAIT_SECONDS = 45
const LAST_LOOK_MS = 3000

const REQUEST_ID = z.string().trim().describe('From propose_change or list_drafts.')
const READS = { readOnlyHint: true, openWorldHint: false }
const WRITES = { destructiveHint: false, idempotentHint: true, openWorldHint: false }

function describeSigned(agent: Agent, { settings, files, source, isComplete }: Signed, file?: string) {
  const caveats = {
    offline: source === 'journal' ? 'The relay did not answer. This is what was last read from it.' : undefined,
    incomplete: isComplete ? undefined : 'An earlier acceptance cannot be read, so older values are left out.',
  }
  if (file !== undefined) {
    const path = files[file] ? file : findWatchedFile(agent, file).path
    return { file: path, content: files[path]?.value ?? null, ...caveats }
  }
  const present = Object.entries(files).filter(([, { value }]) => value !== null)
  return { ...withSnakeKeys(settings), files: present.map(([path]) => path).sort(), ...caveats }
}

/** A relay that hangs is otherwise tried for longer than a host waits. */
async function inTime<Outcome>(cancelled: AbortSignal, work: (signal: AbortSignal) => Promise<Outcome>) {
  const timeout = AbortSignal.timeout(LONGEST_WAIT_SECONDS * 1000)
  try {
    return await work(AbortSignal.any([timeout, cancelled]))
  } catch (error) {
    if (!timeout.aborted) throw error
    throw new AgentError('network_error', 'The relay is not answering. Make the same call later: that is safe.', true)
  }
}

async function verdictWithin(
  agent: Agent,
  requestId: string,
  seconds: number,
  cancelled: AbortSignal,
): Promise<Draft | undefined> {
  const timeout = AbortSignal.timeout(Math.ceil(Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000))
  try {
    return await agent.waitForVerdict(requestId, { signal: AbortSignal.any([timeout, cancelled]) })
  } catch (error) {
    if (!timeout.aborted) throw error
  }
  // A short wait may end before the relay has been asked at all.
  const lastLook = AbortSignal.timeout(LAST_LOOK_MS)
  return agent.status(requestId, { signal: lastLook }).catch((error: unknown) => {
    if (lastLook.aborted || (error instanceof AgentError && error.retryable)) return undefined
    throw error
  })
}

/** The library turns what a tool throws into an error result with the same message. */
export function addTools(server: McpServer, agent: Agent): void {
  server.registerTool(
    'get_settings',
    {
      description:
        'Read what your owner has signed for you: system prompt, model, name, and the names of your signed files. ' +
        'Give "file" to read the signed text of one file. Read before you propose, so that you start from the current text.',
      inputSchema: z.object({ file: z.string().optional().describe('A path on disk, or a name from "files".') }),
      annotations: READS,
    },
    ({ file }, { mcpReq }) =>
      inTime(mcpReq.signal, async (signal) =>
        result(describeSigned(agent, await agent.signed({ offline: 'fallback', signal }), file)),
      ),
  )

  server.registerTool(
    'propose_change',
    {
      description:
        'Ask your owner for a lasting change to your system prompt, model or name, or to one watched file such as ' +
        'AGENTS.md, a skill or a memory file. It returns a request_id at once. Nothing changes until your owner ' +
        'accepts, so do not edit the file yourself as well. Keep each proposal to one subject.',
      inputSchema: CHANGE,
      annotations: WRITES,
    },
    async (change, { mcpReq }) => {
      const draft = await inTime(mcpReq.signal, (signal) => proposeChange(agent, change, signal))
      return draft
        ? draftResult(draft)
        : result({ status: 'already_approved', next: 'This is signed already. Nothing was sent.' })
    },
  )

  server.registerTool(
    'wait_for_verdict',
    {
      description:
        `Wait up to ${LONGEST_WAIT_SECONDS} seconds for your owner to decide on a draft. The result has the status, and ` +
        'any reason, edits and comments on lines. "pending" is normal: a person may take hours. Do not wait in a loop ' +
        'unless your task cannot go on without the answer.',
      inputSchema: z.object({
        request_id: REQUEST_ID,
        timeout_seconds: z.number().min(0).optional().describe('A shorter wait. Use 0 just to look.'),
      }),
      annotations: READS,
    },
    async ({ request_id, timeout_seconds = LONGEST_WAIT_SECONDS }, { mcpReq: { signal } }) => {
      const draft = await verdictWithin(agent, request_id, timeout_seconds, signal)
      const next = 'The relay is not answering, so no verdict is known. Do not propose it again. Ask later.'
      return draft ? draftResult(draft) : result({ request_id, status: 'pending', next })
    },
  )

  server.registerTool(
    'list_drafts',
    {
      description:
        'List your proposals, newest first, with the status and reason of each. Use it to learn what your owner ' +
        'decided since an earlier conversation, and to avoid asking for the same thing twice.',
      inputSchema: z.object({
        pending_only: z.boolean().optional().describe('Leave out those that are decided.'),
        limit: z.number().int().min(1).max(100).optional().describe('The most to list. The default is 20.'),
      }),
      annotations: READS,
    },
    async ({ pending_only: pendingOnly, limit = 20 }, { mcpReq }) => {
      const drafts = await inTime(mcpReq.signal, (signal) => agent.listDrafts({ pendingOnly, limit, signal }))
      return result({ drafts: drafts.map(draftSummary) })
    },
  )

  server.registerTool(
    'withdraw',
    {
      description:
        'Take back a pending proposal that is wrong or no longer needed. If your owner has already decided, the ' +
        'verdict stands, and is returned.',
      inputSchema: z.object({ request_id: REQUEST_ID }),
      annotations: WRITES,
    },
    ({ request_id }, { mcpReq }) =>
      inTime(mcpReq.signal, (signal) => agent.withdraw(request_id, { signal })).then(draftResult),
  )
}
