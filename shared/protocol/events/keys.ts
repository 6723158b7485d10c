import { decode, npubEncode } from 'nostr-tools/nip19'
import { bytesToHex, hexToBytes } from 'nostr-tools/utils'
import { fail, ok, type Result } from '../base/result'

/** The order of secp256k1, in hex of the same width as a key so that the two compare as text. */
const CURVE_ORDER = 'fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141'

export const npubOf = (pubkey: string): string => npubEncode(pubkey)

export function shortNpub(pubkey: string): string {
  const npub = npubOf(pubkey)
  return `${npub.slice(0, 9)}…${npub.slice(-4)}`
}

/** Keys get pasted with spaces, line breaks, quotes, capitals and a `nostr:` prefix. */
export const tidyKey = (typed: string): string =>
  typed
    .replace(/[\s"'`\u200b]/g, '')
    .toLowerCase()
    .replace(/^(nostr:|@|0x)/, '')

function keyHex(text: string, form: 'nsec' | 'npub'): Result<string> {
  if (text === '') return fail(`No key was given. It starts with ${form}1, or is 64 hex characters.`)
  if (/^[0-9a-f]+$/.test(text))
    return text.length === 64 ? ok(text) : fail(`A key in hex has 64 characters, and this has ${text.length}.`)
  if (!text.startsWith(`${form}1`) && !(form === 'npub' && text.startsWith('nprofile1')))
    return fail(`This is not a key. A key starts with ${form}1, or is 64 hex characters.`)
  try {
    const { type, data } = decode(text)
    const hex = type === 'nsec' ? bytesToHex(data) : type === 'nprofile' ? data.pubkey : data
    if (typeof hex === 'string' && hex.length === 64) return ok(hex)
  } catch {
    // The library's message quotes the input, which may be a secret.
  }
  return fail(`This ${form} has a typo or is cut short: its checksum does not match.`)
}

export function parseSecretKey(typed: string): Result<Uint8Array> {
  const text = tidyKey(typed)
  if (/^(npub|nprofile)1/.test(text)) return fail('This is a public key. The secret key starts with nsec1.')
  if (text.startsWith('ncryptsec1')) return fail('This is an encrypted backup, which needs its passphrase.')
  const hex = keyHex(text, 'nsec')
  if (!hex.ok) return hex
  if (/^0+$/.test(hex.value) || hex.value >= CURVE_ORDER) return fail('This number is out of range for a secret key.')
  return ok(hexToBytes(hex.value))
}

/** Gives the key in lowercase hex. */
export function parsePublicKey(typed: string): Result<string> {
  const text = tidyKey(typed)
  if (/^(nsec|ncryptsec)1/.test(text))
    return fail('This is a secret key: keep it private. The public key starts with npub1.')
  return keyHex(text, 'npub')
}
