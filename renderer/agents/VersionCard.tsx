import { Undo2 } from 'lucide-react'
import { useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { counted } from '../../shared/protocol/base/text'
import { isField, isLongText, keysOf, type SettingKey, type SettingValues } from '../../shared/protocol/drafts/request'
import type { AgentVersion } from '../../shared/review/history/version'
import { Button } from '../components/Button'
import { Menu } from '../components/Menu'
import { SettingChange } from '../components/setting/SettingChange'
import { longTextsFirst, settingList } from '../components/setting/list'
import { AgentText } from '../components/text/AgentText'
import { useShortcuts } from '../shortcuts/shortcuts'
import { navigate } from '../state/navigation'
import { useCall } from '../state/useCall'
import { CopyButton } from '../components/CopyBlock'
import { showTab, type PageActions } from './page-state'
import { canChange, versionTitle } from './wording'

type Props = {
  agent: AgentDetail
  actions: PageActions
  only?: SettingKey
  version: AgentVersion
  /** Newest first. */
  versions: AgentVersion[]
  onShow(version: AgentVersion): void
}
/** What a version is compared with. */
type Base = 'current' | 'previous' | 'nothing' | AgentVersion

/** An agent can have hundreds of files. */
const DIFFS_AT_ONCE = 20

const differing = (values: SettingValues, base: SettingValues): SettingKey[] =>
  longTextsFirst(keysOf(values).filter((key) => values[key] !== base[key]))

/** The settings that `base` has and `values` does not. */
const lacking = (values: SettingValues, base: SettingValues, only?: SettingKey): SettingKey[] =>
  keysOf(base).filter((key) => values[key] === undefined && base[key] !== null && key === (only ?? key))

const currentValuesOf = ({ settings }: AgentDetail): SettingValues =>
  Object.fromEntries(Object.entries(settings).map(([key, current]) => [key, current?.value]))

function describeBase(base: Exclude<Base, 'previous'>): string {
  if (base === 'nothing') return 'in full'
  if (base === 'current') return 'compared with the current one'
  return `compared with ${base.number === null ? 'a change in Buzz' : `version ${base.number}`}`
}

function Differences({ values, base, only }: { values: SettingValues; base: SettingValues; only?: SettingKey }) {
  const [shown, setShown] = useState(DIFFS_AT_ONCE)
  const keys = differing(values, base)
  const absent = lacking(values, base, only)
  return (
    <>
      {keys.slice(0, shown).map((key, i) => (
        <SettingChange
          key={key}
          setting={key}
          before={base[key]}
          after={values[key] ?? null}
          caption={base[key] === undefined && keysOf(base).length > 0 ? 'not set in the other version' : undefined}
          hasShortcuts={i === 0}
        />
      ))}
      {keys.length > shown && (
        <p className="card-body">
          {counted(keys.length - shown, 'more setting')} to compare.{' '}
          <Button variant="link" onClick={() => setShown(shown + DIFFS_AT_ONCE)}>
            Show more
          </Button>
        </p>
      )}
      {keys.length + absent.length === 0 && <p className="card-body muted">They are the same.</p>}
      {absent.length > 0 && (
        <p className="card-body muted">
          Not set in this version, or unknown: <AgentText text={settingList(absent)} isOneLine />
        </p>
      )}
    </>
  )
}

export function VersionCard({ agent, actions, only, version, versions, onShow }: Props) {
  const [chosenBase, setBase] = useState<Base>()
  const wanted = chosenBase ?? (version === versions[0] ? 'previous' : 'current')
  const base = wanted === 'previous' ? (versions[versions.indexOf(version) + 1] ?? 'nothing') : wanted
  const valuesOf = ({ id }: AgentVersion) => ({ agent: agent.key, version: id, key: only })
  const own = useCall('agentValues', valuesOf(version))
  const other = useCall('agentValues', typeof base === 'string' ? null : valuesOf(base))
  // Half of an answer would be drawn as a change that never happened.
  const values = own.isStale || other.isStale ? undefined : own.value
  const error = own.error ?? other.error
  const current = currentValuesOf(agent)

  // A field cannot be cleared, so one that this version lacks keeps its value.
  const changed = differing(values ?? {}, current)
  const restorable = changed.filter((key) => values?.[key] !== null || !isField(key))
  const canRestore = restorable.length > 0 && canChange(agent)
  const restore = (): void =>
    actions.start({
      is: 'sign',
      title: `Restore ${version.number === null ? 'an earlier state' : `version ${version.number}`}`,
      untouched: [...lacking(values ?? {}, current, only), ...changed.filter((key) => !restorable.includes(key))],
      change: {
        agent: agent.key,
        values: Object.fromEntries(restorable.map((key) => [key, values?.[key]])),
        origin: { kind: 'restore', version: version.id },
      },
    })
  function showBlame(): void {
    onShow(version)
    showTab('Blame')
  }
  const { entryId } = version
  const others = [
    { label: 'Compare with the current one', run: () => setBase('current') },
    { label: 'Compare with the version before', run: () => setBase('previous') },
    { label: 'Compare other versions with this one', run: () => setBase(version) },
    { label: 'Show in full', run: () => setBase('nothing') },
    ...(only ? [] : [{ label: 'Blame as of this version', run: showBlame }]),
    ...(entryId ? [{ label: 'Open in History', run: () => navigate({ screen: 'history', draftId: entryId }) }] : []),
  ]
  useShortcuts('Version', [{ key: 'r', label: 'Restore this version', run: restore, disabled: !canRestore }, ...others])

  const text = values?.[only ?? version.changed?.find(isLongText) ?? 'systemPrompt']
  return (
    <div className="card version-card">
      <div className="card-header">
        <h3>{versionTitle(version)}</h3>
        <span className="muted small agent-grow">{describeBase(base)}</span>
        {text && <CopyButton text={text} />}
        {canRestore && (
          <Button size="small" variant="primary" icon={Undo2} onClick={restore}>
            Restore
          </Button>
        )}
        <Menu label="More version actions" items={others} />
      </div>
      {error && (
        <p className="card-body field-error" role="alert">
          This version could not be read. {error}
        </p>
      )}
      {values && <Differences values={values} base={base === 'current' ? current : (other.value ?? {})} only={only} />}
    </div>
  )
}
