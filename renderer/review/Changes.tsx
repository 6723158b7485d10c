import { memo, useState } from 'react'
import { shallow } from 'zustand/shallow'
import type { Change, Review } from '../../shared/api/inbox'
import { firstCodePoints } from '../../shared/protocol/base/text'
import { isField, isLongText, labelOf } from '../../shared/protocol/drafts/request'
import { Badge } from '../components/Badge'
import { Checkbox } from '../components/Checkbox'
import { AgentText } from '../components/text/AgentText'
import { RemovedText } from '../components/text/RemovedText'
import type { Place } from '../components/text/sheet'
import { ValueDiff } from '../components/text/ValueDiff'
import type { UpdateWork } from './saved-work'
import { TextChange } from './TextChange'
import { ValueRow } from './ValueRow'
import { settingTitle } from '../components/setting/names'
import { sourceNote } from './wording'
import { valueToSign, withIncluded, type Work } from './work'

/** While `isFrozen`, it stays as it was drawn. */
type Props = { review: Review; work: Work; update: UpdateWork; isFrozen: boolean }

/** An ignored value is never applied, so its start is enough to tell what the agent tried. */
const IGNORED_SHOWN = 300

function noteOn({ current, isNew, sent, proposed }: Change): string {
  const notes = [
    !current && !isNew && 'current value unknown',
    current?.value === null && 'replaces Buzz Desktop’s own default',
    current?.value === proposed && 'no change',
    current && sourceNote(current.source),
    proposed !== sent && 'with your edits',
  ]
  return notes.filter(Boolean).join(' · ')
}

function ChangeList({ review, work, update }: Props) {
  const [jump, setJump] = useState<Place | null>(null)
  const text = review.changes.find(({ key }) => isLongText(key))
  const values = review.changes.filter((change) => change !== text)
  const isLeftOut = ({ key }: Change): boolean => work.leftOut.includes(key)
  const hasParts = review.state === 'pending' && review.action === 'update' && review.changes.length > 1
  const checkbox = (change: Change) =>
    hasParts && (
      <Checkbox
        label={`Include ${labelOf(change.key)}`}
        isLabelHidden
        checked={!isLeftOut(change)}
        onChange={(isIncluded) => update((latest) => withIncluded(latest, change.key, isIncluded))}
      />
    )

  return (
    <>
      {text?.current?.value != null && !isLeftOut(text) && (
        <RemovedText
          before={text.current.value}
          after={valueToSign(work, text) ?? ''}
          noun={isField(text.key) ? 'prompt' : 'file'}
          onJump={(place) => setJump({ ...place })}
        />
      )}
      {values.length + review.ignored.length > 0 && (
        <div className="card value-rows">
          {values.map((change) => (
            <ValueRow
              key={change.key}
              label={settingTitle(change.key)}
              leading={checkbox(change)}
              note={noteOn(change)}
            >
              <ValueDiff before={change.current?.value ?? null} after={change.proposed ?? ''} />{' '}
              {isLeftOut(change) && <Badge>Left out: the old value stays</Badge>}
            </ValueRow>
          ))}
          {review.ignored.map(({ name, value }) => (
            <ValueRow key={name} label={name}>
              <span className="value-diff">
                <AgentText text={firstCodePoints(value, IGNORED_SHOWN)} isOneLine />
                {firstCodePoints(value, IGNORED_SHOWN) !== value && '…'}
              </span>{' '}
              <Badge tone="warning">Ignored</Badge>
            </ValueRow>
          ))}
        </div>
      )}
      {text && <TextChange {...{ review, work, update, jump }} change={text} leading={checkbox(text)} />}
    </>
  )
}

const looksTheSame = (a: Props, b: Props): boolean =>
  b.isFrozen ||
  (!a.isFrozen &&
    a.review === b.review &&
    a.update === b.update &&
    shallow({ ...a.work, reason: '' }, { ...b.work, reason: '' }))

/** Every proposed setting against its current value, as it would be signed. Typing a reason does not redraw it. */
export const Changes = memo(ChangeList, looksTheSame)
