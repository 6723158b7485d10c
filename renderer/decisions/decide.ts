import { create } from 'zustand'
import type { DecisionRequest, Skipped } from '../../shared/api/inbox'
import { fail, messageOf, type Result } from '../../shared/protocol/base/result'
import { counted, grouped } from '../../shared/protocol/base/text'
import { bridge } from '../state/bridge'
import { retractIfProse } from './typing-guard'

/** Resolves to whether any draft was decided. */
export type Decide = (request: DecisionRequest) => Promise<boolean>

/** What the owner's last action did not do. */
export type Shortfall = { title: string; detail?: string; skipped?: Skipped[] }

export const useDeciding = create<{ saving: ReadonlySet<string>; shortfall: Shortfall | null }>(() => ({
  saving: new Set(),
  shortfall: null,
}))

export const dismissShortfall = (): void => useDeciding.setState({ shortfall: null })

const settled = <T>(call: Promise<Result<T>>): Promise<Result<T>> =>
  call.catch((error: unknown) => fail(messageOf(error)))

function skippedShortfall(skipped: Skipped[], total: number): Shortfall | null {
  if (skipped.length === 0) return null
  const title = `Skipped ${counted(skipped.length, 'draft')} of ${grouped(total)}.`
  return { title: skipped.length === total ? 'Nothing was decided.' : title, skipped }
}

/** For each recent batch of this window that has not been undone, how to put the screen back as it was. */
const restorers = new Map<number, () => void>()
/** Far longer than a batch can be undone, however often it is postponed. */
const KEEP_RESTORER_MS = 120_000

export async function undo(batch: number): Promise<void> {
  const restore = restorers.get(batch)
  restorers.delete(batch)
  const result = await settled(bridge.undo({ batch }))
  useDeciding.setState({ shortfall: result.ok ? null : { title: 'Not undone.', detail: result.error } })
  if (result.ok) restore?.()
}

type Made = { batch: number; decided: Set<string> }

async function save(request: DecisionRequest, restore: () => void): Promise<Made | null> {
  const ids = new Set(request.drafts.map((draft) => draft.id))
  const { saving } = useDeciding.getState()
  if ([...ids].some((id) => saving.has(id))) return null
  useDeciding.setState({ saving: new Set([...saving, ...ids]), shortfall: null })

  const result = await settled(bridge.decide(request))
  useDeciding.setState((state) => ({
    saving: new Set([...state.saving].filter((id) => !ids.has(id))),
    shortfall: result.ok
      ? skippedShortfall(result.value.skipped, ids.size)
      : { title: 'Nothing was decided.', detail: result.error },
  }))
  if (!result.ok || result.value.batch === null) return null
  const { batch, skipped } = result.value
  for (const { id } of skipped) ids.delete(id)
  restorers.set(batch, restore)
  setTimeout(() => restorers.get(batch) === restore && restorers.delete(batch), KEEP_RESTORER_MS)
  return { batch, decided: ids }
}

/**
 * Gives the drafts that were decided, or null for none. A draft whose decision is already being saved is not decided
 * again. `restore` puts the screen back, should the decision be undone.
 */
export async function decide(request: DecisionRequest, restore: () => void): Promise<Set<string> | null> {
  const saved = save(request, restore)
  const unlessUndone = (act: (batch: number) => Promise<void>) => (): void =>
    void saved.then((made) => (made && restorers.has(made.batch) ? act(made.batch) : undefined))
  retractIfProse({ takeBack: unlessUndone(undo), postpone: unlessUndone((batch) => bridge.postpone({ batch })) })
  return (await saved)?.decided ?? null
}
