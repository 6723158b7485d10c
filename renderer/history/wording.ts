import { counted } from '../../shared/protocol/base/text'
import { EDITED_PREFIX } from '../../shared/protocol/drafts/fields'
import { isField, isLongText, labelOf, type SettingKey } from '../../shared/protocol/drafts/request'
import type { OwnChangeKind } from '../../shared/review/history/entry'

export const capitalized = (text: string): string => text.replace(/^./, (first) => first.toUpperCase())

/** "Prompt", or a file's path as it is. It may hold an agent's text. */
export const settingTitle = (key: SettingKey): string => (isField(key) ? capitalized(labelOf(key)) : labelOf(key))

/** The prompt and files come first, as the changes that matter most. */
export const longTextsFirst = (keys: SettingKey[]): SettingKey[] =>
  keys.toSorted((a, b) => Number(isLongText(b)) - Number(isLongText(a)))

/** "Prompt, model". It may hold an agent's text. */
export const settingList = (keys: SettingKey[]): string =>
  longTextsFirst(keys)
    .map((key, i) => (i === 0 ? settingTitle(key) : labelOf(key)))
    .join(', ')

export const OWN_CHANGE_LABELS: Record<OwnChangeKind, string> = {
  edit: 'Your change',
  restore: 'Restored',
  baseline: 'Entered by you',
  invite: 'Set when added',
  'new-key': 'Kept for a new key',
}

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
