// Real keys and signed NIP-AD events, valid or not, for any test.
import { randomBytes, randomUUID } from 'node:crypto'
import { decrypt, encrypt } from 'nostr-tools/nip44'
import { attest } from '../../shared/protocol/drafts/attestation'
import { envelopeTags } from '../../shared/protocol/drafts/envelope'
import { reportOn, sealReport } from '../../shared/protocol/control/report'
import { conversationKey } from '../../shared/protocol/drafts/sealing'
import { generateIdentity, signEvent } from '../../shared/protocol/events/signatures'
import { signerOf } from '../../shared/protocol/events/signer'
import { nowSeconds } from '../../shared/protocol/base/time'

export const CHANNEL_ID = '6d1f0a52-93c4-4b7e-8a15-2c70e9b4d3f8'

/** Serves both as a key pair and as a signer. */
const withSigner = (identity) => ({ ...identity, ...signerOf(identity) })

export const newOwner = () => withSigner(generateIdentity())

export function newAgent(owner, { identity = generateIdentity() } = {}) {
  const key = conversationKey(identity, owner.pubkey)
  const authTag = attest(signerOf(owner), identity.pubkey)
  const tags = envelopeTags({ owner: owner.pubkey, agent: identity.pubkey })
  const open = (event) => JSON.parse(decrypt(event.content, key))
  const seal = (author, kind, payload, eventTags, at) =>
    signEvent({ kind, tags: eventTags, content: encrypt(JSON.stringify(payload), key), created_at: at }, author)

  function draft(request, { at = nowSeconds(), extraTags = [], ...overrides } = {}) {
    const action = 'agentName' in request ? 'update' : 'path' in request ? 'file' : 'create'
    const timestamp = new Date(at * 1000).toISOString()
    const payload = { version: 1, requestId: randomUUID(), action, timestamp, channelId: CHANNEL_ID, request }
    return seal(identity, 44300, { ...payload, ...overrides }, [...tags, ...extraTags], at)
  }

  /** The owner's resolution of one of this agent's drafts. */
  function answer(event, status, { at = event.created_at + 1, author = owner, ...overrides } = {}) {
    const agentPubkey = status === 'accepted' ? identity.pubkey : undefined
    const timestamp = new Date(at * 1000).toISOString()
    const payload = { version: 1, requestId: open(event).requestId, status, timestamp, agentPubkey, ...overrides }
    return seal(author, 44301, payload, [...tags, ['e', event.id]], at)
  }

  /** A change that the owner makes with no draft. */
  function ownChange(applied, { at = nowSeconds(), ...overrides } = {}) {
    const timestamp = new Date(at * 1000).toISOString()
    const change = { status: 'accepted', agentPubkey: identity.pubkey, applied, origin: { kind: 'edit' } }
    const payload = { version: 1, requestId: randomUUID(), timestamp, ...change, ...overrides }
    return seal(owner, 44301, payload, [...tags, ['e', randomBytes(32).toString('hex')]], at)
  }

  return {
    ...withSigner(identity),
    owner,
    key,
    authTag,
    open,
    draft,
    answer,
    ownChange,
    create: (displayName, options) =>
      draft({ displayName, systemPrompt: `${displayName} tends the orchard.` }, options),
    report: (settings, { at, verdicts } = {}) =>
      sealReport(reportOn(settings, verdicts), signerOf(identity), { owner: owner.pubkey, key, authTag, at }),
    profile: (name) => signEvent({ kind: 0, tags: [authTag], content: JSON.stringify({ name }) }, identity),
    withdraw: (event) => signEvent({ kind: 5, tags: [['e', event.id]] }, identity),
  }
}
