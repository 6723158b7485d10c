import type { JobRunner } from '../../../shared/node/threads/worker-pool'
import { messageOf, type Result } from '../../../shared/protocol/base/result'
import { purposeOf } from '../../../shared/protocol/control/app-data'
import { openNote, type Note } from '../../../shared/protocol/control/notes'
import { parseReport, type AgentReport } from '../../../shared/protocol/control/report'
import { isAttestedBy } from '../../../shared/protocol/drafts/attestation'
import { DRAFT_KIND, DRAFT_KINDS, readEnvelope } from '../../../shared/protocol/drafts/envelope'
import { parseDraftPayload, parseResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { openJson } from '../../../shared/protocol/drafts/sealing'
import type { NostrEvent } from '../../../shared/protocol/events/event'
import { isPublicKey, verifyEvent } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import { factsOf, requestKeyOf, type OpenedDraft, type ResolutionFacts } from '../store/drafts'
import type { FailedStep } from '../store/rejections'

export type CheckJob = {
  /** A resolution comes before its draft. */
  events: NostrEvent[]
  /** The ids of strangers' events, which are wanted only if the owner attested the sender or answered the draft. */
  mustBeBacked: string[]
  /** Senders that are known to be attested, whose `auth` tags need no second check. */
  attested: string[]
  /** Conversation keys that are already known, in hex. */
  keys: Record<string, string>
  isSignatureChecked?: boolean
}

type Rejected = { is: 'rejected'; step: FailedStep; cause: string }

export type Checked =
  | Rejected
  | { is: 'left-out' }
  /** `opened` is null for a draft that its job resolves: that one is decrypted when it is first needed. */
  | { is: 'draft'; opened: OpenedDraft | null; isAttested: boolean }
  | ({ is: 'resolution' } & ResolutionFacts)
  | { is: 'note'; note: Note }
  | { is: 'report'; report: AgentReport; isAttested: boolean }
  | { is: 'signed'; isAttested: boolean }

/** `keys` are the conversation keys that the job was given or derived. */
export type CheckAnswer = { results: Checked[]; keys: Record<string, string> }

export type CheckThreads = JobRunner<CheckJob, CheckAnswer>

const rejected = (step: FailedStep, cause: string): Rejected => ({ is: 'rejected', step, cause })

export const unreadable = (error: unknown): Rejected =>
  rejected('content', `the event could not be processed (${messageOf(error).slice(0, 200)})`)

/** The door that every event comes through: signature, envelope, decryption, payload. It touches no disk. */
export function createChecker(owner: Pick<Signer, 'pubkey' | 'keyWith'>): (job: CheckJob) => CheckAnswer {
  return ({ events, mustBeBacked, attested, keys, isSignatureChecked }) => {
    const answered = new Set<string>()

    function open<T>(
      { content }: NostrEvent,
      agent: string,
      parse: (json: unknown) => Result<T>,
      describe: (payload: T) => Checked,
    ): Checked {
      keys[agent] ??= Buffer.from(owner.keyWith(agent)).toString('hex')
      const json = openJson(content, Buffer.from(keys[agent], 'hex'))
      if (!json.ok) return rejected('encryption', json.error)
      const payload = parse(json.value)
      return payload.ok ? describe(payload.value) : rejected('content', payload.error)
    }

    function checkDraftOrResolution(event: NostrEvent, isAttested: boolean): Checked {
      const envelope = readEnvelope(event)
      if (!envelope.ok) return rejected('address', envelope.error)
      const { agent, draftId } = envelope.value
      if (envelope.value.owner !== owner.pubkey) return rejected('address', 'the event is addressed to another owner')
      if (!keys[agent] && !isPublicKey(agent)) return rejected('address', 'the `agent` tag is not a public key')

      if (event.kind !== DRAFT_KIND)
        return open(event, agent, parseResolutionPayload, (payload) => {
          answered.add(agent + draftId)
          return { is: 'resolution', ...factsOf(agent, draftId, payload) }
        })
      if (answered.has(agent + draftId)) return { is: 'draft', opened: null, isAttested }
      return open(event, agent, parseDraftPayload, (payload) => ({
        is: 'draft',
        opened: { payload, requestKey: requestKeyOf(agent, payload.requestId) },
        isAttested,
      }))
    }

    function check(event: NostrEvent): Checked {
      const { id, kind, pubkey } = event
      const isAttested = !(kind === DRAFT_KIND && attested.includes(pubkey)) && isAttestedBy(event, owner.pubkey)
      if (mustBeBacked.includes(id) && !isAttested && !answered.has(pubkey + id)) return { is: 'left-out' }
      const signed = isSignatureChecked ? undefined : verifyEvent(event)
      if (signed && !signed.ok) return rejected('signature', signed.error)

      if (DRAFT_KINDS.includes(kind)) return checkDraftOrResolution(event, isAttested)
      const purpose = purposeOf(event)
      if (!purpose) return { is: 'signed', isAttested }
      if (purpose === 'report')
        return open(event, pubkey, parseReport, (report) => ({ is: 'report', report, isAttested }))
      const note = openNote(event, owner)
      return note.ok ? { is: 'note', note: note.value } : rejected('content', note.error)
    }

    const results = events.map((event) => {
      try {
        return check(event)
      } catch (error) {
        return unreadable(error)
      }
    })
    return { results, keys }
  }
}
