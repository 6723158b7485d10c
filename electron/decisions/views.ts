import type { DecisionView } from '../../shared/ipc/inbox'
import type { Courier } from './courier'
import { holdsDraft, UNDO_MS, undoMsLeft, verdictOf, type Decision } from './decision'

const MOST_FINISHED_KEPT = 100

export function decisionViews(courier: Courier): DecisionView[] {
  const shown = courier.delivery.outbox.all.filter(({ isDismissed }) => !isDismissed)
  return shown.reverse().map((decision) => {
    const { draftId, batch, name, state, report } = decision
    const isUndoable = state === 'waiting' && undoMsLeft(decision) > 0
    return {
      draftId,
      batch,
      name,
      verdict: verdictOf(decision),
      isStacked: decision.stackedUnder !== undefined,
      undoUntilMs: decision.decidedAtMs + UNDO_MS,
      state: isUndoable ? 'undoable' : state,
      detail: decision.detail ?? (holdsDraft(decision) && !isUndoable ? courier.holdUp(decision) : null),
      report,
    }
  })
}

/** Old decisions that nothing more will happen to. History has the signed ones for good. */
export function spentDecisions(courier: Courier): Decision[] {
  const { all, store } = courier.delivery.outbox
  const needsNoAttention = ({ state, isDismissed }: Decision): boolean =>
    state === 'sent' || (state !== 'waiting' && isDismissed === true)
  return all
    .filter(needsNoAttention)
    .slice(0, -MOST_FINISHED_KEPT)
    .filter(
      (decision) => store.drafts.get(decision.draftId)?.state !== 'pending' && courier.owed(decision).length === 0,
    )
}
