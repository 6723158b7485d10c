import type { StagedKey } from '../../../shared/api/session'
import type { Identity } from '../../../shared/protocol/events/signatures'
import { fail, ok, type Result } from '../../../shared/protocol/base/result'
import { runKeyJob } from './key-thread'

type Candidate = { identity: Identity; isNew: boolean }

/** A key on its way in. The page learns whose it is, and never gets the key or a backup's text from here. */
export class Staging {
  #candidate?: Candidate
  #ncryptsec?: string

  constructor(readonly agentNameOf: (pubkey: string) => Promise<string | null>) {}

  async generate(): Promise<Result<StagedKey>> {
    return this.#stage({ identity: await runKeyJob('generate'), isNew: true })
  }

  async read(text: string): Promise<Result<StagedKey>> {
    const read = await runKeyJob('read', text)
    if (!read.ok) return read
    if (typeof read.value !== 'string') return this.#stage({ identity: read.value, isNew: false })
    this.discard()
    this.#ncryptsec = read.value
    return ok({ kind: 'encrypted' })
  }

  async decrypt(passphrase: string): Promise<Result<StagedKey>> {
    if (!this.#ncryptsec) return fail('No backup is waiting for a passphrase. Go back and choose it again.')
    const opened = await runKeyJob('decrypt', this.#ncryptsec, passphrase)
    return opened.ok ? this.#stage({ identity: opened.value, isNew: false }) : opened
  }

  /** Lends a copy, so that discarding the staged key meanwhile cannot get zeros stored in its place. */
  async lend<Answer>(pubkey: string, use: (candidate: Candidate) => Promise<Answer>): Promise<Answer | undefined> {
    if (this.#candidate?.identity.pubkey !== pubkey) return undefined
    const secretKey = Uint8Array.from(this.#candidate.identity.secretKey)
    try {
      return await use({ identity: { pubkey, secretKey }, isNew: this.#candidate.isNew })
    } finally {
      secretKey.fill(0)
    }
  }

  discard(): void {
    this.#candidate?.identity.secretKey.fill(0)
    this.#candidate = this.#ncryptsec = undefined
  }

  async #stage(candidate: Candidate): Promise<Result<StagedKey>> {
    this.discard()
    this.#candidate = candidate
    const { pubkey } = candidate.identity
    return ok({ kind: 'key', pubkey, agentName: await this.agentNameOf(pubkey) })
  }
}
