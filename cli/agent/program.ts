import { Option, type Command } from 'commander'
import { examples } from '../common/help'

const JSON_FLAG = ['--json', 'print JSON'] as const

export function addAgentFlags(program: Command): void {
  program
    .option('--agent <name>', 'which agent, where several have joined (or COUNTERSIGN_AGENT)')
    .option('--relay <url>', "the agent's relay, in place of the invite's (or BUZZ_RELAY_URL)")
    .option('--private-key <key>', "an agent's own key; BUZZ_PRIVATE_KEY keeps it out of the process list")
    .option('--auth-tag <json>', "the owner's statement that this key is their agent (or BUZZ_AUTH_TAG)")
    // Buzz takes this flag and, for these commands, ignores it.
    .addOption(new Option('--format <format>').hideHelp())
}

export function addAgentCommands(program: Command): void {
  program
    .command('join')
    .description("become an owner's agent, with the invite from their console")
    .option('--replace', 'take the place of an agent that joined here before; its key is lost')
    .option(...JSON_FLAG)
    .allowExcessArguments()
    .addHelpText('after', examples('countersign join', 'countersign join --agent scout < invite.txt'))
    .action(async (_, command: Command) => {
      const { runJoin } = await import('./join')
      process.exitCode = await runJoin(command.optsWithGlobals(), command.args.length > 0)
    })

  program
    .command('status')
    .description('show whose agent this is, what is signed and what is pending, and check the connection')
    .option(...JSON_FLAG)
    .addHelpText('after', examples('countersign status', 'countersign status --agent scout --json'))
    .action(async (_, command: Command) => {
      const { runStatus } = await import('./status')
      process.exitCode = await runStatus(command.optsWithGlobals())
    })

  const alias = (flags: string): Option => new Option(flags).hideHelp().conflicts(['prompt', 'promptFile'])
  program
    .command('propose')
    .description('ask the owner for a change to this agent')
    .option('--prompt-file <file>', 'a new prompt, from a UTF-8 file, or - for standard input')
    .option('--prompt <text>', 'a new prompt')
    .addOption(alias('--system-prompt <text>'))
    .addOption(alias('--system-prompt-file <file>'))
    .option('--display-name <name>', 'a new name')
    .option('--runtime <name>', 'a new runtime')
    .option('--provider <name>', 'a new provider')
    .option('--model <name>', 'a new model')
    .option('--respond-to <who>', 'owner-only or anyone')
    .option('--why <text>', 'your reason, for the owner to read')
    .option('--expires-in <time>', 'withdraw the draft if it is unanswered by then, such as 12h or 7d')
    .option('--wait', 'wait for the verdict; exit with 0 if accepted, and with 6 if not')
    .option('--timeout <time>', 'wait, and give up with exit code 5 after this long, such as 90, 15m or 12h')
    .option(...JSON_FLAG)
    .addHelpText(
      'after',
      examples(
        'countersign propose --prompt-file prompt.md --why "Covers the new tracker" --wait',
        'countersign propose --model large',
      ),
    )
    .action(async (_, command: Command) => {
      const { runPropose } = await import('./propose')
      process.exitCode = await runPropose(command.optsWithGlobals())
    })
}
