import { ChartColumn } from 'lucide-react'
import { Fragment } from 'react'
import { labelOf } from '../../shared/protocol/drafts/request'
import { OUTCOME_LABELS, type HistoryEntry, type RecordedChange } from '../../shared/review/history/entry'
import { Banner } from '../components/Banner'
import { Button, IconButton } from '../components/Button'
import { EmptyState } from '../components/EmptyState'
import { DetailHeader } from '../components/panes'
import { settingTitle } from '../components/setting/names'
import { AgentText } from '../components/text/AgentText'
import { PersonName } from '../components/text/PersonName'
import { fullDate, fullTime } from '../components/time'
import { useShortcuts } from '../shortcuts/shortcuts'
import { useCall } from '../state/useCall'
import { EntryState } from './EntryState'
import { select, showVersionsOf } from './history-view'
import { OutcomeBadges } from './OutcomeBadges'
import { SettingChange } from '../components/setting/SettingChange'
import { duration, ownWords } from './wording'

function Quote({ text }: { text: string }) {
  if (text === '') return null
  return (
    <blockquote>
      <AgentText text={text} />
    </blockquote>
  )
}

function Facts({ entry }: { entry: HistoryEntry }) {
  const { sender, target, channel, sentAt, decisions, ownChange, why, comments } = entry
  return (
    <dl className="history-facts">
      {!ownChange && (
        <>
          <dt>From</dt>
          <dd>
            <PersonName person={sender} />
          </dd>
        </>
      )}
      {(ownChange || target?.pubkey !== sender.pubkey) && (
        <>
          <dt>About</dt>
          <dd>{target ? <PersonName person={target} /> : 'An agent that cannot be told from its name alone'}</dd>
        </>
      )}
      {sentAt !== null && (
        <>
          <dt>Sent</dt>
          <dd>
            {fullTime(sentAt)}
            {channel?.name && <AgentText text={`, in #${channel.name}`} isOneLine />}
          </dd>
        </>
      )}
      {why && (
        <>
          <dt>The agent’s reason</dt>
          <dd>
            <Quote text={why} />
          </dd>
        </>
      )}
      {decisions.map(({ id, at, verdict, reason }, i) => (
        <Fragment key={id}>
          <dt>{ownChange ? 'Signed' : OUTCOME_LABELS[verdict]}</dt>
          <dd>
            {fullTime(at)}
            {i > 0 ? ', signed later, so it does not count' : sentAt !== null && `, after ${duration(at - sentAt)}`}
            <Quote text={ownWords(reason, i === 0 && entry.isEdited)} />
          </dd>
        </Fragment>
      ))}
      {comments.length > 0 && <dt>Your comments</dt>}
      {comments.map(({ setting, side, line, quote, text }, i) => (
        <dd key={i}>
          <span className="muted">
            <AgentText text={`${settingTitle(setting)}, ${side === 'before' ? 'old ' : ''}line ${line}: ${quote}`} />
          </span>
          <Quote text={text} />
        </dd>
      ))}
      {!ownChange && (
        <>
          <dt>Request id</dt>
          <dd className="muted">
            <AgentText text={entry.requestId} isOneLine />
          </dd>
        </>
      )}
    </dl>
  )
}

function captionOf({ before, edited }: RecordedChange, { action }: HistoryEntry): string {
  if (edited === 'left-out') return 'you left this out'
  if (before) return `against its value of ${fullDate(before.source.at)}`
  return action === 'create' ? 'new agent' : action === 'file' ? 'new file' : 'no earlier value is known'
}

function Change({ change, entry }: { change: RecordedChange; entry: HistoryEntry }) {
  const { key, proposed, edited, before } = change
  const edit = edited === 'left-out' ? null : edited
  return (
    <>
      <SettingChange
        setting={key}
        before={before?.value}
        after={edit ? edit.value : proposed}
        caption={captionOf(change, entry)}
        hasShortcuts
      />
      {edit && (
        <SettingChange
          setting={key}
          label="Your edit"
          before={proposed}
          after={edit.value}
          caption={`against the ${entry.action === 'file' ? 'file' : labelOf(key)} that the agent asked for`}
        />
      )}
    </>
  )
}

function Entry({ entry }: { entry: HistoryEntry }) {
  const showVersions = (): void => showVersionsOf(entry.target?.key ?? entry.sender.pubkey)
  useShortcuts('History', [{ key: 't', label: 'Show this agent’s versions', run: showVersions }])
  const meta = (
    <span className="cluster">
      <OutcomeBadges row={entry} />
      {entry.version !== null && `It made version ${entry.version}`}
    </span>
  )
  return (
    <>
      <DetailHeader title={<AgentText text={entry.name} isOneLine />} meta={meta}>
        <Button shortcut="T" onClick={showVersions}>
          Agent’s versions
        </Button>
        <IconButton icon={ChartColumn} label="Overview" onClick={() => select(null)} />
      </DetailHeader>
      <div className="page history-entry" tabIndex={0}>
        <EntryState entry={entry} />
        <Facts entry={entry} />
        {entry.changes.map((change) => (
          <Change key={change.key} change={change} entry={entry} />
        ))}
      </div>
    </>
  )
}

export function EntryDetail({ id }: { id: string }) {
  const { value, error } = useCall('historyEntry', { id })
  return (
    <section className="history-detail" aria-label="History entry">
      {error && (
        <div className="page">
          <Banner tone="danger" role="alert" title="This entry could not be read.">
            {error}
          </Banner>
        </div>
      )}
      {value === null && <EmptyState title="This draft is not in History">Pick another from the list.</EmptyState>}
      {value && <Entry key={value.id} entry={value} />}
    </section>
  )
}
