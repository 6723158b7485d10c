import type { ReactNode } from 'react'
import { isField, isLongText, pathOf, type SettingKey } from '../../../shared/protocol/drafts/request'
import { spellOut } from '../../../shared/review/text/hidden'
import { AgentText } from '../text/AgentText'
import { TextDiff } from '../text/TextDiff'
import { ValueDiff } from '../text/ValueDiff'
import './setting-change.css'
import { settingTitle } from './names'

type Props = {
  setting: SettingKey
  /** Undefined shows `after` on its own. Null is a deleted file, or a field that a Buzz record leaves unset. */
  before: string | null | undefined
  after: string | null
  label?: string
  caption?: string
  leading?: ReactNode
  actions?: ReactNode
  hasShortcuts?: boolean
}

const NOT_SET = '(not set)'

/** One setting as a card: a diff for a prompt or a file, and one line for the others. */
export function SettingChange({ setting, before, after, label = spellOut(settingTitle(setting)), ...rest }: Props) {
  const { caption, leading, actions } = rest
  if (isLongText(setting)) {
    const absence = after === null && (isField(setting) ? 'not set' : 'deleted')
    return (
      <TextDiff
        {...rest}
        label={label}
        path={pathOf(setting)}
        before={before === undefined ? null : (before ?? '')}
        after={after ?? ''}
        caption={[absence, caption].filter(Boolean).join(' · ')}
      />
    )
  }
  return (
    <div className="card setting-change">
      {leading}
      <strong>{label}</strong>
      <span>
        {before === undefined ? (
          <AgentText text={after ?? NOT_SET} isOneLine />
        ) : (
          <ValueDiff before={before ?? NOT_SET} after={after ?? NOT_SET} />
        )}
      </span>
      <span className="muted small push-end">{caption}</span>
      {actions}
    </div>
  )
}
