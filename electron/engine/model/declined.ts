import type { ResolutionPayload } from '../../../shared/protocol/drafts/payloads'
import { keysOf, valuesIn, type SettingValues } from '../../../shared/protocol/drafts/request'
import { subjectOf, type SentDraft } from '../../../shared/review/drafts/revisions'
import type { StoredResolution } from '../store/drafts'
import type { Store } from '../store/store'
import { readDraft } from './queue'

export type Declined = {
  id: string
  decidedAt: number
  values: SettingValues
  answer: ResolutionPayload
  isRepeat: boolean
}

export type Answered = { draft: SentDraft; answer: StoredResolution }

/** Of a sender's last `depth` answered drafts, those back to the earliest that was declined. Newest first. */
export function lastAnswered(store: Store, agent: string, depth: number): Answered[] {
  const rows = store.drafts.lastAnswered(agent, depth)
  return rows.slice(0, rows.findLastIndex(({ is_declined }) => is_declined) + 1).flatMap((row) => {
    const [draft, [answer]] = [readDraft(store, row), store.drafts.answersTo(row)]
    return draft.ok && answer && answer.status !== 'superseded' ? [{ draft: draft.value, answer }] : []
  })
}

/** The declined draft that this one repeats. Failing that, the last one on the same settings, if that was declined. */
export function declinedBefore(draft: SentDraft, answered: Answered[]): Declined | undefined {
  const { channelId, request } = draft.payload
  const proposed = valuesIn(request)
  const related = answered.flatMap(({ draft: earlier, answer }): Declined[] => {
    const values = valuesIn(earlier.payload.request)
    const isAboutSame = subjectOf({ ...earlier, payload: { ...earlier.payload, channelId } }) === subjectOf(draft)
    if (earlier.id === draft.id || !isAboutSame || !keysOf(values).some((key) => key in proposed)) return []
    const isRepeat = JSON.stringify(values) === JSON.stringify(proposed)
    return [{ id: earlier.id, decidedAt: answer.created_at, values, answer: answer.payload, isRepeat }]
  })
  const isDeclined = ({ answer }: Declined): boolean => answer.status === 'declined'
  return related.find((each) => each.isRepeat && isDeclined(each)) ?? related.slice(0, 1).find(isDeclined)
}
