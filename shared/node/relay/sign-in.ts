import { setMaxListeners } from 'node:events'
import { pause } from '../../protocol/base/time'
import { AUTH_KIND, AUTH_WINDOW_SECONDS, type NostrEvent, type Tag } from '../../protocol/events/event'
import type { Signer } from '../../protocol/events/signer'
import type { RelayInfo } from './info'
import { clockError, RelayError } from './relay-error'

/** Who is calling which relay. */
export type Caller = {
  url: string
  signer: Pick<Signer, 'sign'>
  /** An agent's attestation, which the relay learns its owner from. */
  authTag?: Tag
}

/** Relays give one reply for every failed sign-in, so the likely cause is worked out here. */
export function signInError(reply: string, skew: number): RelayError {
  if (Math.abs(skew) > AUTH_WINDOW_SECONDS - 5) return clockError(skew)
  const advice = ' Use the exact address that its operator gave you, and ask whether this key is allowed.'
  const message = `The relay refused the sign-in (${reply}).${reply.startsWith('blocked:') ? '' : advice}`
  return new RelayError('sign-in', message, reply)
}

/** NIP-42 on one socket. Many relays serve a client whose sign-in failed, so a failure matters only to `require`. */
export class SignIn {
  /** How long a connection waits for a challenge, and then for the answer to its proof. Some relays send neither. */
  static readonly WAIT_MS = 1000
  readonly #challenged = new AbortController()
  #challenge?: string
  #pubkey?: string
  #outcome?: Promise<RelayError | undefined>

  constructor(
    readonly caller: Caller,
    readonly info: Promise<RelayInfo>,
    readonly signal: AbortSignal,
    /** Resolves on the relay's OK. */
    readonly send: (proof: NostrEvent) => Promise<void>,
  ) {
    setMaxListeners(0, this.#challenged.signal)
    signal.addEventListener('abort', () => this.#challenged.abort())
  }

  get hasBegun(): boolean {
    return this.#challenge !== undefined
  }

  answer(challenge: string): void {
    if (challenge === this.#challenge || this.signal.aborted) return
    this.#challenge = challenge
    const { url, signer, authTag } = this.caller
    const tags = [['relay', url], ['challenge', challenge], ...(authTag ? [authTag] : [])]
    const proof = signer.sign({ kind: AUTH_KIND, tags })
    this.#pubkey = proof.pubkey
    this.#outcome = this.send(proof).then(
      () => undefined,
      (error: RelayError) => (error.reply ? error : undefined),
    )
    this.#challenged.abort()
  }

  /** Why the relay refused the sign-in. Gives nothing if it accepted, never asked, or does not say in time. */
  async refusal(waitMs = SignIn.WAIT_MS): Promise<RelayError | undefined> {
    const answered = new AbortController()
    const silence = pause(waitMs, answered.signal).then(() => undefined)
    const error = await Promise.race([this.#outcome, silence])
    answered.abort()
    return !error || error.fault === 'not-a-member' ? error : signInError(error.reply, (await this.info).skew)
  }

  /** For a request that the relay refused until we sign in. Resolves when it is worth asking again. */
  async require(demand: RelayError): Promise<void> {
    const waitMs = 5 * SignIn.WAIT_MS
    await pause(waitMs, this.#challenged.signal)
    const error = this.hasBegun ? await this.refusal(waitMs) : demand
    if (error) throw error
  }

  /** A gift wrap is signed by a throwaway key, which some relays refuse from a client that is signed in. */
  withAuthor(error: RelayError, { pubkey }: NostrEvent): RelayError {
    if (!this.#pubkey || pubkey === this.#pubkey || !/pubkey|author\b/i.test(error.reply)) return error
    const cause = 'It takes only events from the key that is signed in, so it cannot carry private messages.'
    return new RelayError('refused', `The relay refused: ${error.reply}. ${cause}`, error.reply)
  }
}
