import { existsSync, renameSync } from 'node:fs'
import { parseInvite } from '../../shared/protocol/control/invite'
import { parseSecretKey, shortNpub } from '../../shared/protocol/events/keys'
import { identityOf } from '../../shared/protocol/events/signatures'
import { defaultStateDir, filesFolderOf } from '../state/disk'
import { Agent, type DraftingOptions } from './agent'
import { hexOf } from './credentials'
import { AgentError } from './errors'
import { JoinedAgents, namesOf, type JoinedAgent } from './joined-agents'

export type JoinOptions = Pick<DraftingOptions, 'timeoutMs' | 'connectTimeoutMs' | 'onWarning'> & {
  /** What to call the agent on this computer. It is needed where another has joined. Defaults to `COUNTERSIGN_AGENT`. */
  name?: string
  /** Where this computer reaches the relay, if not at the invite's address. */
  relay?: string
  /** Takes the place of the agent that has this name, or of the only one, whose key is then lost. */
  replace?: boolean
  stateDir?: string
}

const mistake = (message: string): AgentError => new AgentError('user_error', `${message} Nothing was changed.`)

/** A second agent makes every command ask which one is meant, so it joins only under a name given on purpose. */
function nameFor(agents: JoinedAgents, invited: JoinedAgent, given: string | undefined, replace?: boolean): string {
  const [files, known] = [agents.files(), agents.readable()]
  const twin = known.find(({ secretKey }) => secretKey === invited.secretKey)
  const name = given || (replace && (twin ?? (files.length === 1 ? known[0] : undefined))?.name) || invited.name
  if (twin && !(replace && agents.fileOf(twin.name) === agents.fileOf(name)))
    throw mistake(`This invite has already joined here, as "${twin.name}".`)
  const isTaken = files.includes(agents.fileOf(name))
  if (isTaken ? replace : given || files.length === 0) return name
  throw mistake(
    `${files.length > 1 ? 'Other agents have' : 'Another agent has'} already joined here: ${namesOf(known)}. To add ` +
      'this one, give it a name of its own with --agent. To put it in the place of one, add --replace.',
  )
}

/** Saved edits and project names belong to the agent, not to its key. Undecided edits go out again under the new one. */
function handOverFiles(stateDir: string, replaced: JoinedAgent, pubkey: string): void {
  const oldKey = parseSecretKey(replaced.secretKey)
  if (!oldKey.ok) return
  const [from, to] = [filesFolderOf(stateDir, identityOf(oldKey.value).pubkey), filesFolderOf(stateDir, pubkey)]
  if (existsSync(from) && !existsSync(to)) renameSync(from, to)
}

/** Checks an invite and its relay, and stores it for this user alone. After that, `createAgent` needs no variables. */
export async function joinAgent(pasted: string, options: JoinOptions = {}): Promise<Agent> {
  const { name = process.env.COUNTERSIGN_AGENT, stateDir = defaultStateDir(), replace, ...rest } = options
  const invite = parseInvite(pasted)
  if (!invite.ok) throw mistake(invite.error)
  const { relay, secretKey, authTag, name: invitedAs } = invite.value
  const access = { ...rest, name: '', relay: options.relay ?? relay, secretKey, authTag }
  const visitor = new Agent({ ...access, stateDir: false })
  const invited: JoinedAgent = {
    name: invitedAs.trim() || shortNpub(visitor.pubkey),
    invitedAs,
    relay: visitor.relay,
    secretKey: hexOf(secretKey),
    authTag: JSON.stringify(authTag),
  }
  const agents = new JoinedAgents(stateDir)
  const joined = { ...invited, name: nameFor(agents, invited, name?.trim(), replace) }

  // The owner's console erases its copy of the key at the first report, so this check must send none.
  await visitor.checkConnection().catch((error: unknown) => {
    if (!(error instanceof AgentError)) throw error
    const advice =
      error.code === 'network_error' ? ' If this computer reaches it at another address, give --relay.' : ''
    const problem = `The invite's relay is ${visitor.relay}. ${error.message}${advice} Nothing was changed.`
    throw new AgentError(error.code, problem, error.retryable)
  })
  const replaced = agents.readable().find((each) => agents.fileOf(each.name) === agents.fileOf(joined.name))
  agents.store(joined, { replace })
  if (replaced) handOverFiles(stateDir, replaced, visitor.pubkey)
  return new Agent({ ...access, stateDir })
}
