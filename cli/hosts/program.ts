import { createRequire } from 'node:module'
import type { Command } from 'commander'
import { collect, examples } from '../common/help'
import type { HeldFlags } from './held'
import type * as Mcp from './mcp/serve'
import type { RunFlags } from './run'
import type { WatchFlags } from './watch'

const withFileOptions = (command: Command): Command =>
  command
    .option('--after', 'leave an edit in place, and put the signed version back only if the owner declines')
    .option('--project <name>', "what the owner sees before each file's name (default: the Git repository's folder)")
    .option('--poll <time>', 'also look at every file this often, such as 5s, on drives that announce no changes')

export function addHostCommands(program: Command): void {
  withFileOptions(program.command('watch'))
    .description('keep files as the owner signed them, and send each edit for review')
    .argument('<path...>', 'files, folders and globs')
    .option('--json', 'print a line of JSON for each event')
    .addHelpText(
      'after',
      examples('countersign watch AGENTS.md', "countersign watch CLAUDE.md .claude/skills 'docs/**/*.md'"),
    )
    .action(async (paths: string[], _, command: Command) => {
      process.exitCode = await (await import('./watch')).runWatch(paths, command.optsWithGlobals<WatchFlags>())
    })

  program
    .command('held')
    .description('list the edits that watch has saved, or give one back')
    .argument('[id]', 'print this copy; the start of its id is enough')
    .option('--output <file>', 'write the copy to this new file instead')
    .option('--json', 'print the list as JSON')
    .addHelpText('after', examples('countersign held', 'countersign held 3f2a --output my-edit.md'))
    .action(async (id: string | undefined, _, command: Command) => {
      process.exitCode = await (await import('./held')).runHeld(id, command.optsWithGlobals<HeldFlags>())
    })

  withFileOptions(program.command('run').option('--watch <path>', 'watch this meanwhile; repeat it for more', collect))
    .description('start a program with the settings that the owner signed')
    .usage('[options] -- <program> [arguments...]')
    .argument('<program...>', 'the program and its arguments, after --')
    .option('--restart', 'restart the program when the owner signs a change')
    .option('--pass-key', "give the program the agent's secret key, as Buzz's harness needs")
    .option('--quiet', 'print only problems, for a program that draws on the whole terminal')
    .option('--json', 'print our own messages as JSON, on standard error')
    .addHelpText(
      'after',
      examples(
        'countersign run --watch AGENTS.md -- codex',
        `countersign run -- sh -c 'claude --append-system-prompt "$COUNTERSIGN_SYSTEM_PROMPT"'`,
        'countersign run --restart --pass-key -- buzz-acp',
      ),
    )
    .exitOverride((error) => {
      if (error.code === 'commander.unknownOption')
        error.message += ". If it is the program's, put -- before the program"
      throw error
    })
    .action(async (words: string[], _, command: Command) => {
      process.exitCode = await (await import('./run')).runRun(words, command.optsWithGlobals<RunFlags>())
    })

  program
    .command('mcp')
    .description('serve the tools with which an agent proposes changes, over standard input and output')
    .addHelpText('after', examples('codex mcp add countersign -- countersign mcp'))
    .action(async (_, command: Command) => {
      // It is a bundle of its own, so that no other command has to parse the MCP library.
      const { serveMcp } = createRequire(__filename)('./mcp.cjs') as typeof Mcp
      process.exitCode = await serveMcp(command.optsWithGlobals())
    })
}
