import type { DecisionView } from '../../../shared/api/inbox'
import type { Courier } from './courier'
import { holdsDraft, UNDO_MS, undoMsLeft, verdictOf, type Decision } from './decision'
import { rivalOf } from './standing'

const MOST_FINISHED_KEPT = 100

function detailOf(courier: Courier, decision: Decision): string | null {
  if (!holdsDraft(decision)) return decision.detail
  const rival = decision.state === 'sent' && rivalOf(courier.delivery.outbox.store, decision)
  if (rival)
    return `Another computer ${rival.status} this draft at the same moment. The earlier answer stands; see History.`
  return undoMsLeft(decision) > 0 ? null : courier.holdUp(decision)
}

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
      detail: detailOf(courier, decision),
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
