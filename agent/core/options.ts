import { verifyAuthTag } from '../../shared/protocol/drafts/attestation'
import { parseJson } from '../../shared/protocol/base/json'
import type { Tag } from '../../shared/protocol/events/event'
import { parseSecretKey } from '../../shared/protocol/events/keys'
import { parseRelayUrl } from '../../shared/protocol/events/relay-url'
import { identityOf, type Identity } from '../../shared/protocol/events/signatures'
import { nowSeconds } from '../../shared/protocol/base/time'
import { AgentError, valueOr } from './errors'

export type AgentOptions = {
  /** Defaults to `BUZZ_RELAY_URL`, then to Buzz's own default, `http://localhost:3000`. */
  relay?: string
  /** The agent's key, as an nsec, in hex or as bytes. Defaults to `BUZZ_PRIVATE_KEY`. */
  secretKey?: string | Uint8Array
  /** The owner's attestation of this agent, from "Add agent" in the console. Defaults to `BUZZ_AUTH_TAG`. */
  authTag?: string | readonly string[]
}

export type Credentials = { identity: Identity; authTag?: Tag; owner?: string }

const DEFAULT_RELAY = 'http://localhost:3000'

export const readRelayUrl = (typed?: string): string =>
  valueOr(parseRelayUrl(typed ?? (process.env.BUZZ_RELAY_URL || DEFAULT_RELAY)), 'user_error', 'BUZZ_RELAY_URL')

/** A shell or an env file may have stripped the JSON's quotes, or left its own around it. */
function splitAuthTag(typed: string): unknown[] {
  const list = /\[(.*)\]/s.exec(typed)
  const json = parseJson(list?.[0] ?? '')
  return Array.isArray(json) ? json : (list?.[1]?.replace(/[\s"'\\]/g, '').split(',') ?? [])
}

export function readIdentity(options: AgentOptions = {}): Credentials {
  const { secretKey = process.env.BUZZ_PRIVATE_KEY, authTag: typedTag = process.env.BUZZ_AUTH_TAG } = options
  if (!secretKey)
    throw new AgentError('auth_error', 'BUZZ_PRIVATE_KEY is required. To make a key, run `countersign keygen`.')
  const typedKey = typeof secretKey === 'string' ? secretKey : Buffer.from(secretKey).toString('hex')
  const identity = identityOf(valueOr(parseSecretKey(typedKey), 'key_error', 'BUZZ_PRIVATE_KEY'))
  if (!typedTag) return { identity }

  const tag = typeof typedTag === 'string' ? splitAuthTag(typedTag) : [...typedTag]
  const owner = verifyAuthTag(tag, identity.pubkey, { created_at: nowSeconds() })
  if (!owner.ok)
    throw new AgentError('auth_error', `BUZZ_AUTH_TAG: ${owner.error}. The owner makes one under "Add agent".`)
  return { identity, authTag: tag as Tag, owner: owner.value }
}
