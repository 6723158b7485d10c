import { hkdfSync } from 'node:crypto'
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { managedNonce } from '@noble/ciphers/utils.js'
import { DamagedDataError } from './damage'

/** Encrypts what the console keeps for itself, under a key derived from the owner's. */
export class Vault {
  readonly #key: Uint8Array

  constructor(secretKey: Uint8Array) {
    this.#key = new Uint8Array(hkdfSync('sha256', secretKey, '', 'countersign vault 1', 32))
  }

  seal(value: unknown): Uint8Array {
    const plaintext = Buffer.from(JSON.stringify(value))
    const sealed = managedNonce(xchacha20poly1305)(this.#key).encrypt(plaintext)
    plaintext.fill(0)
    return sealed
  }

  open<Value>(sealed: Uint8Array): Value {
    try {
      const plaintext = managedNonce(xchacha20poly1305)(this.#key).decrypt(sealed)
      const value = JSON.parse(new TextDecoder().decode(plaintext)) as Value
      plaintext.fill(0)
      return value
    } catch {
      throw new DamagedDataError('A sealed value does not decrypt.')
    }
  }

  wipe(): void {
    this.#key.fill(0)
  }
}
