import { memo } from 'react'
import type { QueueRow } from '../../shared/api/inbox'
import { Avatar } from '../components/Avatar'
import { Badge, WordCounts } from '../components/Badge'
import { Icon } from '../components/Icon'
import { RowLines } from '../components/panes'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { badgesOf, summaryOf } from './wording'

/** `isWide` is for a list with room for every badge. */
type Props = { row: QueueRow; isSelected?: boolean; isWide?: boolean }

function Badges({ row, isWide }: Props) {
  const shown = badgesOf(row)
  const more = isWide ? [] : shown.splice(1)
  const moreLabels = more.map(({ label }) => label).join(', ')
  return (
    <>
      {shown.map(({ label, tone }) => (
        <Badge key={label} tone={tone}>
          {label}
        </Badge>
      ))}
      {more.length > 0 && (
        <span className="more-badges" title={moreLabels}>
          <span aria-hidden>+{more.length}</span>
          <span className="visually-hidden">{moreLabels}</span>
        </span>
      )}
    </>
  )
}

/** The inside of a `.list-row`. A row that has not changed is the same object, so it is not drawn again. */
export const DraftRow = memo(function DraftRow({ row, isSelected, isWide }: Props) {
  const words = row.changes.find((change) => change.words !== null)?.words
  return (
    <>
      <span className="draft-row-picker" data-selected={isSelected || undefined}>
        <Avatar name={row.name} pubkey={row.sender.pubkey} isInactive={row.sender.muted} />
        <Icon name="check" />
      </span>
      <RowLines
        title={<AgentText text={row.name} isOneLine />}
        badges={<Badges row={row} isWide={isWide} />}
        titleEnd={<RelativeTime at={row.sentAt} form="short" />}
        detail={<AgentText text={summaryOf(row)} isOneLine />}
        detailEnd={words && <WordCounts {...words} />}
      />
    </>
  )
})
