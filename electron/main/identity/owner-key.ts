import { hash, randomUUID } from 'node:crypto'
import { join } from 'node:path'
import pLimit from 'p-limit'
import * as z from 'zod/mini'
import { PASSPHRASE_MIN, type KeepProblem, type Owner, type Session } from '../../../shared/api/session'
import type { Identity } from '../../../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { codePointCount } from '../../../shared/protocol/base/text'
import { hex64 } from '../../../shared/api/guards/shapes'
import { StoredFile } from '../files/stored-file'
import { runKeyJob } from './key-thread'
import { readFromKeychain, removeFromKeychain, writeToKeychain } from './keychain'

const common = { pubkey: hex64, needsBackup: z.boolean() }
const shape = z.union([
  z.object({ ...common, storage: z.literal('keychain'), account: z.string(), fingerprint: hex64 }),
  // `oldAccount` is the keychain item that the key was moved from, until that has been removed.
  z.object({ ...common, storage: z.literal('passphrase'), ncryptsec: z.string(), oldAccount: z.optional(z.string()) }),
])
type KeyRecord = z.infer<typeof shape>

const KEYCHAIN_PROBLEMS = {
  locked: 'The keychain is locked, or refused to store the key. Unlock it and try again.',
  missing: 'No keychain was found. On Linux, start GNOME Keyring, KWallet or KeePassXC’s Secret Service and try again.',
}

/** Shows that the keychain gave back this profile's key, without loading a curve library at launch. */
const fingerprintOf = (secretKey: Uint8Array): string => hash('sha256', secretKey)

export const checkNewPassphrase = (passphrase: string): Result<null> =>
  codePointCount(passphrase.trim()) >= PASSPHRASE_MIN
    ? ok(null)
    : fail(`A passphrase needs at least ${PASSPHRASE_MIN} characters. Four or five random words do well.`)

const problem = (message: string): Result<never, KeepProblem> => fail({ keychain: null, message })

async function inKeychain({ pubkey, secretKey }: Identity, account = `${pubkey}/${randomUUID().slice(0, 8)}`) {
  const stored = await writeToKeychain(account, secretKey)
  if (!stored.ok) return fail({ keychain: stored.error, message: KEYCHAIN_PROBLEMS[stored.error] })
  return ok({ storage: 'keychain' as const, account, fingerprint: fingerprintOf(secretKey) })
}

async function underPassphrase({ secretKey }: Identity, passphrase: string, oldAccount: string | undefined) {
  const checked = checkNewPassphrase(passphrase)
  if (!checked.ok) return problem(checked.error)
  return ok({
    storage: 'passphrase' as const,
    ncryptsec: await runKeyJob('encrypt', secretKey, passphrase),
    oldAccount,
  })
}

/** Holds the owner's key while the console runs, and records where it is kept in between. */
export class OwnerKey {
  readonly #file: StoredFile<KeyRecord>
  /** Storing is slow, and two changes at once could leave a record that names a removed item. */
  readonly #inTurn = pLimit(1)
  #record: KeyRecord | null = null
  #secretKey?: Uint8Array
  #unstored: Owner | null = null
  #isLoaded = false

  constructor(folder: string) {
    this.#file = new StoredFile(join(folder, 'identity.json'), 1, shape)
  }

  get owner(): Owner | null {
    if (!this.#record) return this.#unstored
    const { pubkey, storage, needsBackup } = this.#record
    return { pubkey, storage, needsBackup }
  }

  get secretKey(): Uint8Array | undefined {
    return this.#secretKey
  }

  /** Learns whose profile this is, which needs neither the keychain nor the passphrase. */
  load(): Result<null, Session> {
    if (this.#secretKey) return ok(null)
    const stored = this.#file.read()
    this.#isLoaded = stored.ok
    if (!stored.ok) {
      const fix = stored.error.kind === 'damaged' ? ' Move it away, then try again and import your key.' : ''
      return fail({ phase: 'stopped', message: stored.error.message + fix })
    }
    this.#record = stored.value
    return ok(null)
  }

  /** Gives the key that `load` found, or why it cannot be had. It never makes one. */
  async open(): Promise<Result<Uint8Array, Session>> {
    if (this.#secretKey) return ok(this.#secretKey)
    const record = this.#record
    if (!record) return fail({ phase: 'no-key' })
    const { pubkey } = record
    if (record.storage === 'passphrase') return fail({ phase: 'needs-passphrase', pubkey })
    const found = await readFromKeychain(record.account)
    if (!found.ok) return fail({ phase: 'keychain-trouble', pubkey, trouble: found.error })
    // A small Buffer is a view of a shared pool, all of which a message to another thread would copy.
    const secretKey = Uint8Array.from(found.value)
    found.value.fill(0)
    if (fingerprintOf(secretKey) === record.fingerprint) return ok(this.#hold(secretKey))
    secretKey.fill(0)
    return fail({ phase: 'keychain-trouble', pubkey, trouble: 'emptied' })
  }

  async unlock(passphrase: string): Promise<Result<null>> {
    if (this.#record?.storage !== 'passphrase') return fail('This key is not kept under a passphrase.')
    const opened = await runKeyJob('decrypt', this.#record.ncryptsec, passphrase)
    if (!opened.ok) return opened
    this.#hold(opened.value.secretKey)
    return ok(null)
  }

  /** Makes this the owner's key. A key that it replaces is never destroyed: it may be the only copy. */
  keep(identity: Identity, isNew: boolean, passphrase: string | null): Promise<Result<null, KeepProblem>> {
    return this.#inTurn(async () => {
      if (!this.#isLoaded) return problem('This profile could not be opened.')
      const stored = await this.#store(identity, isNew, passphrase)
      if (stored.ok) this.#hold(Uint8Array.from(identity.secretKey))
      return stored
    })
  }

  /** Moves the open key under a passphrase or, with null, into the keychain. On failure it stays where it was. */
  changeStorage(passphrase: string | null): Promise<Result<null, KeepProblem>> {
    return this.#inTurn(async () => {
      if (!this.#record || !this.#secretKey) return problem('This key is not stored on this computer.')
      const { pubkey, needsBackup } = this.#record
      // A copy, since quitting meanwhile turns the held key to zeros.
      const secretKey = Uint8Array.from(this.#secretKey)
      return this.#store({ pubkey, secretKey }, needsBackup, passphrase).finally(() => secretKey.fill(0))
    })
  }

  /** The last step of a move to a passphrase. It is apart, so that the next launch finishes what a crash cut short. */
  removeKeychainCopy(tell: (notice: string) => void): Promise<void> {
    return this.#inTurn(async () => {
      const record = this.#record
      if (record?.storage !== 'passphrase' || !record.oldAccount) return
      if (!(await removeFromKeychain(record.oldAccount)))
        tell(
          'Your key is under the passphrase, but the keychain may still hold a copy. ' +
            `Delete the Countersign item that ends in ${record.oldAccount.slice(-8)} with your keychain’s own program.`,
        )
      this.#replaceRecord({ ...record, oldAccount: undefined })
    })
  }

  holdUnstored({ pubkey, secretKey }: Identity): void {
    this.#unstored = { pubkey, storage: 'memory', needsBackup: false }
    this.#hold(secretKey)
  }

  markBackedUp(): Result<null> {
    return this.#record?.needsBackup ? this.#replaceRecord({ ...this.#record, needsBackup: false }) : ok(null)
  }

  wipe(): void {
    this.#secretKey?.fill(0)
    this.#secretKey = undefined
  }

  #hold(secretKey: Uint8Array): Uint8Array {
    this.wipe()
    return (this.#secretKey = secretKey)
  }

  async #store(
    identity: Identity,
    needsBackup: boolean,
    passphrase: string | null,
  ): Promise<Result<null, KeepProblem>> {
    const account = this.#accountOf(identity.pubkey)
    const place = await (passphrase === null
      ? inKeychain(identity, account)
      : underPassphrase(identity, passphrase, account))
    if (!place.ok) return place
    const written = this.#replaceRecord({ pubkey: identity.pubkey, needsBackup, ...place.value })
    return written.ok ? written : problem(written.error)
  }

  /** The keychain item that this profile made for the key, also where another key has replaced it since. */
  #accountOf(pubkey: string): string | undefined {
    const found = this.#record?.pubkey === pubkey ? ok(this.#record) : this.#replacedFile(pubkey).read()
    const record = found.ok ? found.value : null
    return record?.storage === 'keychain' ? record.account : record?.oldAccount
  }

  #replacedFile(pubkey: string): StoredFile<KeyRecord> {
    return new StoredFile(`${this.#file.path}.replaced-${pubkey}`, this.#file.version, shape)
  }

  #replaceRecord(record: KeyRecord): Result<null> {
    const old = this.#record
    if (old && old.pubkey !== record.pubkey) {
      const kept = this.#replacedFile(old.pubkey).write(old)
      if (!kept.ok) return kept
    }
    const written = this.#file.write(record)
    if (written.ok) this.#record = record
    return written
  }
}
