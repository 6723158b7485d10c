import type { Comment } from '../../shared/protocol/drafts/payloads'
import { isLongText, keysOf, pathOf, type SettingKey, type SettingValues } from '../../shared/protocol/drafts/request'
import { TextDiff } from '../components/text/TextDiff'
import { ValueDiff } from '../components/text/ValueDiff'
import { ValueRow } from './ValueRow'
import { settingTitle } from '../components/setting/names'

/** `label` names the diff of the texts. `comments` were made on `from`. */
type Props = { label: string; from: SettingValues; to: SettingValues; comments?: Comment[] }

const UNSET = '(not in the draft)'

/** A line that `from` proposed is on the old side here, and one that it removed may be back on the new side. */
const onOtherSide = (comment: Comment): Comment => ({ ...comment, side: comment.side === 'after' ? 'before' : 'after' })

/** One draft against another. It is never what is signed, so it has nothing to pick or comment on. */
export function Comparison({ label, from, to, comments = [] }: Props) {
  const keys = keysOf({ ...from, ...to })
  const values = keys.filter((key) => !isLongText(key) && from[key] !== to[key])
  const commentsOn = (key: SettingKey): Comment[] => comments.filter(({ setting }) => setting === key).map(onOtherSide)
  return (
    <>
      {values.length > 0 && (
        <div className="card value-rows">
          {values.map((key) => (
            <ValueRow key={key} label={settingTitle(key)}>
              <ValueDiff before={from[key] ?? UNSET} after={to[key] ?? UNSET} />
            </ValueRow>
          ))}
        </div>
      )}
      {keys.filter(isLongText).map((key) => (
        <TextDiff
          key={key}
          label={label}
          path={pathOf(key)}
          before={from[key] ?? ''}
          after={to[key] ?? ''}
          earlierComments={commentsOn(key)}
        />
      ))}
      {values.length === 0 && !keys.some(isLongText) && <p className="muted">They ask for the same.</p>}
    </>
  )
}
