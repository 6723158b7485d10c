import { bech32m, hex } from '@scure/base'
import { isRecord, parseJson } from '../base/json'
import { fail, ok, type Result } from '../base/result'
import { verifyAuthTag, type AuthTag } from '../drafts/attestation'
import { parseSecretKey } from '../events/keys'
import { shortenedName } from '../events/profile'
import { parseRelayUrl } from '../events/relay-url'
import { identityOf } from '../events/signatures'

/** All that a new agent needs. It holds the agent's secret key. */
export type Invite = { relay: string; name: string; secretKey: Uint8Array; authTag: AuthTag }

const PREFIX = 'csinvite'
const VERSION = 1
/** After the version byte come the secret key, the owner's key and the attestation's signature, and then JSON. */
const [KEY_END, OWNER_END, SIGNATURE_END] = [33, 65, 129]
const LONGEST_INVITE = 8000

export function encodeInvite({ relay, name, secretKey, authTag: [, owner, , signature] }: Invite): string {
  const rest = new TextEncoder().encode(JSON.stringify({ relay, name }))
  const bytes = Uint8Array.from([VERSION, ...secretKey, ...hex.decode(owner + signature), ...rest])
  return bech32m.encode(PREFIX, bech32m.toWords(bytes), false)
}

/** Takes it as pasted: wrapped, quoted or in capitals. No message quotes the input. */
export function parseInvite(pasted: string): Result<Invite> {
  if (pasted.length > LONGEST_INVITE) return fail('This is too long to be an invite. Paste the invite alone.')
  const text = pasted
    .replace(/[\s"'`\u200b]/g, '')
    .toLowerCase()
    .replace(/^nostr:/, '')
  if (text === '') return fail('No invite was given. The owner gets one from "Add agent" in Countersign.')
  if (!text.startsWith(`${PREFIX}1`)) return fail(`This is not an invite: one starts with ${PREFIX}1.`)
  const decoded = bech32m.decodeUnsafe(text, false)
  const bytes = decoded?.prefix === PREFIX && bech32m.fromWordsUnsafe(decoded.words)
  if (!bytes)
    return fail('This invite is cut short or altered: its checksum does not match. Copy the whole of it again.')
  if (bytes[0] !== VERSION) return fail('This invite is from a newer Countersign. Upgrade to use it.')

  const part = (from: number, to: number): string => hex.encode(bytes.subarray(from, to))
  const secretKey = parseSecretKey(part(1, KEY_END))
  const rest = parseJson(new TextDecoder().decode(bytes.subarray(SIGNATURE_END)))
  if (!secretKey.ok || !isRecord(rest) || typeof rest.relay !== 'string' || typeof rest.name !== 'string')
    return fail('This invite is damaged: it lacks a key, a relay or a name. Ask for a new one.')
  const relay = parseRelayUrl(rest.relay)
  if (!relay.ok) return fail(`This invite's relay is not valid. ${relay.error}`)
  const authTag: AuthTag = ['auth', part(KEY_END, OWNER_END), '', part(OWNER_END, SIGNATURE_END)]
  if (!verifyAuthTag(authTag, identityOf(secretKey.value).pubkey).ok)
    return fail('This invite was altered: its owner did not sign it. Ask for a new one.')
  return ok({ relay: relay.value, name: shortenedName(rest.name), secretKey: secretKey.value, authTag })
}
