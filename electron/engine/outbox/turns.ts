import { groupBy } from '../../../shared/protocol/base/collections'
import { keysOf, valuesIn } from '../../../shared/protocol/drafts/request'
import { undoMsLeft, type Answer } from '../store/decision'
import type { Store } from '../store/store'

/** An own change takes one event for its fields and one for each file. Its parts wait, and come back, together. */
export const wholeOf = ({ kind, batch, id }: Answer): string | number => (kind === 'change' ? batch : id)

/**
 * For each acceptance that must wait, the earlier one that it was reviewed against: one that sets the same setting,
 * or the agent's name.
 */
export function waitingBehind({ decisions }: Store): Map<string, Answer> {
  const behind = new Map<string, Answer>()
  const firstToSet = new Map<string, Answer>()
  const acceptances = decisions.answers.filter(({ state, reviewed }) => state === 'waiting' && reviewed)
  for (const parts of groupBy(acceptances, wholeOf).values()) {
    const target = parts[0]?.reviewed?.targetKey
    const keys = parts.flatMap(({ reviewed }) => (reviewed ? keysOf(valuesIn(reviewed.request)) : []))
    const earlier = [...keys, 'displayName'].map((key) => firstToSet.get(`${target} ${key}`)).find(Boolean)
    if (earlier) for (const { id } of parts) behind.set(id, earlier)
    for (const key of keys) firstToSet.set(`${target} ${key}`, earlier ?? parts[0]!)
  }
  return behind
}

/** One from each agent, then a second from each, and so on: an agent with a long backlog delays no other. */
export function takingTurns<Each extends { agent: string }>(answers: Iterable<Each>): Each[] {
  const lines = [...groupBy(answers, ({ agent }) => agent).values()]
  const placed = lines.flatMap((line) => line.map((answer, turn) => ({ answer, turn })))
  return placed.sort((a, b) => a.turn - b.turn).map(({ answer }) => answer)
}

/** Those whose time has come, the owner's own before the automatic ones. */
export function inSendingOrder(store: Store): Answer[] {
  const behind = waitingBehind(store)
  const isHeldBack = ({ id, state, follows = '' }: Answer): boolean =>
    behind.has(id) || (state === 'waiting' && store.decisions.get(follows)?.state === 'waiting')
  const due = store.decisions.answers.filter((each) => !isHeldBack(each) && undoMsLeft(each) === 0)
  return [...takingTurns(due.filter(({ follows }) => !follows)), ...takingTurns(due.filter(({ follows }) => follows))]
}
