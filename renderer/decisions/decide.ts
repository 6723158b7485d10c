import { create } from 'zustand'
import type { Decided, DecisionRequest } from '../../shared/api/inbox'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { counted } from '../../shared/protocol/base/text'
import { bridge } from '../state/bridge'

export type Skipped = Decided['skipped']
/** Resolves to whether any draft was decided. `skippedHere` are those that the window itself left out. */
export type Decide = (request: DecisionRequest, skippedHere?: Skipped) => Promise<boolean>

/** What the owner's last action did not do. */
export type Setback = { title: string; detail?: string; skipped?: Skipped }

export const useDeciding = create<{ saving: ReadonlySet<string>; setback: Setback | null }>(() => ({
  saving: new Set(),
  setback: null,
}))

export const dismissSetback = (): void => useDeciding.setState({ setback: null })

const settled = <T>(call: Promise<Result<T>>): Promise<Result<T>> =>
  call.catch((error: unknown) => fail(messageOf(error)))

function skippedSetback(skipped: Skipped, total: number): Setback | null {
  if (skipped.length === 0) return null
  return {
    title: total === 1 ? 'Nothing was decided.' : `Skipped ${counted(skipped.length, 'draft')} of ${total}.`,
    skipped,
  }
}

/** Null when nothing was decided. A draft whose decision is already being saved is not decided again. */
export async function decide(
  request: DecisionRequest,
  skippedHere: Skipped = [],
): Promise<{ batch: number; decided: Set<string> } | null> {
  const ids = new Set(request.drafts.map((draft) => draft.id))
  const { saving } = useDeciding.getState()
  if ([...ids].some((id) => saving.has(id))) return null
  useDeciding.setState({ saving: new Set([...saving, ...ids]), setback: null })

  const result = await settled(bridge.decide(request))
  const skipped = result.ok ? [...skippedHere, ...result.value.skipped] : []
  useDeciding.setState((state) => ({
    saving: new Set([...state.saving].filter((id) => !ids.has(id))),
    setback: result.ok
      ? skippedSetback(skipped, ids.size + skippedHere.length)
      : { title: 'Nothing was decided.', detail: result.error },
  }))
  if (!result.ok || result.value.batch === null) return null
  for (const { id } of skipped) ids.delete(id)
  return { batch: result.value.batch, decided: ids }
}

const restorers = new Map<number, () => void>()
const KEEP_RESTORER_MS = 60_000

/** Says how to put the screen back as it was, should this batch be undone. */
export function onUndo(batch: number, restore: () => void): void {
  restorers.set(batch, restore)
  setTimeout(() => restorers.get(batch) === restore && restorers.delete(batch), KEEP_RESTORER_MS)
}

export async function undo(batch: number): Promise<void> {
  const result = await settled(bridge.undo({ batch }))
  useDeciding.setState({ setback: result.ok ? null : { title: 'Not undone.', detail: result.error } })
  if (result.ok) restorers.get(batch)?.()
}
