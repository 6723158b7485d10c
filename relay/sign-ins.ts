import { randomBytes } from 'node:crypto'
import { fail, ok } from '../shared/protocol/base/result'
import { authTagOf } from '../shared/protocol/drafts/attestation'
import { AUTH_KIND, tagValue } from '../shared/protocol/events/event'
import type { Hub, Receipt } from './hub'
import type { Member } from './membership'
import { readProof } from './proof'

/** NIP-42 for one connection. A client may sign in whenever it likes, and with several keys, which all count. */
export class SignIns {
  readonly challenge = randomBytes(32).toString('hex')
  readonly #members = new Map<string, Member>()
  #keys: string[] = []
  #attempts = 0

  constructor(
    readonly hub: Hub,
    readonly isOurUrl: (url: string | undefined) => boolean,
  ) {}

  get keys(): readonly string[] {
    return this.#keys
  }

  get hasRevokedKey(): boolean {
    return [...this.#members.values()].some((member) => this.hub.membership.isRevoked(member))
  }

  /** Whom a request counts against: the event's author if that key is signed in, else the first key that was. */
  memberFor(author?: unknown): Member | undefined {
    return this.#members.get(this.#keys.find((key) => key === author) ?? this.#keys[0] ?? '')
  }

  add(raw: unknown): Receipt {
    const { limits, membership, store } = this.hub
    if (++this.#attempts > limits.signInsPerConnection)
      return fail(`restricted: a connection may try to sign in ${limits.signInsPerConnection} times; connect again`)
    const proof = readProof(raw, AUTH_KIND)
    if (
      !proof.ok ||
      tagValue(proof.value, 'challenge') !== this.challenge ||
      !this.isOurUrl(tagValue(proof.value, 'relay'))
    )
      return fail('auth-required: verification failed')
    const member = membership.admit(proof.value.pubkey, authTagOf(proof.value))
    if (!member.ok) return member
    const { pubkey, owner } = member.value
    if (owner) store.recordOwner(pubkey, owner)
    this.#members.set(pubkey, { pubkey, owner: owner ?? this.#members.get(pubkey)?.owner })
    this.#keys = [...this.#members.keys()]
    return ok('')
  }
}
