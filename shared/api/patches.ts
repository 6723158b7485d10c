// Long lists reach the window as what changed. An item that did not change keeps its identity, so it is not redrawn.
import { isVerified } from '../review/agents/people'
import type { DecisionView, Queue, QueueCounts, QueueRow } from './inbox'

/** With `isWhole`, `put` is the entire list. */
export type ListPatch<Item> = { isWhole: boolean; put: Item[]; drop: string[] }

export type Patches = {
  queuePatch: ListPatch<QueueRow> & { counts: QueueCounts }
  decisionsPatch: ListPatch<DecisionView>
}

const inQueueOrder = (a: QueueRow, b: QueueRow): number =>
  Number(a.sender.muted) - Number(b.sender.muted) ||
  b.sentAt - a.sentAt ||
  b.writtenAtMs - a.writtenAtMs ||
  (a.id < b.id ? -1 : 1)

function patched<Item extends { id: string }>(
  items: Item[] = [],
  { isWhole, put, drop }: ListPatch<Item>,
  order: (a: Item, b: Item) => number,
  belongs: (item: Item) => boolean = () => true,
): Item[] {
  const gone = new Set([...drop, ...put.map(({ id }) => id)])
  const kept = isWhole ? [] : items.filter(({ id }) => !gone.has(id))
  const added = put.filter(belongs)
  return added.length === 0 && kept.length === items.length ? items : kept.concat(added).sort(order)
}

export const patchQueue = (queue: Queue | undefined, patch: Patches['queuePatch']): Queue => ({
  ...patch.counts,
  rows: patched(queue?.rows, patch, inQueueOrder, ({ sender }) => isVerified(sender.trust)),
  unverified: patched(queue?.unverified, patch, inQueueOrder, ({ sender }) => !isVerified(sender.trust)),
})

export const patchDecisions = (
  decisions: DecisionView[] | undefined,
  patch: Patches['decisionsPatch'],
): DecisionView[] => patched(decisions, patch, (a, b) => b.serial - a.serial)
