import { randomUUID } from 'node:crypto'
import { attest, type AuthTag } from '../../shared/protocol/drafts/attestation'
import type { DraftRequest, Verdict } from '../../shared/protocol/drafts/fields'
import { conversationKey, sealDraft, sealResolution } from '../../shared/protocol/drafts/sealing'
import { RelayConnection } from '../../shared/node/relay/connection'
import { PROFILE_KIND, type NostrEvent } from '../../shared/protocol/events/event'
import { network } from '../../shared/node/relay/network'
import { generateIdentity, signEvent, type Identity } from '../../shared/protocol/events/signatures'
import type { Result } from '../../shared/protocol/base/result'
import { nowSeconds } from '../../shared/protocol/base/time'

export const CHANNEL_ID = '3b9c6e0e-5f1d-4c52-9a57-8d0f2a6c41e7'

export type AgentKeys = Identity & { name: string; authTag: AuthTag }
export type Sent = { event: NostrEvent; requestId: string }

type Answerable = { event: Pick<NostrEvent, 'id' | 'created_at'>; requestId: string }

function must<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.error)
  return result.value
}

export const connect = (url: string, identity: Identity & { authTag?: AuthTag }): Promise<RelayConnection> =>
  RelayConnection.open({ url, identity, authTag: identity.authTag, transport: network })

export function newKeys(owner: Identity, name: string): AgentKeys {
  const identity = generateIdentity()
  return { ...identity, name, authTag: attest(owner, identity.pubkey) }
}

/** Signs both sides of one agent's traffic. */
export class Author {
  readonly #key: Uint8Array

  constructor(
    readonly owner: Identity,
    readonly keys: AgentKeys,
  ) {
    this.#key = conversationKey(owner, keys.pubkey)
  }

  profile(): NostrEvent {
    const { name, authTag } = this.keys
    return signEvent({ kind: PROFILE_KIND, tags: [authTag], content: JSON.stringify({ name, bot: true }) }, this.keys)
  }

  create = (systemPrompt: string, at = nowSeconds()): Sent =>
    this.#draft({ displayName: this.keys.name, systemPrompt }, at)
  update = (systemPrompt: string, at = nowSeconds()): Sent =>
    this.#draft({ agentName: this.keys.name, systemPrompt }, at)

  answer({ event, requestId }: Answerable, status: Verdict, reason?: string): NostrEvent {
    const at = event.created_at + 1
    const agent = this.keys.pubkey
    const agentPubkey = status === 'accepted' ? agent : undefined
    const payload = { version: 1, requestId, status, timestamp: isoTime(at), agentPubkey, reason } as const
    return must(sealResolution(payload, this.owner, { agent, draftId: event.id }, { key: this.#key, at }))
  }

  #draft(request: DraftRequest, at: number): Sent {
    const requestId = randomUUID()
    const action = request.agentName ? 'update' : 'create'
    const payload = { version: 1, requestId, action, timestamp: isoTime(at), channelId: CHANNEL_ID, request } as const
    return { requestId, event: must(sealDraft(payload, this.keys, this.owner.pubkey, { key: this.#key, at })) }
  }
}

const isoTime = (seconds: number): string => new Date(seconds * 1000).toISOString()
