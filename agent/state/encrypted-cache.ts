import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { makePrivateFolder, PRIVATE_FILE, writeAtomically } from './disk'

const CIPHER = 'aes-256-gcm'
const NONCE_BYTES = 12
const TAG_BYTES = 16

/**
 * A JSON value in a file that only the holder of the agent's key can read or write. Since nobody else can have written
 * it, what it holds needs no second check. `purpose` goes into the key, so one cache cannot pass for another.
 */
export class EncryptedCache<Value> {
  readonly #key: Uint8Array

  constructor(
    readonly path: string,
    secretKey: Uint8Array,
    purpose: string,
  ) {
    this.#key = new Uint8Array(hkdfSync('sha256', secretKey, 'countersign agent cache', purpose, 32))
  }

  /** Gives nothing for a file that is absent, damaged or someone else's. */
  read(): Value | undefined {
    try {
      const bytes = readFileSync(this.path)
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
      const plain = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES))
      decipher.final()
      return JSON.parse(plain.toString()) as Value
    } catch {
      return undefined
    }
  }

  write(value: Value): void {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, this.#key, nonce)
    const bytes = Buffer.concat([nonce, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()])
    makePrivateFolder(dirname(this.path))
    writeAtomically(this.path, bytes, PRIVATE_FILE, { isCache: true })
  }
}
