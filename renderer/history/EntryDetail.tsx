import { Fragment } from 'react'
import { FIELD_LABELS } from '../../shared/protocol/drafts/fields'
import { OUTCOME_LABELS, type HistoryEntry, type RecordedChange } from '../../shared/review/history/entry'
import type { Person } from '../../shared/api/inbox'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { Npub } from '../components/Npub'
import { AgentText } from '../components/text/AgentText'
import { fullTime } from '../components/time'
import { channelLabel, fieldLabels } from '../inbox/wording'
import { listed, sourceOf } from '../review/wording'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate } from '../state/navigation'
import { useCall } from '../state/useCall'
import { FieldChange } from './FieldChange'
import { select, showAgent, showDraft } from './history-view'
import { OutcomeBadges } from './OutcomeBadges'
import { duration } from './wording'

function Named({ person }: { person: Person }) {
  return (
    <>
      {person.name && <AgentText text={person.name} />} {person.pubkey && <Npub pubkey={person.pubkey} />}
    </>
  )
}

function StateBanner({ entry }: { entry: HistoryEntry }) {
  const { id, outcome, reusedFrom } = entry
  const action = (label: string, run: () => void) => (
    <Button size="small" onClick={run}>
      {label}
    </Button>
  )
  if (entry.hasConflict)
    return (
      <Banner tone="warning" title="Conflict.">
        Your key signed decisions on this draft that disagree, perhaps on two computers. The earliest stands.
      </Banner>
    )
  if (entry.action === null)
    return (
      <Banner tone="warning" title="Draft missing.">
        Your decision is signed, but its draft is on none of your relays, or cannot be decrypted. An archive from the
        computer that you decided on may hold it.
      </Banner>
    )
  if (outcome === 'reused-id')
    return (
      <Banner
        tone="warning"
        title="Reused request id."
        actions={reusedFrom && action('Show that draft', () => showDraft(reusedFrom))}
      >
        You had answered another draft with this request id. This one inherits nothing from it, and was never decided.
      </Banner>
    )
  if (outcome === 'pending')
    return (
      <Banner
        title="Pending."
        actions={action('Open in the inbox', () =>
          navigate({ screen: entry.sender.trust === 'unverified' ? 'unverified' : 'inbox', draftId: id }),
        )}
      >
        No decision has been signed yet.
      </Banner>
    )
  if (outcome === 'withdrawn')
    return <Banner title="Withdrawn.">A signed deletion took it back before it was decided.</Banner>
  return (
    outcome === 'expired' && (
      <Banner title="Expired.">The time that its sender set ran out before it was decided.</Banner>
    )
  )
}

function Facts({ entry }: { entry: HistoryEntry }) {
  const { sender, target, channel, sentAt, decisions } = entry
  return (
    <dl className="history-facts">
      <dt>From</dt>
      <dd>
        <Named person={sender} />
      </dd>
      {target?.pubkey !== sender.pubkey && (
        <>
          <dt>About</dt>
          <dd>{target ? <Named person={target} /> : 'An agent that cannot be told from its name alone'}</dd>
        </>
      )}
      {sentAt !== null && channel && (
        <>
          <dt>Sent</dt>
          <dd>
            {fullTime(sentAt)}, in <AgentText text={channelLabel(channel)} />
          </dd>
        </>
      )}
      {decisions.map(({ id, at, verdict, reason }, i) => (
        <Fragment key={id}>
          <dt>{OUTCOME_LABELS[verdict]}</dt>
          <dd>
            {fullTime(at)}
            {i > 0 ? ', signed later, so it does not count' : sentAt !== null && `, after ${duration(at - sentAt)}`}
            {reason && (
              <blockquote>
                <AgentText text={reason} />
              </blockquote>
            )}
          </dd>
        </Fragment>
      ))}
      <dt>Request id</dt>
      <dd className="muted">
        <AgentText text={entry.requestId} />
      </dd>
    </dl>
  )
}

function describeBase({ before }: RecordedChange, entry: HistoryEntry): string {
  if (!before) return entry.action === 'create' ? 'new agent' : 'earlier value unknown'
  return `against ${sourceOf(before.source)}`
}

const TITLES = {
  create: () => 'Request to create ',
  update: (fields: string) => `Request to change the ${fields} of `,
  missing: () => 'Request from ',
}

function Entry({ entry }: { entry: HistoryEntry }) {
  const showTimeline = (): void => showAgent(entry.target?.key ?? entry.sender.pubkey)
  useShortcuts('Draft', [{ key: 't', label: "The agent's timeline", run: showTimeline }])
  return (
    <>
      <div className="cluster history-entry-bar">
        <OutcomeBadges row={entry} />
        <Button size="small" shortcut="T" onClick={showTimeline}>
          Agent timeline
        </Button>
        <Button size="small" shortcut="Escape" onClick={() => select(null)}>
          Overview
        </Button>
      </div>
      <h2 className="title">
        {TITLES[entry.action ?? 'missing'](listed(fieldLabels(entry.fields)))}
        <AgentText text={entry.name} />
      </h2>
      <StateBanner entry={entry} />
      <Facts entry={entry} />
      {entry.changes.map((change) => {
        const { field, proposed, edited, before } = change
        return (
          <Fragment key={field}>
            <FieldChange
              field={field}
              before={before && (before.value ?? '')}
              after={edited ?? proposed}
              caption={describeBase(change, entry)}
            />
            {edited !== null && (
              <FieldChange
                field={field}
                isEdit
                before={proposed}
                after={edited}
                caption={`against the ${FIELD_LABELS[field]} that the agent asked for`}
              />
            )}
          </Fragment>
        )
      })}
    </>
  )
}

export function EntryDetail({ id }: { id: string }) {
  const { value, error } = useCall('historyEntry', { id })
  return (
    <section className="page" aria-label="Draft record">
      {error && (
        <Banner tone="danger" role="alert" title="This draft could not be read.">
          {error}
        </Banner>
      )}
      {value === null && <EmptyState title="This draft is not in History">Pick another from the list.</EmptyState>}
      {value && <Entry key={value.id} entry={value} />}
    </section>
  )
}
