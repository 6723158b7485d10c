import type { Result } from '../../../shared/protocol/base/result'
import { codePointCount } from '../../../shared/protocol/base/text'
import { REASON_LIMIT } from '../../../shared/protocol/drafts/fields'
import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { sizeProblem } from '../../../shared/protocol/settings/copies'
import { recordName } from '../../../shared/review/agents/buzz-records'
import type { FoundRisk } from '../../../shared/review/drafts/risks'
import type { Situation } from '../../../shared/review/drafts/situation'
import { seenValues } from '../model/situation'
import { UNDO_MS, type Answer, type Decision, type Reviewed } from '../store/decision'
import type { StoredInvite } from '../store/reports'
import { saving } from '../store/saving'
import type { Store } from '../store/store'
import { takingTurns } from './turns'

type Identifying = Pick<Decision, 'id' | 'agent' | 'name' | 'follows'>

/** The decisions that one action makes. They are saved together, and undone together. */
export class Batch {
  readonly number: number
  readonly timestamp = new Date().toISOString()
  readonly decisions = new Map<string, Decision>()
  readonly invites = new Map<string, StoredInvite>()
  readonly #undoUntilMs: number

  constructor(
    readonly store: Store,
    undoMs = UNDO_MS,
  ) {
    // Above every serial number so far, whatever the clock did.
    this.number = store.decisions.all.reduce((next, { serial }) => Math.max(next, serial + 1), Date.now())
    this.#undoUntilMs = Date.now() + undoMs
  }

  addAnswer(answer: Identifying & Pick<Answer, 'kind' | 'payload' | 'reviewed'> & { leftToDo?: string[] }): void {
    const unsent = { leftToDo: [], records: [], signedIds: [], confirmedBy: [], refusedBy: {} }
    this.decisions.set(answer.id, { ...this.#waiting(), ...unsent, ...answer })
  }

  addRevocation(revocation: Identifying & { replacedBy?: string }): void {
    this.decisions.set(revocation.id, { ...this.#waiting(), kind: 'revocation', ...revocation })
  }

  /** Gives the batch's number once all of it is on disk. `also` writes in the same transaction. */
  save(also?: () => void): Result<number> {
    const { store } = this
    return saving('The decision', () =>
      store.write(() => {
        // Stored in the order of sending, those that are signed together share a few pages of the file.
        for (const decision of takingTurns(this.decisions.values())) store.decisions.add(decision)
        for (const [agent, invite] of this.invites) store.invites.set(agent, invite)
        also?.()
        return this.number
      }),
    )
  }

  #waiting(): Pick<Decision, 'batch' | 'serial' | 'undoUntilMs' | 'state' | 'detail'> {
    const serial = this.number + this.decisions.size
    return { batch: this.number, serial, undoUntilMs: this.#undoUntilMs, state: 'waiting', detail: null }
  }
}

export function reviewedIn(situation: Situation, risks: FoundRisk[]): Reviewed {
  const { request, agent, creates } = situation
  return {
    request,
    targetKey: agent?.key ?? '',
    replacesSender: creates === 'replacement' || undefined,
    personaName: agent?.persona && recordName(agent.persona),
    seen: seenValues(situation),
    risks: risks.map(({ kind }) => kind),
  }
}

/** Every limit is checked before the outbox, so that nothing in it can fail to be signed. */
export function payloadProblem(payload: ResolutionPayload, typedReason: string): string | undefined {
  const [length, typed] = [codePointCount(payload.reason ?? ''), codePointCount(typedReason.trim())]
  if (length <= REASON_LIMIT) return sizeProblem(payload)
  const room = REASON_LIMIT - (length - typed)
  return `The reason has ${typed} characters, and the limit is ${room}${room < REASON_LIMIT ? ' with edits' : ''}.`
}
