#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { version } from '../package.json'
import { messageOf } from '../shared/protocol/base/result'
import { addBuzzCommands } from './agent/buzz-program'
import { addAgentCommands, addAgentFlags } from './agent/program'
import { collect, examples } from './common/help'
import { printFailure, printPlainFailure } from './common/output'
import { addHostCommands } from './hosts/program'
import type { RelayFlags } from './relay'

// Each command imports its code when it runs, so that none pays for the others.
function buildProgram(): Command {
  const program = new Command('countersign')
    .description('Review what your agents ask to become. With no arguments, opens the console.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      'after',
      examples(
        'countersign --user-data-dir ~/second-profile',
        'countersign join',
        'countersign watch AGENTS.md',
        'countersign propose --prompt-file prompt.md --why "Covers the new tracker" --wait',
        'countersign agents config --field system_prompt',
      ),
    )
  addAgentFlags(program)
  addAgentCommands(program)
  addHostCommands(program)
  addBuzzCommands(program)

  program
    .command('keygen')
    .description('make a key for a new agent')
    .option('--env', 'print it as a line for a shell, and the public key on standard error')
    .addHelpText('after', examples('countersign keygen', '(umask 077; countersign keygen --env > agent.env)'))
    .action(
      async (flags: { env?: boolean }) => void (process.exitCode = (await import('./agent/keygen')).runKeygen(flags)),
    )

  program
    .command('relay')
    .description('run a relay for a team')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port; 0 picks a free one', '3000')
    .option('--data <folder>', 'where events are kept (default: ~/.local/share/countersign/relay)')
    .option('--public-url <url>', 'the address that clients use, behind a TLS proxy')
    .option('--allow-owner <npub>', 'an owner who may connect, with their agents; repeat it for more', collect)
    .addHelpText(
      'after',
      examples(
        'countersign relay --port 3000 --data ./relay-data',
        'countersign relay --public-url wss://relay.example.com --allow-owner npub1... --allow-owner npub1...',
      ),
    )
    .action(async (flags: RelayFlags) => void (process.exitCode = await (await import('./relay')).runRelay(flags)))

  program
    .command('verify')
    .description('check an exported archive, without any key')
    .argument('<file>', 'the archive that History exported')
    .addHelpText('after', examples('countersign verify archive.jsonl'))
    .action(async (file: string) => void (process.exitCode = await (await import('./verify')).runVerify(file)))
  return program
}

function exitCodeFor(error: unknown): number {
  const isForPeople = !process.argv.some((word) => ['agents', 'keygen', 'relay', 'verify', '--json'].includes(word))
  const print = isForPeople && process.argv.length > 2 ? printPlainFailure : printFailure
  if (!(error instanceof CommanderError)) return print('error', messageOf(error))
  if (error.exitCode === 0 || error.code === 'commander.help') return error.exitCode
  return print('user_error', `${error.message.replace(/^error: /, '').replace('\n', ' ')}. Add --help for usage.`)
}

async function main(): Promise<void> {
  const args = process.argv.slice(2)
  const opensConsole = args[0]?.startsWith('--user-data-dir') ?? true
  if (opensConsole) process.exitCode = await (await import('./open-console')).openConsole(args)
  // commander would otherwise read the arguments as an Electron app's, when run on Electron's Node.
  else await buildProgram().parseAsync(process.argv, { from: 'node' })
}

// A reader such as `head` may stop before we do. A command that has just ended still gets to set its exit code.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exit(exitCodeFor(error))
  setImmediate(() => process.exit())
})
main().catch((error: unknown) => (process.exitCode = exitCodeFor(error)))
