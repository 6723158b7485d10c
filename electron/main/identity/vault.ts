import { hash, randomUUID } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { PASSPHRASE_MIN, type KeepProblem, type Owner, type Session } from '../../../shared/api/session'
import type { Identity } from '../../../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { codePointCount } from '../../../shared/protocol/base/text'
import { hex64 } from '../../../shared/api/guards/shapes'
import { StoredFile } from '../platform/stored-file'
import { runKeyJob } from './key-thread'
import { readFromKeychain, writeToKeychain } from './keychain'

const common = { pubkey: hex64, needsBackup: z.boolean() }
const shape = z.union([
  z.object({ ...common, storage: z.literal('keychain'), account: z.string(), fingerprint: hex64 }),
  z.object({ ...common, storage: z.literal('passphrase'), ncryptsec: z.string() }),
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

/** Holds the owner's key while the console runs, and records where it is kept in between. */
export class Vault {
  readonly #file: StoredFile<KeyRecord>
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

  /** Gives the key, or what stands in its way. It never makes one. */
  async open(): Promise<Result<Uint8Array, Session>> {
    if (this.#secretKey) return ok(this.#secretKey)
    const stored = this.#file.read()
    this.#isLoaded = stored.ok
    if (!stored.ok) {
      const fix = stored.error.kind === 'damaged' ? ' Move it away, then try again and import your key.' : ''
      return fail({ phase: 'stopped', message: stored.error.message + fix })
    }
    const record = (this.#record = stored.value)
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
  async keep(identity: Identity, isNew: boolean, passphrase: string | null): Promise<Result<null, KeepProblem>> {
    if (!this.#isLoaded) return fail({ keychain: null, message: 'This profile could not be opened.' })
    const record = await this.#store(identity, isNew, passphrase)
    if (!record.ok) return record
    const written = this.#replaceRecord(record.value)
    if (!written.ok) return fail({ keychain: null, message: written.error })
    this.#hold(Uint8Array.from(identity.secretKey))
    return ok(null)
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
    { pubkey, secretKey }: Identity,
    needsBackup: boolean,
    passphrase: string | null,
  ): Promise<Result<KeyRecord, KeepProblem>> {
    if (passphrase !== null) {
      const checked = checkNewPassphrase(passphrase)
      if (!checked.ok) return fail({ keychain: null, message: checked.error })
      const ncryptsec = await runKeyJob('encrypt', secretKey, passphrase)
      return ok({ pubkey, needsBackup, storage: 'passphrase', ncryptsec })
    }
    const current = this.#record
    const isSameItem = current?.storage === 'keychain' && current.pubkey === pubkey
    const account = isSameItem ? current.account : `${pubkey}/${randomUUID().slice(0, 8)}`
    const stored = await writeToKeychain(account, secretKey)
    if (!stored.ok) return fail({ keychain: stored.error, message: KEYCHAIN_PROBLEMS[stored.error] })
    return ok({ pubkey, needsBackup, storage: 'keychain', account, fingerprint: fingerprintOf(secretKey) })
  }

  #replaceRecord(record: KeyRecord): Result<null> {
    const old = this.#record
    if (old && old.pubkey !== record.pubkey) {
      const kept = new StoredFile(`${this.#file.path}.replaced-${old.pubkey}`, this.#file.version, shape).write(old)
      if (!kept.ok) return kept
    }
    const written = this.#file.write(record)
    if (written.ok) this.#record = record
    return written
  }
}
