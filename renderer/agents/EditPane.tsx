import { useState } from 'react'
import type { AgentDetail } from '../../shared/api/agents'
import { RESPOND_TO } from '../../shared/protocol/drafts/fields'
import { isField, keysOf, type SettingKey } from '../../shared/protocol/drafts/request'
import { spellOut } from '../../shared/review/text/hidden'
import { Banner } from '../components/Banner'
import { Button } from '../components/Button'
import { TextField } from '../components/fields'
import { DetailHeader } from '../components/panes'
import { Select } from '../components/Select'
import { AgentText } from '../components/text/AgentText'
import { TextEditor } from '../components/text/TextEditor'
import { settingList } from '../components/setting/list'
import { settingTitle } from '../components/setting/names'
import { ACCESS_MEANINGS } from '../components/setting/access'
import { useShortcuts } from '../shortcuts/shortcuts'
import { OpenFileButton } from './OpenFileButton'
import { SignBar } from './SignBar'
import { Preview } from './SignPane'
import { isEmpty, NO_EDIT, useUnsentEdit, type UnsentEdit } from './unsent-edit'
import { useSigning } from './useSigning'
import { nameOf } from './wording'

/** `setting` is the file to edit, or else the field that gets the focus. */
type Props = { agent: AgentDetail; setting: SettingKey; onClose(): void }
type FormProps = Props & { edit: UnsentEdit; keep(edit: UnsentEdit): void; markSigned(batch: number): void }

function Form({ agent, setting, edit, keep, markSigned, onClose }: FormProps) {
  const [fileProblem, setFileProblem] = useState<string | null>(null)
  const currentOf = (key: SettingKey): string => agent.settings[key]?.value ?? ''
  const valueOf = (key: SettingKey): string => edit.values[key] ?? currentOf(key)
  function change(key: SettingKey, value: string): void {
    const { [key]: _, ...values } = edit.values
    const { [key]: began = currentOf(key), ...base } = edit.base
    setFileProblem(null)
    if (value === currentOf(key)) keep({ ...edit, values, base })
    else keep({ ...edit, values: { ...values, [key]: value }, base: { ...base, [key]: began } })
  }

  const textKey = isField(setting) ? 'systemPrompt' : setting
  const signing = useSigning(
    { agent: agent.key, values: edit.values, origin: { kind: 'edit' } },
    edit.reason,
    (batch) => {
      markSigned(batch)
      onClose()
    },
  )
  const overtaken = keysOf(edit.values).filter((key) => edit.base[key] !== currentOf(key))
  const accessOptions = [...new Set([...RESPOND_TO, currentOf('respondTo')])]
    .filter(Boolean)
    .map((value) => ({ value, label: ACCESS_MEANINGS[value] ?? spellOut(value) }))
  const textField = (key: SettingKey, placeholder = 'Not set') => (
    <TextField
      label={settingTitle(key)}
      placeholder={placeholder}
      autoFocus={key === setting}
      value={valueOf(key)}
      onChange={(value) => change(key, value)}
    />
  )
  const textLabel = spellOut(settingTitle(textKey))
  return (
    <>
      <div className="page agent-tab">
        {overtaken.length > 0 && (
          <Banner tone="warning" role="alert" title="Changed since you began.">
            <AgentText text={settingList(overtaken)} isOneLine />: signing replaces the newer value, as shown below.
          </Banner>
        )}
        {isField(setting) && (
          <div className="agent-fields">
            {textField('displayName', spellOut(nameOf(agent)))}
            {textField('model')}
            {textField('provider')}
            {textField('runtime')}
            <Select
              label="Who can talk to it"
              placeholder="Not set"
              options={accessOptions}
              value={valueOf('respondTo') || null}
              onChange={(value) => change('respondTo', value)}
            />
          </div>
        )}
        <div className="field agent-editor">
          <span className="field-label" aria-hidden>
            {textLabel}
          </span>
          <OpenFileButton onText={(text) => change(textKey, text)} onProblem={setFileProblem} />
          <TextEditor
            label={textLabel}
            autoFocus={textKey === setting}
            value={valueOf(textKey)}
            onChange={(text) => change(textKey, text)}
          />
        </div>
        {signing.preview?.changes.length ? <h3>What you will sign</h3> : null}
        {signing.preview && <Preview preview={signing.preview} />}
      </div>
      <SignBar
        signing={fileProblem ? { ...signing, problems: [fileProblem, ...signing.problems] } : signing}
        reason={edit.reason}
        onReason={(reason) => keep({ ...edit, reason })}
      />
    </>
  )
}

export function EditPane(props: Props) {
  const { agent, setting, onClose } = props
  const { edit, keep, markSigned, problem } = useUnsentEdit(agent, isField(setting) ? 'fields' : setting)
  const hasEdit = edit !== undefined && !isEmpty(edit)
  function discard(): void {
    keep(NO_EDIT)
    onClose()
  }
  useShortcuts('Change', [
    { key: 'Escape', label: 'Close, and keep this edit for later', run: onClose },
    { label: 'Discard this edit', run: discard, disabled: !hasEdit },
  ])
  const title = <AgentText text={`Edit ${nameOf(agent)}`} isOneLine />
  const meta = hasEdit ? 'Not signed yet. Your edit is kept on this computer.' : 'Nothing changes until you sign.'
  return (
    <>
      <DetailHeader
        title={title}
        meta={
          problem ? (
            <span role="alert" className="field-error">
              Your edit cannot be kept. {problem}
            </span>
          ) : (
            meta
          )
        }
      >
        {hasEdit && (
          // It takes the place of Edit, so the second click of a double click would land on it.
          <Button variant="quiet" onClick={(event) => event.detail < 2 && discard()}>
            Discard
          </Button>
        )}
        <Button onClick={onClose}>Close</Button>
      </DetailHeader>
      {edit && <Form {...props} edit={edit} keep={keep} markSigned={markSigned} />}
    </>
  )
}
