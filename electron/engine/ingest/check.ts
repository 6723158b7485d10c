import { messageOf, type Result } from '../../../shared/protocol/base/result'
import { purposeOf } from '../../../shared/protocol/control/app-data'
import { openNote, type Note } from '../../../shared/protocol/control/notes'
import { parseReport, type AgentReport } from '../../../shared/protocol/control/report'
import { attestationClaimOf } from '../../../shared/protocol/drafts/attestation'
import { DRAFT_KIND, DRAFT_KINDS, readEnvelope, RESOLUTION_KIND } from '../../../shared/protocol/drafts/envelope'
import { parseDraftPayload, parseResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { openJson } from '../../../shared/protocol/drafts/sealing'
import { isHex64, tagValue, type NostrEvent } from '../../../shared/protocol/events/event'
import { isPublicKey, verifyEvent } from '../../../shared/protocol/events/signatures'
import type { Signer } from '../../../shared/protocol/events/signer'
import { factsOf, requestKeyOf, type OpenedDraft, type ResolutionFacts } from '../store/drafts'
import type { FailedStep } from '../store/rejections'
import type { CurveWork, Proof } from './curve-work'
import type { Incoming } from './source'

/** What an event's checks rest on. It has no `signature` where that was checked before it came. */
export type Proofs = { signature?: Proof; attestation?: Proof }
/** `mustBeBacked`: it is a stranger's, and is wanted only if the owner attested the sender or answered the draft. */
type Candidate = { event: NostrEvent; proofs: Proofs; mustBeBacked: boolean }

type Rejected = { is: 'rejected'; step: FailedStep; cause: string }

export type Checked =
  | Rejected
  | { is: 'left-out' }
  /** `opened` is null for a draft that its group resolves: that one is decrypted when it is first needed. */
  | { is: 'draft'; opened: OpenedDraft | null; isAttested: boolean }
  | ({ is: 'resolution' } & ResolutionFacts)
  | { is: 'note'; note: Note }
  | { is: 'report'; report: AgentReport; isAttested: boolean }
  | { is: 'signed'; isAttested: boolean }

const rejected = (step: FailedStep, cause: string): Rejected => ({ is: 'rejected', step, cause })

export const unreadable = (error: unknown): Rejected =>
  rejected('content', `the event could not be processed (${messageOf(error).slice(0, 200)})`)

/** The agent whose conversation key opens an event, if it is sealed with one. */
function partyTo(event: NostrEvent, owner: string): string | undefined {
  if (event.kind === DRAFT_KIND || purposeOf(event) === 'report') return event.pubkey
  const agent = event.kind === RESOLUTION_KIND && event.pubkey === owner ? tagValue(event, 'agent') : undefined
  return isHex64(agent) ? agent : undefined
}

/** The door that every event comes through: signature, envelope, decryption, payload. It touches no disk. */
export class Checker {
  constructor(
    readonly owner: Pick<Signer, 'pubkey' | 'keyWith'>,
    readonly curveWork: CurveWork,
  ) {}

  /** Asks ahead for the costly part of an event's checks. A stranger's own signature is not worth a key. */
  prepare({ event, source }: Incoming, { mustBeBacked }: { mustBeBacked: boolean }): Proofs {
    const { owner, curveWork } = this
    const party = partyTo(event, owner.pubkey)
    const isKnown = event.kind === DRAFT_KIND && curveWork.senders.all.get(event.pubkey)?.isAttested
    const claim = isKnown ? undefined : attestationClaimOf(event, owner.pubkey)
    const attestation = claim && curveWork.askToProve(claim, party)
    const ownParty = mustBeBacked ? undefined : party
    if (!source.isSignatureChecked) return { attestation, signature: curveWork.askToProve(event, ownParty) }
    if (ownParty) curveWork.askForKey(ownParty)
    return { attestation }
  }

  /** `answered` gathers the drafts that one group of events resolves. A resolution comes before its draft. */
  check({ event, proofs, mustBeBacked }: Candidate, answered: Set<string>): Checked {
    const { signature, attestation } = proofs
    try {
      const isAttested = attestation?.holds ?? false
      if (mustBeBacked && !isAttested && !answered.has(event.pubkey + event.id)) return { is: 'left-out' }
      const signed = signature && verifyEvent(event, () => signature.holds)
      if (signed && !signed.ok) return rejected('signature', signed.error)
      return DRAFT_KINDS.includes(event.kind)
        ? this.#checkDraftOrResolution(event, isAttested, answered)
        : this.#checkOther(event, isAttested)
    } catch (error) {
      return unreadable(error)
    }
  }

  #checkDraftOrResolution(event: NostrEvent, isAttested: boolean, answered: Set<string>): Checked {
    const envelope = readEnvelope(event)
    if (!envelope.ok) return rejected('address', envelope.error)
    const { owner, agent, draftId } = envelope.value
    if (owner !== this.owner.pubkey) return rejected('address', 'the event is addressed to another owner')
    if (!this.curveWork.hasKeyWith(agent) && !isPublicKey(agent))
      return rejected('address', 'the `agent` tag is not a public key')

    if (event.kind !== DRAFT_KIND)
      return this.#open(event, agent, parseResolutionPayload, (payload) => {
        answered.add(agent + draftId)
        return { is: 'resolution', ...factsOf(agent, draftId, payload) }
      })
    if (answered.has(agent + draftId)) return { is: 'draft', opened: null, isAttested }
    return this.#open(event, agent, parseDraftPayload, (payload) => ({
      is: 'draft',
      opened: { payload, requestKey: requestKeyOf(agent, payload.requestId) },
      isAttested,
    }))
  }

  #checkOther(event: NostrEvent, isAttested: boolean): Checked {
    const purpose = purposeOf(event)
    if (!purpose) return { is: 'signed', isAttested }
    if (purpose === 'report')
      return this.#open(event, event.pubkey, parseReport, (report) => ({ is: 'report', report, isAttested }))
    const note = openNote(event, this.owner)
    return note.ok ? { is: 'note', note: note.value } : rejected('content', note.error)
  }

  #open<T>(
    { content }: NostrEvent,
    agent: string,
    parse: (json: unknown) => Result<T>,
    describe: (payload: T) => Checked,
  ): Checked {
    const json = openJson(content, this.curveWork.keyWith(agent))
    if (!json.ok) return rejected('encryption', json.error)
    const payload = parse(json.value)
    return payload.ok ? describe(payload.value) : rejected('content', payload.error)
  }
}
