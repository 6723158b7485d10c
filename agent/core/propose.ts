import type { Action } from '../../shared/protocol/drafts/fields'
import type { DraftPayload } from '../../shared/protocol/drafts/payloads'
import { sealDraft } from '../../shared/protocol/drafts/sealing'
import type { NostrEvent } from '../../shared/protocol/events/event'
import { RelayError } from '../../shared/node/relay/relay-error'
import { AgentError, explained, valueOr } from './errors'
import type { DraftEntry } from './ledger'
import { expiryTags, isSameProposal, newPayload, overlap } from './proposal'
import type { Records } from './records'
import type { Draft, ProposeOptions } from './types'

async function sentUnderSameId(
  records: Records,
  payload: DraftPayload,
  signal?: AbortSignal,
): Promise<Draft | undefined> {
  const [earlier, served] = await records.find(payload.requestId, signal)
  if (!earlier) return undefined
  if (!isSameProposal(earlier.payload, payload))
    throw new AgentError('user_error', 'This request id already names a different draft. Give a new one, or none.')
  const [draft] = await records.describe([earlier], served, signal)
  return draft?.status === 'missing' ? undefined : draft
}

/** Only the latest word on these fields counts as the same proposal: to go back to an earlier one is a new draft. */
async function stillPending(
  records: Records,
  payload: DraftPayload,
  options: ProposeOptions,
): Promise<Draft | undefined> {
  const served = await records.readDrafts(() => true, options.signal)
  const isOwn = ({ agent }: DraftEntry): boolean => agent === records.link.options.identity.pubkey
  const latest = records.ledger.drafts((other) => overlap(other, payload)).next().value
  if (!latest || !isOwn(latest) || !isSameProposal(latest.payload, payload)) return undefined
  const [draft] = await records.describe([latest], served, options.signal)
  const lapsesAlike = (draft?.expiresAt === undefined) === (options.expiresAt === undefined)
  return draft?.status === 'pending' && lapsesAlike ? draft : undefined
}

async function deliver(records: Records, event: NostrEvent, requestId: string, signal?: AbortSignal): Promise<void> {
  try {
    await records.link.publish(event, signal)
  } catch (error) {
    const problem = explained(error)
    if (!(error instanceof RelayError) || !(problem instanceof AgentError) || problem.code !== 'network_error')
      throw problem
    const advice = `Draft ${requestId} may have arrived. Proposing the same again makes no second draft.`
    throw new AgentError('delivery_unknown', `${error.message} ${advice}`, true)
  }
}

/** Checks and seals the draft before anything is sent, and looks on the relay for an earlier try that got through. */
export async function propose(
  records: Records,
  owner: string,
  action: Action,
  request: object,
  options: ProposeOptions,
): Promise<Draft> {
  const { signal } = options
  const { ledger, link } = records
  const { identity, authTag } = link.options
  const payload = newPayload(action, request, options)
  // With the attestation on the draft, the owner's console need not take the relay's word for who sent it.
  const extraTags = [...expiryTags(options.expiresAt), ...(authTag ? [authTag] : [])]
  const sealed = sealDraft(payload, identity, owner, { key: ledger.keyWith(owner), extraTags })
  const event = valueOr(sealed, 'user_error', 'The draft was not sent')

  const earlier = await (options.requestId === undefined
    ? stillPending(records, payload, options)
    : sentUnderSameId(records, payload, signal))
  if (earlier) return earlier
  await deliver(records, event, payload.requestId, signal)
  records.keep([event])
  return ledger.describe({ ...event, owner, agent: identity.pubkey, draftId: event.id, event, payload }, true)
}
