// Makes the signed events of sample agents, for the benchmarks and the demo.
import { randomBytes, randomUUID } from 'node:crypto'
import { RelayConnection } from '../../shared/node/relay/connection'
import { network } from '../../shared/node/relay/network'
import type { Result } from '../../shared/protocol/base/result'
import { nowSeconds } from '../../shared/protocol/base/time'
import { attest, type AuthTag } from '../../shared/protocol/drafts/attestation'
import type { Verdict } from '../../shared/protocol/drafts/fields'
import type { DraftPayload, Origin, ResolutionPayload } from '../../shared/protocol/drafts/payloads'
import type { DraftRequest } from '../../shared/protocol/drafts/request'
import { conversationKey, sealDraft, sealResolution } from '../../shared/protocol/drafts/sealing'
import { PROFILE_KIND, type NostrEvent } from '../../shared/protocol/events/event'
import { generateIdentity, signEvent, type Identity } from '../../shared/protocol/events/signatures'
import { signerOf, type Signer } from '../../shared/protocol/events/signer'

export const CHANNEL_ID = '3b9c6e0e-5f1d-4c52-9a57-8d0f2a6c41e7'

export type AgentKeys = Identity & { name: string; authTag: AuthTag }
export type Sent = { event: NostrEvent; requestId: string }
export type DraftExtras = Partial<Pick<DraftPayload, 'why' | 'base' | 'held' | 'channelId'>>
export type AnswerExtras = Pick<ResolutionPayload, 'applied' | 'comments' | 'origin'> & { at?: number }

type Answerable = { event: Pick<NostrEvent, 'id' | 'created_at'>; requestId: string }

function must<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(result.error)
  return result.value
}

const isoTime = (seconds: number): string => new Date(seconds * 1000).toISOString()

export const connect = (url: string, identity: Identity & { authTag?: AuthTag }): Promise<RelayConnection> =>
  RelayConnection.open({ url, signer: signerOf(identity), authTag: identity.authTag, transport: network })

export function newKeys(owner: Identity, name: string): AgentKeys {
  const identity = generateIdentity()
  return { ...identity, name, authTag: attest(signerOf(owner), identity.pubkey) }
}

/** Signs both sides of one agent's traffic. */
export class Author {
  readonly #key: Uint8Array
  readonly #ownerSigner: Signer

  constructor(
    readonly owner: Identity,
    readonly keys: AgentKeys,
  ) {
    this.#key = conversationKey(owner, keys.pubkey)
    this.#ownerSigner = signerOf(owner)
  }

  profile(): NostrEvent {
    const { name, authTag } = this.keys
    return signEvent({ kind: PROFILE_KIND, tags: [authTag], content: JSON.stringify({ name, bot: true }) }, this.keys)
  }

  create = (systemPrompt: string, at = nowSeconds()): Sent =>
    this.draft({ action: 'create', displayName: this.keys.name, systemPrompt }, at)
  update = (systemPrompt: string, at = nowSeconds()): Sent =>
    this.draft({ action: 'update', agentName: this.keys.name, systemPrompt }, at)

  draft(request: DraftRequest, at: number, extras: DraftExtras = {}): Sent {
    const requestId = randomUUID()
    const payload = {
      version: 1,
      requestId,
      timestamp: isoTime(at),
      channelId: CHANNEL_ID,
      request,
      ...extras,
    } as const
    return { requestId, event: must(sealDraft(payload, this.keys, this.owner.pubkey, { key: this.#key, at })) }
  }

  answer({ event, requestId }: Answerable, status: Verdict, reason?: string, extras: AnswerExtras = {}): NostrEvent {
    const { at = event.created_at + 1, ...more } = extras
    const agent = this.keys.pubkey
    const acceptance = status === 'accepted' ? { agentPubkey: agent, order: at * 1000 } : {}
    const payload = { version: 1, requestId, status, timestamp: isoTime(at), reason, ...acceptance, ...more } as const
    return must(sealResolution(payload, this.#ownerSigner, { agent, draftId: event.id }, { key: this.#key, at }))
  }

  /** A change that the owner makes with no draft. */
  ownChange(applied: DraftRequest, origin: Origin, at: number, reason?: string): NostrEvent {
    const noDraft = { event: { id: randomBytes(32).toString('hex'), created_at: at }, requestId: randomUUID() }
    return this.answer(noDraft, 'accepted', reason, { applied, origin, at })
  }
}
