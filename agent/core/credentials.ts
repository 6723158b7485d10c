import { parseJson } from '../../shared/protocol/base/json'
import { nowSeconds } from '../../shared/protocol/base/time'
import { verifyAuthTag } from '../../shared/protocol/drafts/attestation'
import { nameKey } from '../../shared/protocol/drafts/fields'
import type { Tag } from '../../shared/protocol/events/event'
import { parseSecretKey } from '../../shared/protocol/events/keys'
import { parseRelayUrl } from '../../shared/protocol/events/relay-url'
import { identityOf, type Identity } from '../../shared/protocol/events/signatures'
import { defaultStateDir } from '../state/disk'
import { AgentError, valueOr } from './errors'
import { JoinedAgents, type JoinedAgent } from './joined-agents'

export type AgentOptions = {
  /** Which of the agents that joined on this computer, where there are several. Defaults to `COUNTERSIGN_AGENT`. */
  name?: string
  /** Defaults to `BUZZ_RELAY_URL`, then to the invite's, then to Buzz's own default, `http://localhost:3000`. */
  relay?: string
  /** The agent's key, as an nsec, in hex or as bytes. Defaults to `BUZZ_PRIVATE_KEY`, then to the invite's. */
  secretKey?: string | Uint8Array
  /** The owner's signed statement that this key is their agent. Defaults to `BUZZ_AUTH_TAG`, then to the invite's. */
  authTag?: string | readonly string[]
  /** Holds invites and journals. Defaults to `COUNTERSIGN_STATE_DIR`, then `~/.local/state/countersign`. `false` keeps no journal. */
  stateDir?: string | false
}

/** `joined` is set when the key came with an invite. */
export type Credentials = { identity: Identity; authTag?: Tag; owner?: string; joined?: JoinedAgent }

const DEFAULT_RELAY = 'http://localhost:3000'

export function readRelayUrl(typed: string | undefined, { joined }: Credentials): string {
  const address = typed ?? (process.env.BUZZ_RELAY_URL || joined?.relay || DEFAULT_RELAY)
  return valueOr(parseRelayUrl(address), 'user_error', 'BUZZ_RELAY_URL')
}

/** A shell or an env file may have stripped the JSON's quotes, or left its own around it. */
function splitAuthTag(typed: string): unknown[] {
  const list = /\[(.*)\]/s.exec(typed)
  const json = parseJson(list?.[0] ?? '')
  return Array.isArray(json) ? json : (list?.[1]?.replace(/[\s"'\\]/g, '').split(',') ?? [])
}

export const hexOf = (key: Uint8Array): string => Buffer.from(key).toString('hex')

export function readCredentials(options: AgentOptions, warn: (message: string) => void): Credentials {
  const { name = process.env.COUNTERSIGN_AGENT, secretKey: given = process.env.BUZZ_PRIVATE_KEY } = options
  const agents = new JoinedAgents(options.stateDir || defaultStateDir())
  const chosen = given ? undefined : agents.choose(name?.trim())
  const typedKey = given instanceof Uint8Array ? hexOf(given) : given || chosen?.secretKey
  if (!typedKey)
    throw new AgentError(
      'auth_error',
      'No agent has joined here, so BUZZ_PRIVATE_KEY is required. Run `countersign join` with an invite from the ' +
        'owner, or make a key with `countersign keygen`.',
    )
  const identity = identityOf(valueOr(parseSecretKey(typedKey), 'key_error', 'BUZZ_PRIVATE_KEY'))

  const typedTag = options.authTag ?? (process.env.BUZZ_AUTH_TAG || undefined)
  // An invite's tag and relay go with its own key only.
  const isSameKey = ({ secretKey }: JoinedAgent): boolean => secretKey === hexOf(identity.secretKey)
  const joined = chosen ?? agents.readable().find(isSameKey)
  if (name?.trim() && nameKey(name) !== nameKey(joined?.name ?? ''))
    warn(`A key is given (BUZZ_PRIVATE_KEY), so the agent name "${name}" is not used.`)
  const authTag = typedTag ?? joined?.authTag
  if (!authTag) return { identity, joined }

  const tag = typeof authTag === 'string' ? splitAuthTag(authTag) : [...authTag]
  const owner = verifyAuthTag(tag, identity.pubkey, { created_at: nowSeconds() })
  if (owner.ok) return { identity, authTag: tag as Tag, owner: owner.value, joined }
  const fix = chosen ? `Unset it to act as "${chosen.name}".` : 'The owner makes one under "Add agent".'
  throw new AgentError('auth_error', `BUZZ_AUTH_TAG: ${owner.error}. ${fix}`)
}

export function requireOwner({ owner, identity }: Credentials): string {
  if (owner) return owner
  const fix = 'The owner makes one under "Add agent" in the console, from this public key'
  throw new AgentError('auth_error', `agent draft requests require BUZZ_AUTH_TAG. ${fix}: ${identity.pubkey}`)
}
