import { existsSync, realpathSync, statSync } from 'node:fs'
import { AgentError, type Agent, type Field, type Settings } from '../../agent/core'
import { PRIVATE_FILE, writeAtomically } from '../../agent/state/disk'
import { messageOf } from '../../shared/protocol/base/result'
import { readField, snakeCase } from '../common/input'
import { printJson, printText } from '../common/output'
import { withSnakeKeys } from '../common/rows'

export type ConfigFlags = { field?: string[]; watch?: boolean; offline?: boolean; output?: string }

function requireValue(settings: Settings, field: Field): string {
  const value = settings[field]
  if (value === undefined) throw new AgentError('user_error', `The owner has not approved any ${snakeCase(field)} yet.`)
  return value
}

/** A file that exists keeps its mode, and a link to it stays a link. A new one is for this user alone. */
function writeOutput(path: string, text: string): void {
  try {
    const held = existsSync(path) ? statSync(path) : undefined
    if (held && !held.isFile()) throw new Error('it is not a regular file')
    writeAtomically(held ? realpathSync(path) : path, `${text}\n`, held ? held.mode & 0o777 : PRIVATE_FILE)
  } catch (error) {
    throw new AgentError('user_error', `${path} cannot be written (${messageOf(error)}), and is as it was.`)
  }
}

export async function runConfig(agent: Agent, { field, watch, offline, output }: ConfigFlags): Promise<number> {
  const fields = field?.map(readField)
  const only = fields?.length === 1 ? fields[0] : undefined
  const asText = (settings: Settings): string =>
    only ? requireValue(settings, only) : JSON.stringify(withSnakeKeys(settings))

  if (watch) {
    for await (const settings of agent.watchConfiguration({ fields, offline: offline ? 'fallback' : undefined }))
      if (output === undefined) printJson(withSnakeKeys(settings))
      else if (!only || settings[only] !== undefined) writeOutput(output, asText(settings))
    return 0
  }
  const settings = await agent.configuration({ fields, offline })
  if (output !== undefined) writeOutput(output, asText(settings))
  else if (only) printText(asText(settings))
  else printJson(withSnakeKeys(settings))
  return 0
}
