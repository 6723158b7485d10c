import { AgentError, type Agent, type Draft, type Signed } from '../../agent/core'
import { npubOf } from '../../shared/protocol/events/keys'
import { printProblem, withAgent, type AgentFlags } from '../common/agent'
import { printJson, printLine } from '../common/output'
import { draftRow, subjectOf, withSnakeKeys } from '../common/rows'
import { settingsLines, signedPaths } from './settings-lines'

type Findings = { signed?: Signed; pending?: Draft[]; problem?: AgentError }

/** It stops at the first problem, and then shows what the journal knows. */
async function look(agent: Agent): Promise<Findings> {
  const findings: Findings = {}
  try {
    findings.signed = await agent.signed({ peek: true })
    findings.pending = await agent.listDrafts({ pendingOnly: true })
    await agent.checkConnection()
  } catch (error) {
    if (!(error instanceof AgentError)) throw error
    findings.problem = error
    findings.signed ??= await agent.signed({ offline: true, peek: true }).catch(() => undefined)
  }
  return findings
}

function linesOf({ name, pubkey, owner, relay }: Agent, { signed, pending, problem }: Findings): string[] {
  const settings = signed ? settingsLines(signed) : []
  return [
    `Agent: ${name ? `${name}, ` : ''}${npubOf(pubkey)}`,
    `Owner: ${owner ? npubOf(owner) : 'none'}`,
    `Relay: ${relay}${problem ? '' : ', connected'}`,
    ...(signed?.source === 'journal' ? ['These settings are from the journal. The owner may have changed them.'] : []),
    ...(signed && settings.length === 0 ? ['The owner has signed nothing yet.'] : settings),
    ...(pending?.length === 0 ? ['No draft is pending.'] : []),
    ...(pending ?? []).map((draft) => `Pending: ${subjectOf(draft)} (${draft.requestId})`),
  ]
}

function rowOf({ name, pubkey, owner, relay }: Agent, { signed, pending, problem }: Findings): object {
  const read = signed && {
    source: signed.source,
    complete: signed.isComplete,
    settings: withSnakeKeys(signed.settings),
    files: signedPaths(signed),
  }
  const state = { connected: !problem, revoked: problem?.code === 'revoked' }
  return { name, pubkey, owner, relay, ...state, ...read, pending: pending?.map(draftRow) }
}

export const runStatus = (flags: AgentFlags): Promise<number> =>
  withAgent(flags, async (agent) => {
    const findings = await look(agent)
    if (flags.json) printJson(rowOf(agent, findings))
    else for (const line of linesOf(agent, findings)) printLine(line)
    const { problem } = findings
    return problem ? printProblem(flags, problem.code, problem.message, problem.retryable) : 0
  })
