import { useMemo, useState, type ReactNode } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { remembered } from '../../shared/protocol/base/collections'
import { fileKey, type SettingKey } from '../../shared/protocol/drafts/request'
import type { AgentVersion } from '../../shared/review/history/version'
import type { BlameBlock } from '../../shared/review/text/blame'
import { spellOut } from '../../shared/review/text/hidden'
import { Button } from '../components/Button'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { PlainText } from '../components/text/PlainText'
import { fullDate } from '../components/time'
import { settingTitle } from '../components/setting/names'
import { useCall } from '../state/useCall'
import { showTab } from './page-state'
import type { VersionChoice } from './Versions'
import { claimOf, storyOf, versionTitle } from './wording'

type CardProps = VersionChoice & { agent: AgentDetail; setting: SettingKey; showVersions(): void; picker?: ReactNode }

/** Part of what is said beside a block. The first part names the version, and each of the others takes a line. */
type Note = { version: AgentVersion; isFirst: boolean; story: string[] }

/** The story runs down the block's lines, and only what is left over makes its last line taller. */
function notesByLine(blocks: BlameBlock[], versions: AgentVersion[]): Map<number, Note> {
  const byId = new Map(versions.map((each) => [each.id, each]))
  const notes = new Map<number, Note>()
  for (const { version: id, line, lines } of blocks) {
    const version = byId.get(id)
    if (!version) continue
    notes.set(line, { version, isFirst: true, story: [] })
    for (const [i, part] of [...storyOf(version), claimOf(version)].filter(Boolean).entries()) {
      const at = line + Math.min(i + 1, lines.length - 1)
      remembered(notes, at, () => ({ version, isFirst: false, story: [] })).story.push(part)
    }
  }
  return notes
}

function BlameNote({ version, isFirst, story, onOpen }: Note & { onOpen(): void }) {
  return (
    <span className="blame-note" data-continued={!isFirst || undefined}>
      {isFirst && (
        <span className="truncate">
          <Button variant="link" onClick={onOpen}>
            {versionTitle(version)}
          </Button>
          {` · ${fullDate(version.at)}`}
        </span>
      )}
      {story.map((part, i) => (
        <span key={i} className="truncate" title={spellOut(part)}>
          <AgentText text={part} />
        </span>
      ))}
    </span>
  )
}

/** Each line of a prompt or a file, with the version that brought it. */
export function BlameCard({ agent, setting, versionId, onPick, showVersions, picker }: CardProps) {
  const versions = useCall('agentVersions', { agent: agent.key })
  const latest = versions.value?.at(-1)
  const version = versions.value?.find(({ id }) => id === versionId) ?? latest
  const blame = useCall('agentBlame', version ? { agent: agent.key, version: version.id, key: setting } : null)
  const blocks = blame.isStale ? undefined : blame.value
  const notes = useMemo(() => notesByLine(blocks ?? [], versions.value ?? []), [blocks, versions.value])

  function annotate(line: number): ReactNode {
    const note = notes.get(line)
    const open = (): void => {
      onPick(note?.version.id)
      showVersions()
    }
    return note && <BlameNote {...note} onOpen={open} />
  }
  const error = versions.error ?? blame.error
  const isEmpty = versions.value?.length === 0 || blocks?.length === 0
  return (
    <div className="card blame-card">
      <div className="card-header">
        {picker ?? (
          <h3>
            <AgentText text={settingTitle(setting)} isOneLine />
          </h3>
        )}
        <span className="muted small agent-grow">
          {version && version !== latest
            ? `as of ${versionTitle(version).toLowerCase()}`
            : 'who asked for each line, when and why'}
        </span>
        {version !== latest && (
          <Button size="small" onClick={() => onPick(undefined)}>
            Show the latest
          </Button>
        )}
      </div>
      {blocks?.length ? (
        <PlainText
          label="Where each line came from"
          text={blocks.flatMap(({ lines }) => lines).join('\n')}
          annotate={annotate}
        />
      ) : (
        <p className="card-body muted" role={error ? 'alert' : undefined}>
          {error ?? (isEmpty ? 'No signed text is known here, so there is nothing to trace.' : 'Tracing each line…')}
        </p>
      )}
    </div>
  )
}

export function BlameTab({ agent, ...choice }: VersionChoice & { agent: AgentDetail }) {
  const files = agent.files.map(fileKey)
  const texts: SettingKey[] = agent.settings.systemPrompt || files.length === 0 ? ['systemPrompt', ...files] : files
  const [picked, setPicked] = useState<SettingKey>()
  const setting = picked && texts.includes(picked) ? picked : texts[0]!
  const options = texts.map((value) => ({ value, label: spellOut(settingTitle(value)) }))
  const picker =
    texts.length > 1 ? (
      <Select label="Text" isLabelHidden size="small" options={options} value={setting} onChange={setPicked} />
    ) : undefined
  return <BlameCard {...{ agent, setting, picker }} {...choice} showVersions={() => showTab('Versions')} />
}
