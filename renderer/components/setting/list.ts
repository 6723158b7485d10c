import { counted } from '../../../shared/protocol/base/text'
import { isField, isLongText, type SettingKey } from '../../../shared/protocol/drafts/request'
import { settingTitle, shortLabel } from './names'

const MOST_LISTED = 6

/** The prompt and files come first, as the changes that matter most. */
export const longTextsFirst = (keys: SettingKey[]): SettingKey[] =>
  keys.toSorted((a, b) => Number(isLongText(b)) - Number(isLongText(a)))

/** "Prompt, model". It may hold an agent's text. */
export function settingList(keys: SettingKey[]): string {
  const listed = longTextsFirst(keys)
    .slice(0, MOST_LISTED)
    .map((key, i) => (i === 0 && isField(key) ? settingTitle(key) : shortLabel(key)))
    .join(', ')
  return keys.length > MOST_LISTED ? `${listed} and ${counted(keys.length - MOST_LISTED, 'other')}` : listed
}
