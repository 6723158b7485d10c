import type { DecisionView } from '../../../shared/api/inbox'
import type { ListPatch } from '../../../shared/api/patches'
import type { Outbox, Wait } from '../outbox/outbox'
import { signaturesOf } from '../outbox/routes'
import { refusalsOf } from '../outbox/settling'
import { waitingBehind } from '../outbox/turns'
import { isInForce, isPastUndoing, undoMsLeft, type Answer, type Decision, type RecordOutcome } from '../store/decision'
import type { Store } from '../store/store'
import { ListTopic } from './list-topic'

const subjectOf = (decision: Decision): string =>
  (decision.kind !== 'revocation' && decision.payload.agentPubkey) || decision.agent

function particularsOf(decision: Decision): Pick<DecisionView, 'origin' | 'hasComments' | 'path'> {
  if (decision.kind === 'revocation') return { origin: null, hasComments: false, path: null }
  const { origin, comments } = decision.payload
  const request = decision.reviewed?.request
  return {
    origin: origin?.kind ?? null,
    hasComments: Boolean(comments?.length),
    path: request?.action === 'file' ? request.path : null,
  }
}

const describeRecord = ({ what, isWritten }: RecordOutcome): string =>
  isWritten
    ? `Wrote ${what}.`
    : `Did not write ${what}: none of your relays holds that record any more. Change it in Buzz Desktop.`

const describeWait = (wait: Wait): string =>
  'trouble' in wait
    ? `Waiting for ${wait.url}. ${wait.trouble}`.trim()
    : `Waiting for ${wait.url}, which holds the Buzz record.`

const effectsOf = (answer: Answer): string[] =>
  isInForce(answer)
    ? [...answer.records.map(describeRecord), ...answer.leftToDo]
    : answer.records.filter(({ isWritten }) => isWritten).map(describeRecord)

/** The outbox, as the owner sees it. */
export class DecisionsView {
  readonly #topic = new ListTopic<DecisionView>()
  readonly #draftChanges = new Map<string, number>()

  constructor(
    readonly store: Store,
    readonly outbox: Outbox,
  ) {
    store.changes.listen(({ drafts, decisions }) => {
      for (const id of [...drafts, ...decisions])
        if (store.decisions.table.has(id)) this.#draftChanges.set(id, (this.#draftChanges.get(id) ?? 0) + 1)
        else this.#draftChanges.delete(id)
    })
  }

  patch(): ListPatch<DecisionView> {
    const { store, outbox } = this
    const behind = waitingBehind(store)
    const started = new Set(store.decisions.all.filter(isPastUndoing).map(({ batch }) => batch))
    const canUndo = ({ state, batch }: Decision): boolean => state === 'waiting' && !started.has(batch)
    const inputsOf = (each: Decision): unknown[] => [
      each,
      canUndo(each),
      behind.get(each.id),
      outbox.progress,
      this.#draftChanges.get(each.id),
      store.reports.of(subjectOf(each)),
      store.senders.trust(each.agent),
    ]
    const shown = store.decisions.all.filter(({ isDismissed }) => !isDismissed)
    return this.#topic.patch(
      shown,
      ({ id }) => id,
      inputsOf,
      (decision) => ({ ...this.#viewOf(decision, behind.get(decision.id)), canUndo: canUndo(decision) }),
    )
  }

  #viewOf(decision: Decision, ahead?: Answer): Omit<DecisionView, 'canUndo'> {
    const { id, kind, batch, serial, name, undoUntilMs, follows } = decision
    const state = this.#stateOf(decision)
    return {
      ...{ id, kind, batch, serial, name, undoUntilMs, state },
      draftId: kind === 'verdict' ? id : null,
      agent: subjectOf(decision),
      verdict: kind === 'revocation' ? 'accepted' : decision.payload.status,
      ...particularsOf(decision),
      isStacked: follows !== undefined,
      detail: state === 'undoable' ? null : this.#detailOf(decision, state, ahead),
      effects: kind === 'revocation' ? [] : effectsOf(decision),
    }
  }

  #stateOf(decision: Decision): DecisionView['state'] {
    if (decision.state === 'waiting' && undoMsLeft(decision) > 0) return 'undoable'
    if (decision.state !== 'sent' || decision.kind === 'revocation') return decision.state
    const report = this.store.reports.of(subjectOf(decision))
    const { order = Infinity } = decision.payload
    if (report?.verdicts.includes(decision.id) || (report?.last?.order ?? -1) >= order) return 'read'
    if (!this.outbox.isUndelivered(decision)) return 'sent'
    return this.store.senders.trust(decision.agent) === 'revoked' ? 'dropped' : 'waiting'
  }

  #detailOf(decision: Decision, shown: DecisionView['state'], ahead?: Answer): string | null {
    if (!isInForce(decision)) return decision.detail
    const answer = decision.kind === 'revocation' ? undefined : decision
    const rival = answer?.state === 'sent' && signaturesOf(this.store, answer).rival
    if (rival)
      return `Another computer ${rival.status} this draft at the same moment. The earlier answer stands; see History.`
    if (this.outbox.parts.relays.urls.length === 0 && decision.state === 'waiting')
      return 'Waiting for a relay: add one in Settings.'
    if (shown === 'dropped') return 'That key was revoked before its agent connected.'
    if (shown === 'waiting' && decision.state === 'sent') return 'Signed. It is sent as soon as the agent connects.'
    const waits = this.outbox.waitsOf(decision).map(describeWait)
    if (ahead && waits.length === 0) return `Waiting for your earlier decision about ${ahead.name}.`
    return [...waits, ...(answer ? refusalsOf(answer) : [])].join(' ') || null
  }
}
