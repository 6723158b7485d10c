import { createRequire } from 'node:module'
import type * as Keytar from 'keytar'
import type { KeychainTrouble } from '../../../shared/api/session'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'

const SERVICE = 'Countersign'

type Unreachable = Exclude<KeychainTrouble, 'emptied'>

/** Only this module may load keytar. It fails to load where libsecret is absent, or the addon was never built. */
const loadKeytar = (): typeof Keytar => createRequire(__filename)('keytar')

async function lookUp(account: string): Promise<Result<string | null, Unreachable>> {
  let keytar: typeof Keytar | undefined
  try {
    keytar = loadKeytar()
    return ok(await keytar.getPassword(SERVICE, account))
  } catch {
    // On Linux a look-up fails when no Secret Service answers. Elsewhere it fails when access is denied.
    return fail(keytar && process.platform !== 'linux' ? 'locked' : 'missing')
  }
}

const store = (account: string, text: string): Promise<boolean> =>
  loadKeytar()
    .setPassword(SERVICE, account, text)
    .then(
      () => true,
      () => false,
    )

/**
 * libsecret answers "nothing found" both for an absent item and when the owner dismisses the unlock prompt. Only a
 * write tells the two apart: keytar's one other way to look, `findCredentials`, crashes on a locked item.
 */
async function isUnlocked(account: string): Promise<boolean> {
  const probe = `${account} probe`
  if (!(await store(probe, 'probe'))) return false
  await loadKeytar()
    .deletePassword(SERVICE, probe)
    .catch(() => false)
  return true
}

async function read(account: string): Promise<Result<Uint8Array, KeychainTrouble>> {
  let found = await lookUp(account)
  if (found.ok && found.value === null) {
    if (!(await isUnlocked(account))) return fail('locked')
    // The owner may have unlocked it at the second prompt.
    found = await lookUp(account)
  }
  if (!found.ok) return found
  return found.value === null ? fail('emptied') : ok(Buffer.from(found.value, 'hex'))
}

/** Succeeds only once the key has been read back. */
async function write(account: string, secretKey: Uint8Array): Promise<Result<null, Unreachable>> {
  const reachable = await lookUp(account)
  if (!reachable.ok) return reachable
  const hex = Buffer.from(secretKey.buffer, secretKey.byteOffset, secretKey.length).toString('hex')
  if (!(await store(account, hex))) return fail('locked')
  const stored = await lookUp(account)
  return stored.ok && stored.value === hex ? ok(null) : fail('locked')
}

/** Succeeds only once the keychain is seen to be unlocked and without the item. */
async function remove(account: string): Promise<boolean> {
  if (!(await lookUp(account)).ok) return false
  await loadKeytar()
    .deletePassword(SERVICE, account)
    .catch(() => false)
  const left = await read(account)
  if (left.ok) left.value.fill(0)
  return !left.ok && left.error === 'emptied'
}

let unanswered = 0

function counted<Answer>(request: Promise<Answer>): Promise<Answer> {
  unanswered++
  return request.finally(() => unanswered--)
}

export const readFromKeychain: typeof read = (account) => counted(read(account))
export const writeToKeychain: typeof write = (account, secretKey) => counted(write(account, secretKey))
export const removeFromKeychain: typeof remove = (account) => counted(remove(account))

/** A request cannot be cancelled, and one that waits at an unlock prompt holds a thread that an exit would wait for. */
export const isWaitingForKeychain = (): boolean => unanswered > 0
