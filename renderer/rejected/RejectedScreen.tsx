import type { RejectedEvent } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { PersonName } from '../components/PersonName'
import { RelativeTime } from '../components/RelativeTime'
import { AgentText } from '../components/text/AgentText'
import { useCopy } from '../components/useCopy'
import { VirtualList } from '../components/VirtualList'
import { hostOf } from '../frame/sync-summary'
import { useCall } from '../state/useCall'
import './rejected.css'

const KIND_NAMES: Record<number, string> = { 44300: 'Draft', 44301: 'Resolution', 5: 'Withdrawal', 0: 'Profile' }

// A forged event can claim the id of another.
const keyOf = ({ id, relay, cause }: RejectedEvent): string => `${id} ${relay} ${cause}`
const asListItem = () => ({ role: 'listitem', className: 'rejected-row' })

function RejectedRow({ event }: { event: RejectedEvent }) {
  const { isCopied, copy } = useCopy(event.id)
  return (
    <>
      <p className="rejected-cause">
        <AgentText text={event.cause} />
      </p>
      <Button size="small" onClick={copy}>
        {isCopied ? 'Copied' : 'Copy id'}
      </Button>
      <p className="muted">
        {(event.kind !== null && KIND_NAMES[event.kind]) || 'Event'}
        {event.sender && (
          <>
            {' in the name of '}
            <PersonName person={event.sender} />
          </>
        )}
        {event.relay && ` · from ${hostOf({ url: event.relay })}`} · <RelativeTime at={event.at} />
      </p>
    </>
  )
}

export function RejectedScreen() {
  const { value: events, error } = useCall('rejected', {})
  return (
    <div className="rejected">
      <div className="stack">
        <h1>Rejected</h1>
        {events?.length !== 0 && (
          <p className="muted">
            These events failed a check, so they count for nothing and hide no draft. If one is from your agent, fix the
            cause and have it send a new draft.
          </p>
        )}
        {error && (
          <Banner tone="danger" role="alert" title="The list could not be read.">
            {error}
          </Banner>
        )}
      </div>
      {events?.length === 0 && (
        <EmptyState icon="check" title="Nothing was rejected">
          An event whose signature, envelope or content fails a check is listed here, with the cause.
        </EmptyState>
      )}
      {events && events.length > 0 && (
        <VirtualList
          role="list"
          aria-label="Rejected events"
          items={events}
          keyOf={keyOf}
          rowHeight={66}
          rowProps={asListItem}
        >
          {(event) => <RejectedRow event={event} />}
        </VirtualList>
      )}
    </div>
  )
}
