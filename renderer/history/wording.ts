import { counted } from '../../shared/protocol/base/text'
import { EDITED_PREFIX } from '../../shared/protocol/drafts/fields'
import { OUTCOME_LABELS, type HistoryRow, type OwnChangeKind } from '../../shared/review/history/entry'
import { settingList } from '../components/setting/list'

const OWN_CHANGE_LABELS: Record<OwnChangeKind, string> = {
  edit: 'Your change',
  restore: 'Restored',
  baseline: 'Entered by you',
  invite: 'Set when added',
  'new-key': 'Kept for a new key',
}

export const outcomeOf = ({ ownChange, isEdited, outcome }: HistoryRow): string =>
  ownChange ? OWN_CHANGE_LABELS[ownChange] : isEdited ? 'Accepted with edits' : OUTCOME_LABELS[outcome]

/** What an entry changes. It may hold an agent's text. */
export const summaryOf = ({ action, keys, ownChange }: HistoryRow): string =>
  action === null ? 'Draft missing' : action === 'create' && !ownChange ? 'New agent' : settingList(keys)

/** The owner's own words, without the opening that tells an agent about edits. */
export const ownWords = (reason: string, isEdited: boolean): string =>
  isEdited && reason.startsWith(EDITED_PREFIX) ? reason.slice(EDITED_PREFIX.length).replace(/^[:.]?\s*/, '') : reason

export function duration(seconds: number): string {
  if (seconds < 60) return 'under a minute'
  if (seconds < 3600) return counted(Math.round(seconds / 60), 'minute')
  return seconds < 48 * 3600
    ? counted(Math.round(seconds / 3600), 'hour')
    : counted(Math.round(seconds / 86_400), 'day')
}
