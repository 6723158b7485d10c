import { bech32 } from '@scure/base'
import { decrypt, encrypt } from 'nostr-tools/nip49'
import { parseSecretKey, tidyKey } from '../../../shared/protocol/events/keys'
import { generateIdentity, identityOf, type Identity } from '../../../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'

/** NIP-49's LOG_N. 2^18 rounds of scrypt take 256 MiB; 2^20 take 1 GiB, the most that nostr-tools allows. */
const COST = 18
const MAX_COST = 20
const BACKUP_VERSION = 2
const BACKUP_BYTES = 91

function checkBackup(ncryptsec: string): Result<string> {
  const decoded = bech32.decodeUnsafe(ncryptsec, false)
  const bytes = decoded && bech32.fromWordsUnsafe(decoded.words)
  if (!bytes) return fail('This backup has a typo or is cut short: its checksum does not match.')
  const [version, cost = 0] = bytes
  if (version !== BACKUP_VERSION || bytes.length !== BACKUP_BYTES || cost === 0)
    return fail('This backup is in a format that Countersign does not know. It reads NIP-49 version 2.')
  if (cost > MAX_COST)
    return fail(`This backup needs ${2 ** (cost - MAX_COST)} GiB of memory to open, and the limit is 1 GiB.`)
  return ok(ncryptsec)
}

function openBackup(ncryptsec: string, passphrase: string): Uint8Array | null {
  try {
    return decrypt(ncryptsec, passphrase)
  } catch (error) {
    if (error instanceof RangeError) throw error
    return null
  }
}

/** The slow work on keys, which runs on a thread of its own. */
export const keyJobs = {
  generate: (): Identity => generateIdentity(),

  /** Gives the key, or the tidied text of an encrypted one. */
  read(typed: string): Result<Identity | string> {
    const text = tidyKey(typed)
    if (text.startsWith('ncryptsec1')) return checkBackup(text)
    const secretKey = parseSecretKey(text)
    return secretKey.ok ? ok(identityOf(secretKey.value)) : secretKey
  },

  decrypt(ncryptsec: string, passphrase: string): Result<Identity> {
    const checked = checkBackup(ncryptsec)
    if (!checked.ok) return checked
    const secretKey = openBackup(ncryptsec, passphrase)
    return secretKey ? ok(identityOf(secretKey)) : fail('That passphrase is not the right one. Check Caps Lock.')
  },

  encrypt: (secretKey: Uint8Array, passphrase: string): string => encrypt(secretKey, passphrase, COST),
}

export type KeyJobs = typeof keyJobs
