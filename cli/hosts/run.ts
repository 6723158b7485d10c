import { AgentError } from '../../agent/core'
import type { FileEvent } from '../../agent/files'
import { runProgram } from '../../agent/run'
import { withAgent, type AgentFlags } from '../common/agent'
import { fileOptions, type FileFlags } from './file-flags'
import { eventPrinter, isProblem } from './file-lines'

export type RunFlags = AgentFlags &
  FileFlags & { watch?: string[]; restart?: boolean; passKey?: boolean; quiet?: boolean; json?: boolean }

/** Standard output belongs to the program, so all that we say goes to standard error. */
export const runRun = ([command = '', ...args]: string[], flags: RunFlags): Promise<number> =>
  withAgent(flags, async (agent) => {
    // Without the two dashes, a flag meant for the program, such as --json, would be taken for ours.
    if (process.argv.slice(-1 - args.length).join('\0') !== [command, ...args].join('\0'))
      throw new AgentError('user_error', 'Put -- before the program, as in: countersign run -- claude --resume')
    if (flags.watch?.includes('--')) throw new AgentError('user_error', '--watch needs a path, such as AGENTS.md.')
    if (!flags.watch && (flags.after || flags.project || flags.poll))
      throw new AgentError('user_error', '--after, --project and --poll apply to watched files. Add --watch.')
    const print = eventPrinter(flags.json, process.stderr)
    const onEvent = (event: FileEvent): void => (flags.quiet && !isProblem(event) ? undefined : print(event))
    return runProgram(agent, {
      command,
      args,
      watch: flags.watch && { ...fileOptions(flags.watch, flags), onEvent },
      restart: flags.restart,
      passKey: flags.passKey,
      forwardSignals: true,
      onNotice: (message) => print({ type: 'warning', message }),
    })
  })
