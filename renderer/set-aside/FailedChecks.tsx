import { Copy } from 'lucide-react'
import { useState } from 'react'
import type { RejectedEvent } from '../../shared/api/inbox'
import { shortNpub } from '../../shared/protocol/events/keys'
import { Avatar } from '../components/Avatar'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { itemAfter } from '../components/list-movement'
import { ListBox } from '../components/ListBox'
import { DetailHeader, RowLines } from '../components/panes'
import { RelativeTime } from '../components/RelativeTime'
import { hostOf } from '../components/sync-summary'
import { AgentText } from '../components/text/AgentText'
import { PersonName } from '../components/text/PersonName'
import { useCopy } from '../components/useCopy'
import { DecisionToasts } from '../decisions/DecisionToasts'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useCall } from '../state/useCall'
import { causeOf, kindName } from './causes'

// A forged event can claim the id of another. The key becomes an element's id, which takes no spaces.
const keyOf = ({ id, relay, cause }: RejectedEvent): string => `${id}-${relay}-${cause}`.replace(/\s/g, '-')

function Row({ event }: { event: RejectedEvent }) {
  const { sender, at } = event
  return (
    <>
      <Avatar name={sender?.name ?? null} pubkey={sender?.pubkey ?? ''} isInactive />
      <RowLines
        title={causeOf(event).title}
        titleEnd={<RelativeTime at={at} form="short" />}
        detail={
          <AgentText
            text={
              sender ? `${kindName(event)} in the name of ${sender.name ?? shortNpub(sender.pubkey)}` : kindName(event)
            }
          />
        }
      />
    </>
  )
}

function Detail({ event }: { event: RejectedEvent }) {
  const { id, sender, relay, at, cause } = event
  const { title, advice } = causeOf(event)
  const { isCopied, copy } = useCopy(`${kindName(event)} ${id}: ${cause}`)
  useShortcuts('Set aside', [{ label: 'Copy the cause', run: copy }])
  const meta = (
    <>
      {kindName(event)}
      {sender && (
        <>
          {' in the name of '}
          <PersonName person={sender} />
        </>
      )}
      {relay && ` · from ${hostOf({ url: relay })}`} · <RelativeTime at={at} />
    </>
  )
  return (
    <section className="split-detail" aria-label="Cause">
      <DetailHeader title={title} meta={meta} />
      <div className="page">
        <p>{advice} This one counts for nothing, and hides no other draft.</p>
        <div className="card">
          <div className="card-header">
            <h3>For the agent’s developer</h3>
            <Button className="push-end" size="small" icon={Copy} aria-live="polite" onClick={copy}>
              {isCopied ? 'Copied' : 'Copy'}
            </Button>
          </div>
          <div className="card-body failed-cause mono">
            <p>
              <AgentText text={cause} />
            </p>
            <p className="muted">
              event <AgentText text={id} />
            </p>
          </div>
        </div>
      </div>
    </section>
  )
}

export function FailedChecks() {
  const { value: events, error } = useCall('rejected', {})
  const [openKey, setOpenKey] = useState<string | null>(null)
  const items = events ?? []
  const open = items.find((event) => keyOf(event) === openKey) ?? items[0]
  const step = (by: number) => (): void => open && setOpenKey(keyOf(itemAfter(items, items.indexOf(open), by) ?? open))
  useShortcuts('Move', [
    { key: 'j', label: 'Next', run: step(1), repeats: true },
    { key: 'k', label: 'Previous', run: step(-1), repeats: true },
  ])

  return (
    <div className="split">
      <div className="split-list">
        <h1 className="visually-hidden">Set aside</h1>
        {open && (
          <ListBox
            label="Failed a check"
            items={items}
            keyOf={keyOf}
            rowHeight={59}
            activeKey={keyOf(open)}
            onActivate={(event) => setOpenKey(keyOf(event))}
          >
            {(event) => <Row event={event} />}
          </ListBox>
        )}
        <DecisionToasts />
      </div>
      {open ? (
        <Detail event={open} />
      ) : (
        <div className="split-detail">
          {error && (
            <EmptyState icon="warning" title="The list could not be read">
              <p role="alert">{error} Restart Countersign to try again.</p>
            </EmptyState>
          )}
          {events && (
            <EmptyState icon="check" title="Nothing has failed a check">
              Whatever arrives forged, damaged or unreadable is listed here, with the cause.
            </EmptyState>
          )}
        </div>
      )}
    </div>
  )
}
