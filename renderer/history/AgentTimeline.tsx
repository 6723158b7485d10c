import { useCallback, useMemo, useState } from 'react'
import type { AgentVersion } from '../../shared/api/history'
import { Badge } from '../components/Badge'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { Select, TextField } from '../components/fields'
import { ListBox } from '../components/ListBox'
import { AgentText } from '../components/text/AgentText'
import { fullTime } from '../components/time'
import { fieldLabels } from '../inbox/wording'
import { navigate } from '../state/navigation'
import { useCall } from '../state/useCall'
import { BlameView } from './BlameView'
import { midnightOf } from './history-view'
import './history.css'
import { VersionValues } from './VersionValues'

const VIEWS = ['Changes', 'Configuration', 'Blame'] as const
/** A version by its id, or the one in force at the end of a day. With neither, the latest. */
type Choice = { id?: string; day?: string; baseId?: string; view: (typeof VIEWS)[number] }

const idOf = ({ id }: AgentVersion): string => id

function VersionRow({ version, number, agent }: { version: AgentVersion; number: number; agent: string }) {
  const { at, source, changed, sender, reason, isEdited } = version
  return (
    <>
      <strong>{number}</strong>
      <span className="truncate">
        {changed.length > 0
          ? `${number === 1 ? 'Sets' : 'Changes'} ${fieldLabels(changed).join(', ')}`
          : 'Changes nothing'}
        {reason && (
          <span className="muted">
            {' · '}
            <AgentText text={reason} />
          </span>
        )}
      </span>
      {source === 'buzz' && <Badge>Buzz record</Badge>}
      {isEdited && <Badge>Edited</Badge>}
      {sender && sender.pubkey !== agent && <Badge>From another agent</Badge>}
      <span className="muted small">{fullTime(at)}</span>
    </>
  )
}

function indexOf(versions: AgentVersion[], { id, day }: Choice): number {
  const end = midnightOf(day ?? '', 1)
  if (end !== null) return versions.findLastIndex(({ at }) => at < end)
  const index = versions.findIndex((version) => version.id === id)
  return index < 0 ? versions.length - 1 : index
}

function Timeline({ agent, versions }: { agent: string; versions: AgentVersion[] }) {
  const [choice, setChoice] = useState<Choice>({ view: 'Changes' })
  const { view } = choice
  const showChanges = useCallback((id: string) => setChoice({ id, view: 'Changes' }), [])
  const newestFirst = useMemo(() => versions.toReversed(), [versions])
  const options = useMemo(
    () =>
      newestFirst.map(({ id, at }, i) => (
        <option key={id} value={id}>
          Version {newestFirst.length - i}, {fullTime(at)}
        </option>
      )),
    [newestFirst],
  )
  const index = indexOf(versions, choice)
  const version = versions[index]
  const baseIndex = choice.baseId ? versions.findIndex(({ id }) => id === choice.baseId) : index - 1
  const base = versions[baseIndex]

  return (
    <div className="stack agent-timeline">
      <div className="timeline-versions card">
        <ListBox
          label="Versions"
          items={newestFirst}
          keyOf={idOf}
          rowHeight={38}
          activeKey={version?.id}
          onActivate={({ id }) => setChoice({ id, view, baseId: choice.baseId })}
        >
          {(each, i) => <VersionRow version={each} number={versions.length - i} agent={agent} />}
        </ListBox>
      </div>
      <div className="cluster">
        {VIEWS.map((name) => (
          <Button
            key={name}
            variant="quiet"
            aria-pressed={name === view}
            onClick={() => setChoice({ ...choice, view: name })}
          >
            {name}
          </Button>
        ))}
        <TextField
          type="date"
          className="field-inline timeline-date"
          label="As it was on"
          value={choice.day ?? ''}
          onChange={(day) => setChoice({ day, view: view === 'Changes' ? 'Configuration' : view })}
        />
      </div>
      {version ? (
        <>
          <div className="cluster">
            <strong>Version {index + 1}</strong>
            {view === 'Changes' && versions.length > 1 && (
              <Select
                className="field-inline"
                label="compared with"
                value={choice.baseId ?? ''}
                onChange={(baseId) => setChoice({ ...choice, baseId: baseId || undefined })}
              >
                <option value="">The version before</option>
                {options}
              </Select>
            )}
            {version.source === 'draft' && (
              <Button variant="link" onClick={() => navigate({ screen: 'history', draftId: version.id })}>
                Open its draft
              </Button>
            )}
          </div>
          {view === 'Blame' ? (
            <BlameView agent={agent} version={version.id} versions={versions} onPick={showChanges} />
          ) : (
            <VersionValues
              agent={agent}
              version={version.id}
              base={view === 'Changes' && base ? { id: base.id, name: `version ${baseIndex + 1}` } : null}
            />
          )}
        </>
      ) : (
        <p className="muted">Nothing is known of this agent before {fullTime(versions[0]!.at)}. Pick a later date.</p>
      )}
    </div>
  )
}

/** An agent's versions, with its configuration on any date, the diff of any two, and blame. */
export function AgentTimeline({ agent }: { agent: string }) {
  const { value: versions, error, isStale } = useCall('agentVersions', { agent })
  if (error)
    return (
      <Banner tone="danger" role="alert" title="The timeline could not be read.">
        {error}
      </Banner>
    )
  if (!versions || isStale) return <p className="muted">Reading the timeline…</p>
  if (versions.length === 0)
    return <p className="muted">Its changes will be listed here once you accept a draft for it.</p>
  return <Timeline key={agent} agent={agent} versions={versions} />
}
