import { memo } from 'react'
import { nameKey } from '../../shared/protocol/drafts/fields'
import type { QueueRow } from '../../shared/api/inbox'
import { Avatar } from '../components/Avatar'
import { Badge } from '../components/Badge'
import { Icon } from '../components/Icon'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { channelLabel, isReadable, RISK_LABELS, summaryOf } from './wording'

/** The inside of a `.list-row`. */
export const DraftRow = memo(function DraftRow({ row, isSelected }: { row: QueueRow; isSelected?: boolean }) {
  const [risk, ...moreRisks] = row.risks
  const sender = row.sender.name
  return (
    <>
      <span className="draft-row-picker" data-selected={isSelected || undefined}>
        <Avatar name={row.name} pubkey={row.sender.pubkey} />
        <Icon name="check" />
      </span>
      <div className="draft-row" data-muted={row.sender.muted || undefined}>
        <div className="draft-row-title">
          <strong className="truncate">
            <AgentText text={row.name} />
          </strong>
          {risk && (
            <Badge tone="warning">
              {RISK_LABELS[risk]}
              {moreRisks.length > 0 && ` +${moreRisks.length}`}
            </Badge>
          )}
          {row.returned !== null && <Badge tone="danger">Not sent</Badge>}
          {row.older.length > 0 && <Badge>{row.older.length + 1} revisions</Badge>}
          {row.sender.muted && <Badge>Muted</Badge>}
        </div>
        <RelativeTime at={row.sentAt} form="short" />
        <p className="truncate">
          {summaryOf(row)}
          {sender !== null && nameKey(sender) !== nameKey(row.name) && (
            <>
              {' '}
              · from <AgentText text={sender} />
            </>
          )}
          {isReadable(row.channel) && (
            <>
              {' '}
              · <AgentText text={channelLabel(row.channel)} />
            </>
          )}
        </p>
      </div>
    </>
  )
})
