import { useMemo, useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { isLongText, type SettingKey } from '../../shared/protocol/drafts/request'
import type { AgentVersion } from '../../shared/review/history/version'
import { spellOut } from '../../shared/review/text/hidden'
import { WordCounts } from '../components/Badge'
import { Banner } from '../components/Banner'
import { ListBox } from '../components/ListBox'
import { AgentText } from '../components/text/AgentText'
import { fullTime } from '../components/time'
import { midnightOf } from '../history/history-view'
import { InlineDate } from '../components/InlineDate'
import { settingList } from '../components/setting/list'
import { useMinute } from '../state/clock'
import { useCall } from '../state/useCall'
import type { PageActions } from './page-state'
import { VersionCard } from './VersionCard'
import { ago, claimOf, storyOf } from './wording'

/** Without a `versionId`, the latest. */
export type VersionChoice = { versionId: string | undefined; onPick(id: string | undefined): void }
/** With `only`, just the versions that changed that file. */
type Props = VersionChoice & { agent: AgentDetail; actions: PageActions; only?: SettingKey }

const idOf = ({ id }: AgentVersion): string => id

function VersionRow({ agent, version, only }: { agent: string; version: AgentVersion; only?: SettingKey }) {
  const { id, number, at, changed } = version
  const now = useMinute()
  // Counted for the rows in view only, since an agent can have thousands of versions.
  const words = useCall('versionWords', changed?.some(isLongText) ? { agent, version: id, key: only } : null).value
  const what = changed === null ? 'Draft missing' : settingList(changed) || 'No change'
  const [story, claim] = [storyOf(version).join(' · '), claimOf(version)]
  return (
    <>
      <strong className="version-number">{number}</strong>{' '}
      <span className="truncate agent-grow" title={spellOut(`${story}\n${claim}`.trim())}>
        <span className="version-what truncate">
          <AgentText text={what} isOneLine />
        </span>{' '}
        <span className="muted small">
          <AgentText text={story} />
          {claim && (
            <i>
              <AgentText text={` · ${claim}`} />
            </i>
          )}
        </span>
      </span>
      {words && <WordCounts {...words} />}
      <span className="muted small version-time" title={fullTime(at)}>
        {ago(at, now)}
      </span>
    </>
  )
}

/** A change becomes a version when it is sent, which takes the time to undo, or as long as the relays are down. */
function Unsent({ agent: { settings }, only }: Pick<Props, 'agent' | 'only'>) {
  const all = only ? [only] : (Object.keys(settings) as SettingKey[])
  const keys = all.filter((key) => settings[key]?.source.from === 'outbox')
  if (keys.length === 0) return null
  return (
    <Banner title="Not sent yet:">
      <AgentText text={settingList(keys)} isOneLine />. Your change is listed below once it has been sent.
    </Banner>
  )
}

export function Versions({ agent, actions, only, versionId, onPick }: Props) {
  const { value: all, error } = useCall('agentVersions', { agent: agent.key })
  const versions = useMemo(() => all?.filter(({ changed }) => !only || changed?.includes(only)).reverse(), [all, only])
  const [day, setDay] = useState('')
  if (error)
    return (
      <Banner tone="danger" role="alert" title="The versions could not be read.">
        {error}
      </Banner>
    )
  if (!versions) return <p className="muted">Reading its versions…</p>
  const unsent = <Unsent agent={agent} only={only} />
  if (versions.length === 0)
    return (
      <>
        {unsent}
        <p className="muted">Its first version appears here once you accept a draft, or sign a change of your own.</p>
      </>
    )

  const dayEnd = midnightOf(day, 1)
  const version =
    dayEnd === null
      ? (versions.find(({ id }) => id === versionId) ?? versions[0])
      : versions.find(({ at }) => at < dayEnd)
  function pick({ id }: AgentVersion): void {
    setDay('')
    onPick(id)
  }
  return (
    <>
      {unsent}
      <div className="card agent-rows">
        <div className="card-header">
          <h3 className="agent-grow">Versions</h3>
          <InlineDate label="As it was on" size="small" value={day} onChange={setDay} />
        </div>
        <ListBox
          label="Versions"
          items={versions}
          keyOf={idOf}
          rowHeight={34}
          activeKey={version?.id}
          onActivate={pick}
        >
          {(each) => <VersionRow agent={agent.key} version={each} only={only} />}
        </ListBox>
      </div>
      {version ? (
        <VersionCard {...{ agent, actions, only, version, versions }} onShow={pick} />
      ) : (
        <p className="muted">Nothing is known from before {fullTime(versions.at(-1)!.at)}. Pick a later date.</p>
      )}
    </>
  )
}
