import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { AgentError, joinAgent, type Agent, type Signed } from '../../agent/core'
import { JoinedAgents } from '../../agent/core/joined-agents'
import { npubOf } from '../../shared/protocol/events/keys'
import { exitCodeOf, optionsFrom, printWarning, type AgentFlags } from '../common/agent'
import { printJson, printLine } from '../common/output'
import { readTextFile } from '../common/text-input'
import { settingsLines } from './settings-lines'

export type JoinFlags = AgentFlags & { replace?: boolean }

/** An open console sends the first settings once it sees the report. A closed one must not hold the command up. */
const FIRST_SETTINGS_WAIT_MS = 3000
const OVERRIDING_VARIABLES = ['BUZZ_PRIVATE_KEY', 'BUZZ_AUTH_TAG', 'BUZZ_RELAY_URL']

/** The invite is a secret, so the terminal does not show it. */
function askForInvite(): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() })
  const lines = createInterface({ input: process.stdin, output, terminal: true })
  process.stderr.write('Paste the invite, and press Enter (it is not shown): ')
  let pasted = ''
  let pauseAfterPaste: NodeJS.Timeout | undefined
  // A mail program may have wrapped it. Lines that were left unread would go to the shell, and into its history.
  lines.on('line', (line) => {
    pasted += line
    clearTimeout(pauseAfterPaste)
    pauseAfterPaste = setTimeout(() => lines.line === '' && lines.close(), 100)
  })
  return new Promise<string>((resolve) => lines.on('close', () => resolve(pasted))).finally(() =>
    process.stderr.write('\n'),
  )
}

async function firstSettings(agent: Agent): Promise<Signed | undefined> {
  for await (const signed of agent.watchSigned({ signal: AbortSignal.timeout(FIRST_SETTINGS_WAIT_MS) }))
    if (Object.keys(signed.settings).length > 0) return signed
  return undefined
}

async function join(flags: JoinFlags, hasArguments: boolean): Promise<number> {
  if (hasArguments)
    throw new AgentError(
      'user_error',
      'join takes no arguments: other users can see them, and the shell keeps them. Run `countersign join`, and paste ' +
        'the invite when it asks. If others may have seen this one, have the owner replace the key.',
    )
  const pasted = process.stdin.isTTY ? await askForInvite() : await readTextFile('-')
  const agent = await joinAgent(pasted, { ...optionsFrom(flags), replace: flags.replace })
  const warn = (warning: string): void => printWarning(flags, warning)
  const { name, pubkey, owner = '', relay, stateDir = '' } = agent
  if (flags.json) printJson({ name, pubkey, owner, relay })
  else printLine(`Joined as "${name}", an agent of ${npubOf(owner)}, on ${relay}.`)
  for (const variable of OVERRIDING_VARIABLES.filter((each) => process.env[each]))
    warn(`${variable} is set, and wins over the invite. Unset it to use this agent.`)
  if (new JoinedAgents(stateDir).files().length > 1)
    warn('Several agents have joined here, so each command must now name one, with --agent or COUNTERSIGN_AGENT.')

  try {
    await agent.report()
    const signed = await firstSettings(agent)
    const lines = signed ? settingsLines(signed) : ["Its settings arrive when the owner's console is next open."]
    if (!flags.json) for (const line of lines) printLine(line)
  } catch (error) {
    if (!(error instanceof AgentError)) throw error
    warn(`The agent is stored, but its owner has not been told yet. ${error.message}`)
  }
  return 0
}

export const runJoin = (flags: JoinFlags, hasArguments: boolean): Promise<number> =>
  exitCodeOf(flags, () => join(flags, hasArguments))
