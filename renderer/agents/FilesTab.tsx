import { FileText, Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { byteCount, counted, grouped } from '../../shared/protocol/base/text'
import { FILE_LIMITS } from '../../shared/protocol/drafts/fields'
import { isField, labelOf, type SettingKey } from '../../shared/protocol/drafts/request'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { EmptyState } from '../components/EmptyState'
import { Icon } from '../components/Icon'
import { ListBox } from '../components/ListBox'
import { Segmented } from '../components/Segmented'
import { AgentText } from '../components/text/AgentText'
import { SettingChange } from '../history/SettingChange'
import { useShortcuts } from '../shortcuts/shortcuts'
import { BlameCard } from './BlameTab'
import { CopyButton } from './CopyButton'
import type { PageActions } from './page-state'
import { Versions } from './Versions'
import { canChange, signedWhen } from './wording'

type Props = { agent: AgentDetail; actions: PageActions }

const VIEWS = (['Text', 'Versions', 'Blame'] as const).map((value) => ({ value, label: value }))
const CAUSES = { 'too-large': `over the limit of ${grouped(FILE_LIMITS.content)}`, binary: 'not text' }
const keyOf = (key: SettingKey): string => key

function Skipped({ skipped }: Pick<AgentDetail, 'skipped'>) {
  return (
    <Banner tone="warning" title="Not under review.">
      The agent reports that it cannot send these, so it can change them without asking you.
      <ul className="agent-list">
        {skipped.map(({ path, bytes, cause }, i) => (
          <li key={i}>
            <AgentText text={path} isOneLine />: {counted(bytes, 'byte')}, {CAUSES[cause]}
          </li>
        ))}
      </ul>
    </Banner>
  )
}

function OneFile({ agent, actions, file }: Props & { file: SettingKey }) {
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('Text')
  const [versionId, setVersionId] = useState<string>()
  const { value, source } = agent.settings[file]!
  const isEditable = value !== null && canChange(agent)
  const edit = (): void => actions.start({ is: 'edit', setting: file })
  const remove = (): void =>
    actions.start({
      is: 'sign',
      title: 'Delete a file',
      change: { agent: agent.key, values: { [file]: null }, origin: { kind: 'edit' } },
    })
  useShortcuts('Agent', [
    { key: 'E', label: 'Edit this file', run: edit, disabled: !isEditable },
    { label: 'Delete this file', run: remove, disabled: !isEditable },
  ])
  const choice = { versionId, onPick: setVersionId }
  return (
    <>
      <div className="cluster">
        <Segmented label="View of the file" options={VIEWS} value={view} onChange={setView} />
        {isEditable && (
          <>
            <Button size="small" className="push-end" icon={Pencil} onClick={edit}>
              Edit file
            </Button>
            <Button size="small" icon={Trash2} onClick={remove}>
              Delete file
            </Button>
          </>
        )}
      </div>
      {view === 'Text' &&
        (value === null ? (
          <p className="muted">This file was deleted. To bring it back, restore one of its versions.</p>
        ) : (
          <SettingChange
            setting={file}
            before={undefined}
            after={value}
            caption={signedWhen(source)}
            actions={<CopyButton text={value} />}
            hasShortcuts
          />
        ))}
      {view === 'Versions' && <Versions agent={agent} actions={actions} only={file} {...choice} />}
      {view === 'Blame' && (
        <BlameCard agent={agent} setting={file} {...choice} showVersions={() => setView('Versions')} />
      )}
    </>
  )
}

export function FilesTab({ agent, actions }: Props) {
  const files: SettingKey[] = (Object.keys(agent.settings) as SettingKey[]).filter((key) => !isField(key)).sort()
  const [picked, setPicked] = useState<SettingKey>()
  const file = picked && files.includes(picked) ? picked : files[0]
  return (
    <>
      {agent.skipped.length > 0 && <Skipped skipped={agent.skipped} />}
      {file ? (
        <>
          <div className="card agent-rows">
            <ListBox label="Files" items={files} keyOf={keyOf} rowHeight={34} activeKey={file} onActivate={setPicked}>
              {(key) => {
                const value = agent.settings[key]?.value ?? null
                return (
                  <>
                    <Icon name={FileText} />
                    <span className="truncate agent-grow">
                      <AgentText text={labelOf(key)} isOneLine />
                    </span>
                    <span className="muted small">
                      {value === null ? 'deleted' : counted(byteCount(value), 'byte')}
                    </span>
                  </>
                )
              }}
            </ListBox>
          </div>
          <OneFile key={file} agent={agent} actions={actions} file={file} />
        </>
      ) : (
        <EmptyState
          icon={FileText}
          title="No files yet"
          actions={<CopyBlock label="the watch command" text="countersign watch AGENTS.md" />}
        >
          Run this on the agent’s computer. Each edit to the file then waits for your signature.
        </EmptyState>
      )}
    </>
  )
}
