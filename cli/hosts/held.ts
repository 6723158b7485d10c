import { writeFileSync } from 'node:fs'
import { AgentError } from '../../agent/core'
import { heldCopies, readHeldCopy, type HeldCopy } from '../../agent/files'
import { hasCode } from '../../agent/state/disk'
import { messageOf } from '../../shared/protocol/base/result'
import { counted } from '../../shared/protocol/base/text'
import { withAgent, type AgentFlags } from '../common/agent'
import { printJson, printLine, printText } from '../common/output'
import { copyRow } from './file-lines'

export type HeldFlags = AgentFlags & { output?: string; json?: boolean }

/** Swedish dates read as ISO 8601, in local time. */
const timeOf = ({ createdAtMs }: HeldCopy): string => new Date(createdAtMs).toLocaleString('sv')

function list(copies: HeldCopy[]): void {
  if (copies.length === 0) printLine('No edit has been held on this computer.')
  for (const copy of copies) {
    const size = copy.savedAt ? counted(copy.size, 'byte') : 'deletion'
    printLine([copy.id, timeOf(copy), copy.status.padEnd(10), size.padStart(12), copy.path].join('  '))
  }
}

function giveBack(bytes: Uint8Array, output: string | undefined): void {
  if (output === undefined)
    return process.stdout.isTTY ? printText(Buffer.from(bytes).toString()) : void process.stdout.write(bytes)
  try {
    writeFileSync(output, bytes, { flag: 'wx' })
  } catch (error) {
    const exists = hasCode(error, 'EEXIST')
    throw new AgentError('user_error', exists ? `${output} exists, and is left as it is.` : messageOf(error))
  }
}

export const runHeld = (id: string | undefined, flags: HeldFlags): Promise<number> =>
  withAgent(flags, async (agent) => {
    if (id !== undefined) giveBack(readHeldCopy(agent, id), flags.output)
    else if (flags.output !== undefined) throw new AgentError('user_error', '--output needs the id of a copy.')
    else if (flags.json) printJson(heldCopies(agent).map(copyRow))
    else list(heldCopies(agent))
    return 0
  })
