import { Option, type Command } from 'commander'
import type { AgentsCommand, Flags } from './agents'
import { collect, examples } from './common/help'

const CHANNEL = 'the UUID of the Buzz channel; without Buzz, any UUID'
const PROMPT = 'the prompt, or - to read it from standard input'

function define(parent: Command, name: string, run: AgentsCommand, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .action(async (_, command: Command) => {
      const { runAgents } = await import('./agents')
      process.exitCode = await runAgents(run, command.optsWithGlobals<Flags>())
    })
}

const withDraftOptions = (command: Command): Command =>
  command
    .option('--expires-in <time>', 'withdraw the draft if it is unanswered by then, such as 12h or 7d')
    .option('--request-id <uuid>', 'an id of your own; sending it again never makes a second draft')

function addProposals(agents: Command): void {
  withDraftOptions(
    define(agents, 'draft-create', 'create', 'ask the owner to take this agent on')
      .requiredOption('--channel <uuid>', CHANNEL)
      .requiredOption('--display-name <name>', "the agent's name")
      .requiredOption('--system-prompt <text>', PROMPT),
  ).addHelpText(
    'after',
    examples('countersign agents draft-create --channel "$CHANNEL" --display-name Scout --system-prompt - < prompt.md'),
  )
  withDraftOptions(
    define(agents, 'draft-update', 'update', 'ask the owner for a change; give at least one field')
      .requiredOption('--channel <uuid>', CHANNEL)
      .requiredOption('--agent-name <name>', 'the current name of the agent to change')
      .option('--display-name <name>', 'a new name')
      .option('--system-prompt <text>', PROMPT)
      .option('--runtime <name>', 'a new runtime')
      .option('--provider <name>', 'a new provider')
      .option('--model <name>', 'a new model')
      .option('--respond-to <who>', 'owner-only or anyone'),
  ).addHelpText(
    'after',
    examples('countersign agents draft-update --channel "$CHANNEL" --agent-name Scout --model large --expires-in 7d'),
  )
}

function addDrafts(drafts: Command): void {
  define(drafts, 'list', 'list', 'list drafts, newest first')
    .option('--channel <uuid>', 'only the drafts for this channel')
    .option('--pending', 'only pending drafts (the default)')
    .option('--all', 'answered, withdrawn and expired drafts too')
    .option('--limit <count>', 'the most to print', '50')
    .addHelpText('after', examples('countersign agents drafts list --all --limit 10'))
  const aboutOne = (name: 'status' | 'wait' | 'withdraw', description: string, flags = ''): Command =>
    define(drafts, name, name, description)
      .requiredOption('--request-id <uuid>', 'the request_id that draft-create or draft-update printed')
      .addHelpText('after', examples(`countersign agents drafts ${name} --request-id "$ID"${flags}`))
  aboutOne('status', "print a draft's state, with the verdict, reason and edits")
  aboutOne('wait', 'wait for the verdict, then print what status does', ' --timeout 1h').option(
    '--timeout <time>',
    'give up with exit code 5 after this long, such as 90, 15m or 12h',
  )
  aboutOne('withdraw', 'take a pending draft back')
}

export function addAgentsCommands(program: Command): void {
  program
    .option('--relay <url>', 'the relay, for agents commands (or BUZZ_RELAY_URL)')
    .option('--private-key <key>', "the agent's key; BUZZ_PRIVATE_KEY keeps it out of the process list")
    .option('--auth-tag <json>', "the owner's attestation of the agent (or BUZZ_AUTH_TAG)")
    // Buzz takes this flag and, for these commands, ignores it.
    .addOption(new Option('--format <format>').hideHelp())

  const agents = program.command('agents').description('propose changes to an agent, and learn what its owner signed')
  addProposals(agents)
  addDrafts(agents.command('drafts').description('list, await and withdraw drafts'))
  define(agents, 'config', 'config', 'print the configuration that the owner has approved')
    .option('--field <name>', 'print just this value, as plain text; give several for JSON', collect)
    .option('--watch', 'print a line of JSON now, and another at each change')
    .addHelpText(
      'after',
      examples('countersign agents config', 'PROMPT=$(countersign agents config --field system_prompt) || exit'),
    )
}
