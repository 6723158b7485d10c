import type { Command } from 'commander'
import type { AgentsCommand, Flags } from './agents'
import { collect, examples } from '../common/help'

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
    .option('--system-prompt-file <file>', 'read the prompt from a UTF-8 file')
    .option('--why <text>', 'your reason, for the owner to read')
    .option('--expires-in <time>', 'withdraw the draft if it is unanswered by then, such as 12h or 7d')
    .option('--request-id <uuid>', 'an id of your own; sending it again never makes a second draft')

function addProposals(agents: Command): void {
  withDraftOptions(
    define(agents, 'draft-create', 'create', 'ask the owner to take this agent on')
      .requiredOption('--channel <uuid>', CHANNEL)
      .requiredOption('--display-name <name>', "the agent's name")
      .option('--system-prompt <text>', PROMPT),
  ).addHelpText(
    'after',
    examples(
      'countersign agents draft-create --channel "$CHANNEL" --display-name Scout --system-prompt-file prompt.md',
    ),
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
  aboutOne(
    'wait',
    'wait for the verdict and print what status does; exit with 6 unless accepted',
    ' --timeout 1h',
  ).option('--timeout <time>', 'give up with exit code 5 after this long, such as 90, 15m or 12h')
  aboutOne('withdraw', 'take a pending draft back')
}

export function addBuzzCommands(program: Command): void {
  const agents = program.command('agents').description('propose changes to an agent, and learn what its owner signed')
  addProposals(agents)
  addDrafts(agents.command('drafts').description('list, await and withdraw drafts'))
  define(agents, 'config', 'config', 'print the configuration that the owner has approved')
    .option('--field <name>', 'print just this value, as plain text; give several for JSON', collect)
    .option('--watch', 'print a line of JSON now, and another at each change')
    .option('--offline', 'read the journal, and ask no relay; with --watch, start from it if the relay is down')
    .option('--output <file>', 'write to this file, in one step, and only when all went well')
    .addHelpText(
      'after',
      examples('countersign agents config', 'PROMPT=$(countersign agents config --field system_prompt) || exit'),
    )
}
