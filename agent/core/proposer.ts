import { RelayError } from '../../shared/node/relay/relay-error'
import { FIELDS, fieldsOf, nameKey, type Field } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { fileKey, keysOf, nameIn, valuesIn } from '../../shared/protocol/drafts/request'
import { sealDraft } from '../../shared/protocol/drafts/sealing'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { shortNpub } from '../../shared/protocol/events/keys'
import { hashOf, lastRank, settingOf } from '../../shared/protocol/settings/fold'
import type { Activity } from './activity'
import { requireOwner, type Credentials } from './credentials'
import { describe, stateOf } from './describe'
import type { DraftEntry } from './draft-book'
import { AgentError, explained, isOutage, valueOr } from './errors'
import type { LiveFeed } from './live-feed'
import { expiryTags, isSameProposal, newPayload, NOT_SENT, overlap } from './proposal'
import type { RevocationGuard } from './revocation'
import type { Sync } from './sync'
import type { Change, Draft, FileChange, ProposeOptions } from './types'

/** A run of proposals shares one look at what other computers have sent with this key. */
const DRAFTS_STAY_FRESH_MS = 10_000

type Parts = { credentials: Credentials; sync: Sync; feed: LiveFeed; activity: Activity; guard: RevocationGuard }

/** Checks each draft before anything is sent, and looks for an earlier try that got through. */
export class Proposer {
  #draftsReadAtMs = -Infinity

  constructor(readonly parts: Parts) {}

  async fields(action: 'create' | 'update', request: object, options: ProposeOptions): Promise<Draft> {
    const payload = this.#checked(newPayload(action, request, options), options)
    await this.#readSettings(options.signal)
    return this.#send({ ...payload, base: this.#baseOf(payload) }, options)
  }

  /** A change to this agent itself. Gives nothing if all of it is approved already. */
  async own(change: Change, options: ProposeOptions): Promise<Draft | undefined> {
    const { sync, credentials } = this.parts
    if ('agentName' in change)
      throw new AgentError('user_error', 'propose changes this agent only. For another one, use proposeUpdate.')
    const asUpdate = (agentName: string): DraftPayload => newPayload('update', { agentName, ...change }, options)
    const unnamed = this.#checked(asUpdate(shortNpub(credentials.identity.pubkey)), options)
    await this.#readSettings(options.signal)
    const values = valuesIn(unnamed.request)
    if (keysOf(values).every((key) => settingOf(sync.memory.folded, key)?.value === values[key])) return undefined

    const name = this.#ownName()
    // From a key with any acceptance, even of a file, a create would ask for a second agent.
    const isIntroduction =
      !name && !lastRank(sync.memory.folded) && fieldsOf(change).join() === 'displayName,systemPrompt'
    const payload = isIntroduction ? newPayload('create', change, options) : name ? asUpdate(name) : unnamed
    return this.#send({ ...payload, base: this.#baseOf(payload) }, options)
  }

  async file({ base, held, requestId, ...change }: FileChange, given: ProposeOptions): Promise<Draft> {
    const options = { ...given, requestId: requestId ?? given.requestId }
    const payload = { ...newPayload('file', change, options), ...(held && { held: true as const }) }
    const key = fileKey(change.path)
    if (base === undefined) {
      this.#checked(payload, options)
      await this.#readSettings(options.signal)
    }
    const text = base === undefined ? settingOf(this.parts.sync.memory.folded, key)?.value : base
    return this.#send({ ...payload, base: { [key]: hashOf(text) } }, options)
  }

  #checked(payload: DraftPayload, options: ProposeOptions): DraftPayload {
    this.#seal(payload, options)
    return payload
  }

  #seal(payload: DraftPayload, { expiresAt }: ProposeOptions): NostrEvent {
    const { credentials, sync } = this.parts
    const { identity, authTag } = credentials
    const owner = requireOwner(credentials)
    // With the attestation on the draft, the owner's console need not take the relay's word for who sent it.
    const extraTags = [...expiryTags(expiresAt), ...(authTag ? [authTag] : [])]
    const sealed = sealDraft(payload, identity, owner, { key: sync.memory.signer.keyWith(owner), extraTags })
    return valueOr(sealed, 'user_error', NOT_SENT)
  }

  async #readSettings(signal?: AbortSignal): Promise<void> {
    const { sync, feed, guard } = this.parts
    guard.checkOwnersWord()
    if (!feed.draftsOnRelay) await sync.readAnswers({ signal }).catch(nothingWasSent)
    await sync.readLacking({ signal }).catch(nothingWasSent)
  }

  #ownName(): string | undefined {
    const { values } = this.parts.sync.memory.folded
    return (
      values.displayName?.value ?? (this.parts.credentials.joined?.invitedAs || values.agentName?.value) ?? undefined
    )
  }

  /**
   * A draft is based on the value that the agent last saw, not on one that the owner has signed since: that is how the
   * owner learns that accepting would undo their change. Another agent's values are not known here.
   */
  #baseOf({ request }: DraftPayload): DraftPayload['base'] {
    const { sync, activity, credentials } = this.parts
    const { folded, book } = sync.memory
    const ownName = this.#ownName() ?? shortNpub(credentials.identity.pubkey)
    if (nameKey(nameIn(request) ?? '') !== nameKey(ownName)) return undefined
    const { seen } = activity.facts
    const hashFor = (field: Field): string | undefined => {
      const current = settingOf(folded, field)
      const drafted = current && book.draft(current.id)?.payload.request
      const isOwnText = drafted && valuesIn(drafted)[field] === current.value
      return (!isOwnText && seen[field]) || (current && hashOf(current.value))
    }
    const asked = FIELDS.filter((field) => valuesIn(request)[field] !== undefined)
    const hashes = asked.map((field) => [field, hashFor(field)]).filter(([, hash]) => hash)
    return hashes.length > 0 ? Object.fromEntries(hashes) : undefined
  }

  async #send(payload: DraftPayload, options: ProposeOptions): Promise<Draft> {
    const { sync, feed, guard } = this.parts
    const { relay, memory } = sync
    const { signal, requestId } = options
    const event = this.#seal(payload, options)
    guard.checkOwnersWord()
    const sought = requestId === undefined ? this.#stillPending(payload, options) : this.#underSameId(payload, signal)
    const earlier = await sought.catch(nothingWasSent)
    if (earlier) return earlier

    const onRelay = feed.draftsOnRelay
    try {
      await relay.ask({ signal }, (requests) => requests.publish(event))
    } catch (error) {
      this.#draftsReadAtMs = -Infinity
      if (!(error instanceof RelayError) || (explained(error) as AgentError).code !== 'network_error') throw error
      const advice = `Draft ${payload.requestId} may have arrived. Proposing the same again makes no second draft.`
      throw new AgentError('delivery_unknown', `${error.message} ${advice}`, true)
    }
    memory.keep([event])
    onRelay?.add(event.id)
    return describe(memory.book, memory.book.draft(event.id) as DraftEntry, true)
  }

  async #underSameId(payload: DraftPayload, signal?: AbortSignal): Promise<Draft | undefined> {
    const { sync } = this.parts
    const { book } = sync.memory
    sync.memory.readJournal()
    if (!book.newestWith(payload.requestId) && performance.now() - this.#draftsReadAtMs > DRAFTS_STAY_FRESH_MS) {
      if (!(await sync.find(payload.requestId, signal))) this.#draftsReadAtMs = performance.now()
    }
    const earlier = book.newestWith(payload.requestId)
    if (earlier && !isSameProposal(earlier.payload, payload))
      throw new AgentError('user_error', 'This request id already names a different draft. Give a new one, or none.')
    const draft = earlier && (await this.#described(earlier, signal))
    return draft?.status === 'missing' ? undefined : draft
  }

  /** Only the latest word on these settings counts as the same proposal: to go back to an earlier one is a new draft. */
  async #stillPending(payload: DraftPayload, { signal, expiresAt }: ProposeOptions): Promise<Draft | undefined> {
    const { sync } = this.parts
    const { book, signer } = sync.memory
    await sync.readNewestDrafts(() => true, signal)
    const latest = book.drafts((other) => overlap(other, payload)).next().value
    if (latest?.agent !== signer.pubkey || !isSameProposal(latest.payload, payload)) return undefined
    const draft = await this.#described(latest, signal)
    const lapsesAlike = (draft.expiresAt === undefined) === (expiresAt === undefined)
    return draft.status === 'pending' && lapsesAlike ? draft : undefined
  }

  async #described(entry: DraftEntry, signal?: AbortSignal): Promise<Draft> {
    const { sync, feed } = this.parts
    const { book } = sync.memory
    const onRelay = feed.draftsOnRelay
    if (onRelay?.has(entry.id) || stateOf(book, entry) === 'resolved') return describe(book, entry, true)
    const isOnRelay = (await sync.lookUp([entry], signal)).has(entry.id)
    if (isOnRelay) onRelay?.add(entry.id)
    return describe(book, entry, isOnRelay)
  }
}

/** For a failure before the draft went out. */
function nothingWasSent(error: unknown): never {
  if (!isOutage(error)) throw error
  const { code, message, retryable } = explained(error) as AgentError
  throw new AgentError(code, `${message} Nothing was sent.`, retryable)
}
