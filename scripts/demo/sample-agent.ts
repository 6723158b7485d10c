import { randomUUID } from 'node:crypto'
import { attest, type AuthTag } from '../../shared/protocol/drafts/attestation'
import type { DraftRequest, Verdict } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { conversationKey, sealDraft, sealResolution } from '../../shared/protocol/drafts/sealing'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { generateIdentity, signEvent, type Identity } from '../../shared/protocol/events/signatures'
import type { Result } from '../../shared/protocol/base/result'
import { nowSeconds } from '../../shared/protocol/base/time'

function valueOf<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(`A sample event is not valid: ${result.error}`)
  return result.value
}

const isoTime = (at: number): string => new Date(at * 1000).toISOString()

/** An agent with a key of its own, attested by the owner. Each `age` is in seconds before now. */
export class SampleAgent {
  readonly identity = generateIdentity()
  readonly pubkey = this.identity.pubkey
  readonly authTag: AuthTag
  readonly #key: Uint8Array

  constructor(
    readonly owner: Identity,
    readonly name: string,
    readonly channelId: string,
  ) {
    this.authTag = attest(owner, this.pubkey)
    this.#key = conversationKey(this.identity, owner.pubkey)
  }

  profile(): NostrEvent {
    const content = JSON.stringify({ name: this.name })
    return signEvent({ kind: 0, tags: [this.authTag], content, created_at: nowSeconds() - 60 }, this.identity)
  }

  draft(request: DraftRequest, age: number, requestId = randomUUID()): NostrEvent {
    const at = nowSeconds() - age
    const action = request.agentName === undefined ? 'create' : 'update'
    const payload: DraftPayload = {
      version: 1,
      requestId,
      action,
      timestamp: isoTime(at),
      channelId: this.channelId,
      request,
    }
    return valueOf(sealDraft(payload, this.identity, this.owner.pubkey, { key: this.#key, at }))
  }

  /** A draft about itself. */
  update = (values: DraftRequest, age: number): NostrEvent => this.draft({ agentName: this.name, ...values }, age)

  /** A past draft with the owner's answer. */
  decided(request: DraftRequest, age: number, status: Verdict, reason?: string): NostrEvent[] {
    const requestId = randomUUID()
    const draft = this.draft(request, age, requestId)
    const at = draft.created_at + Math.round(age / 400)
    const payload = { version: 1 as const, requestId, status, timestamp: isoTime(at), agentPubkey: this.pubkey, reason }
    const envelope = { agent: this.pubkey, draftId: draft.id }
    return [draft, valueOf(sealResolution(payload, this.owner, envelope, { key: this.#key, at }))]
  }

  joined = (systemPrompt: string, age: number): NostrEvent[] =>
    this.decided({ displayName: this.name, systemPrompt }, age, 'accepted')

  changed = (values: DraftRequest, age: number, status: Verdict, reason?: string): NostrEvent[] =>
    this.decided({ agentName: this.name, ...values }, age, status, reason)
}
