import { FileText, Pencil, Trash2 } from 'lucide-react'
import { useMemo, useRef, useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { byteCount, counted, grouped } from '../../shared/protocol/base/text'
import { FILE_LIMITS } from '../../shared/protocol/drafts/fields'
import { isField, labelOf, type SettingKey } from '../../shared/protocol/drafts/request'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { CopyBlock } from '../components/CopyBlock'
import { EmptyState } from '../components/EmptyState'
import { TextField } from '../components/fields'
import { Icon } from '../components/Icon'
import { ListBox } from '../components/ListBox'
import { searchFor } from '../components/search'
import { Segmented } from '../components/Segmented'
import { splitPath } from '../components/setting/names'
import { AgentText } from '../components/text/AgentText'
import { SettingChange } from '../components/setting/SettingChange'
import { useShortcuts } from '../shortcuts/shortcuts'
import { BlameCard } from './BlameTab'
import { CopyButton } from '../components/CopyBlock'
import type { PageActions } from './page-state'
import { Versions } from './Versions'
import { canChange, signedWhen } from './wording'

type Props = { agent: AgentDetail; actions: PageActions }

const VIEWS = (['Text', 'Versions', 'Blame'] as const).map((value) => ({ value, label: value }))
const CAUSES = { 'too-large': `over the limit of ${grouped(FILE_LIMITS.content)}`, binary: 'not text' }
/** More than fit in the list without scrolling. */
const SEARCHABLE_FROM = 6
const byPath = new Intl.Collator(undefined, { numeric: true }).compare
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
            label={spellOut(splitPath(labelOf(file)).name)}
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

function FileRow({ file, value }: { file: SettingKey; value: string | null }) {
  return (
    <>
      <Icon name={FileText} />
      <span className="truncate agent-grow">
        <AgentText text={labelOf(file)} isOneLine />
      </span>
      <span className="muted small">{value === null ? 'deleted' : counted(byteCount(value), 'byte')}</span>
    </>
  )
}

function Files({ agent, actions, files }: Props & { files: SettingKey[] }) {
  const [picked, setPicked] = useState<SettingKey>()
  const [typed, setTyped] = useState('')
  const search = useRef<HTMLInputElement>(null)
  const isSearchable = files.length >= SEARCHABLE_FROM
  const matches = searchFor(typed)
  const shown = files.filter((key) => matches(() => labelOf(key)))
  const file = picked && shown.includes(picked) ? picked : shown[0]
  useShortcuts('Agent', [
    { key: 'F', label: 'Find a file', run: () => search.current?.focus(), disabled: !isSearchable },
  ])
  return (
    <>
      <div className="card agent-rows">
        {isSearchable && (
          <div className="card-header">
            <h3 className="agent-grow">
              {shown.length < files.length && `${grouped(shown.length)} of `}
              {counted(files.length, 'file')}
            </h3>
            <TextField
              ref={search}
              type="search"
              label="Find a file"
              isLabelHidden
              placeholder="Find a file"
              value={typed}
              onChange={setTyped}
            />
          </div>
        )}
        {file ? (
          <ListBox label="Files" items={shown} keyOf={keyOf} rowHeight={34} activeKey={file} onActivate={setPicked}>
            {(key) => <FileRow file={key} value={agent.settings[key]?.value ?? null} />}
          </ListBox>
        ) : (
          <p className="card-body muted">No path has those words. Try a part of the file’s name.</p>
        )}
      </div>
      {file && <OneFile key={file} agent={agent} actions={actions} file={file} />}
    </>
  )
}

export function FilesTab({ agent, actions }: Props) {
  const { settings, skipped } = agent
  const files = useMemo(
    () => (Object.keys(settings) as SettingKey[]).filter((key) => !isField(key)).sort(byPath),
    [settings],
  )
  return (
    <>
      {skipped.length > 0 && <Skipped skipped={skipped} />}
      {files.length > 0 ? (
        <Files agent={agent} actions={actions} files={files} />
      ) : agent.state === 'revoked' ? (
        <EmptyState icon={FileText} title="No files">
          None was under review when you revoked this key.
        </EmptyState>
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
