import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { keysOf, valuesIn, type SettingValues } from '../../../shared/protocol/drafts/request'
import { subjectOf, type SentDraft } from '../../../shared/review/drafts/revisions'
import type { Store } from '../store/store'
import { readDraft } from './queue'

export type Declined = {
  id: string
  decidedAt: number
  values: SettingValues
  answer: ResolutionPayload
  isRepeat: boolean
}

/**
 * Looks through the sender's last `depth` answered drafts for a declined one that this draft repeats. Failing that, it
 * gives the last one on the same settings, if that was declined.
 */
export function declinedBefore(store: Store, draft: SentDraft, depth: number): Declined | undefined {
  const proposed = valuesIn(draft.payload.request)
  const rows = store.drafts.lastAnswered(draft.agent, depth).filter(({ id }) => id !== draft.id)
  let last: Declined | null | undefined
  for (const row of rows.slice(0, rows.findLastIndex(({ is_declined }) => is_declined) + 1)) {
    const [earlier, [answer]] = [readDraft(store, row), store.drafts.answersTo(row)]
    if (!earlier.ok || !answer || answer.status === 'superseded') continue
    const values = valuesIn(earlier.value.payload.request)
    const inSameChannel = {
      ...earlier.value,
      payload: { ...earlier.value.payload, channelId: draft.payload.channelId },
    }
    if (subjectOf(inSameChannel) !== subjectOf(draft) || !keysOf(values).some((key) => key in proposed)) continue
    const isRepeat = JSON.stringify(values) === JSON.stringify(proposed)
    const found = { id: row.id, decidedAt: answer.created_at, values, answer: answer.payload, isRepeat }
    if (answer.status === 'declined' && isRepeat) return found
    if (last === undefined) last = answer.status === 'declined' ? found : null
  }
  return last ?? undefined
}
