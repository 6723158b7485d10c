import { remembered } from '../../../shared/protocol/base/collections'
import { isAttestedBy } from '../../../shared/protocol/drafts/attestation'
import { DRAFT_KIND, DRAFT_KINDS, readEnvelope } from '../../../shared/protocol/drafts/envelope'
import { conversationKey, openDraft, openResolution } from '../../../shared/protocol/drafts/sealing'
import { isHex64, PROFILE_KIND, tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import { isPublicKey, sha256Hex, verifyEvent, type Identity } from '../../../shared/protocol/events/signatures'
import type { JobRunner } from '../../../shared/node/threads/worker-pool'
import type { OpenedDraft, ResolutionFacts } from '../store/drafts'
import type { Arrival } from './arrival'

export type CheckJob = {
  /** A resolution comes before its draft. */
  events: NostrEvent[]
  /** The ids of events from strangers, which are wanted only if they carry the owner's attestation. */
  onlyIfAttested: string[]
  /** Conversation keys that are already known, in hex. */
  keys: Record<string, string>
}

export type Checked =
  | { is: 'rejected'; cause: string }
  | { is: 'left-out' }
  /** `opened` is null for a draft that its job resolves: that one is decrypted when it is first needed. */
  | { is: 'draft'; opened: OpenedDraft | null; isAttested: boolean }
  | ({ is: 'resolution' } & ResolutionFacts)
  | { is: 'signed'; isAttested: boolean }

/** `keys` are the conversation keys that the job was given or derived. */
export type CheckAnswer = { results: Checked[]; keys: Record<string, string> }

export type CheckThreads = JobRunner<CheckJob, CheckAnswer>

export function checkJobFor(arrivals: Arrival[], keyOf: (agent: string) => string | undefined): CheckJob {
  const events = arrivals.map(({ event }) => event)
  const keys: CheckJob['keys'] = {}
  for (const agent of new Set(events.map((event) => tagValue(event, 'agent') ?? ''))) {
    const key = isHex64(agent) && keyOf(agent)
    if (key) keys[agent] = key
  }
  const onlyIfAttested = arrivals.filter((arrival) => arrival.onlyIfAttested).map(({ event }) => event.id)
  return { events, onlyIfAttested, keys }
}

/** The `requestId` is the agent's own text, so the database holds only its hash. */
const requestKeyOf = (agent: string, requestId: string): string => sha256Hex(agent + requestId).slice(0, 20)

const rejected = (cause: string): Checked => ({ is: 'rejected', cause })

/** The door that every event comes through: signature, envelope, decryption, payload. It touches no disk. */
export function createChecker(owner: Identity): (job: CheckJob) => CheckAnswer {
  const derived = new Map<string, string>()

  return ({ events, onlyIfAttested, keys }) => {
    const answered = new Set<string>()
    const keyFor = (agent: string): Uint8Array => {
      const derive = (): string => Buffer.from(conversationKey(owner, agent)).toString('hex')
      return Buffer.from((keys[agent] ??= remembered(derived, agent, derive)), 'hex')
    }

    function check(event: NostrEvent): Checked {
      const isAttested = (event.kind === DRAFT_KIND || event.kind === PROFILE_KIND) && isAttestedBy(event, owner.pubkey)
      if (!isAttested && onlyIfAttested.includes(event.id)) return { is: 'left-out' }
      const signed = verifyEvent(event)
      if (!signed.ok) return rejected(signed.error)
      if (!DRAFT_KINDS.includes(event.kind)) return { is: 'signed', isAttested }

      const envelope = readEnvelope(event)
      if (!envelope.ok) return rejected(envelope.error)
      const { agent, draftId } = envelope.value
      if (envelope.value.owner !== owner.pubkey) return rejected('the event is addressed to another owner')

      if (!keys[agent] && !isPublicKey(agent)) return rejected('the `agent` tag is not a public key')

      if (event.kind === DRAFT_KIND) {
        if (answered.has(agent + draftId)) return { is: 'draft', opened: null, isAttested }
        const draft = openDraft(event.content, keyFor(agent))
        if (!draft.ok) return rejected(draft.error)
        const opened = { payload: draft.value, requestKey: requestKeyOf(agent, draft.value.requestId) }
        return { is: 'draft', opened, isAttested }
      }
      const resolution = openResolution(event.content, keyFor(agent))
      if (!resolution.ok) return rejected(resolution.error)
      const { requestId, status, agentPubkey = null } = resolution.value
      answered.add(agent + draftId)
      return {
        is: 'resolution',
        agent,
        draft_id: draftId,
        request_key: requestKeyOf(agent, requestId),
        status,
        subject: agentPubkey,
      }
    }

    return { results: events.map(check), keys }
  }
}
